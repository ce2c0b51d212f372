use phases::{schedule, system};

use std::cell::Cell;

#[derive(Default)]
struct Game {
    score: u32,
    frames: Cell<u32>,
}

#[system]
fn count(score: &mut u32) {
    *score += 1;
}

#[system]
fn peek(_frames: &Cell<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        join: rayon::join,
        systems: [parallel { count, peek }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
