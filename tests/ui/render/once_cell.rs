use phases::{schedule, system};

use std::cell::OnceCell;

#[derive(Default)]
struct Game {
    stats: OnceCell<u32>,
}

#[system(order = Render)]
fn draw(_stats: &OnceCell<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
