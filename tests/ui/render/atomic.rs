use phases::{schedule, system};

use std::sync::atomic::AtomicU32;

#[derive(Default)]
struct Game {
    stats: AtomicU32,
}

#[system(order = Render)]
fn draw(_stats: &AtomicU32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
