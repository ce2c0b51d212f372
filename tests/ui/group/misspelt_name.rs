use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    wave: u32,
}

#[system]
fn spawn() {}

group! { enemies: [if wvae > 0 { spawn }] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [enemies],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
