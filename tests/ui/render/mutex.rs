use phases::{schedule, system};

use std::sync::Mutex;

#[derive(Default)]
struct Game {
    stats: Mutex<u32>,
}

#[system(order = Render)]
fn draw(_stats: &Mutex<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
