use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    wave: u32,
}

#[system]
fn spawn() {}

group! { enemies: [spawn] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [enemies(state = wave)],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
