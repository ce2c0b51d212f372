use phases::{RealTime, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Movement)]
fn fall(_real: RealTime) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [fall],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
