use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    is_on: bool,
}

#[system]
fn spawn() {}

group! { enemies: [enter { spawn }] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [if state.is_on { enemies }],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
