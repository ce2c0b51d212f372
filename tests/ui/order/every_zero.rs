use phases::{schedule, system};

use std::time::Duration;

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Solve)]
fn relax() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Solve after Movement every Duration::ZERO],
        systems: [relax],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
