use phases::{schedule, system};

use std::sync::RwLock;

#[derive(Default)]
struct Game {
    stats: RwLock<u32>,
}

#[system(order = Render)]
fn draw(_stats: &RwLock<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
