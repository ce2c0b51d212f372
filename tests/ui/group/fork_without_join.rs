use phases::{group, schedule, system};

#[derive(Default)]
struct Game {}

#[system]
fn spawn() {}

group! { enemies: [parallel { spawn }] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [enemies],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
