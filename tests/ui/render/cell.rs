use phases::{schedule, system};

use std::cell::Cell;

#[derive(Default)]
struct Game {
    stats: Cell<u32>,
}

#[system(order = Render)]
fn draw(_stats: &Cell<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
