use phases::{schedule, system};

use std::cell::RefCell;

#[derive(Default)]
struct Game {
    stats: RefCell<u32>,
}

#[system(order = Render)]
fn draw(_stats: &RefCell<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
