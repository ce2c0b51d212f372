use phases::{schedule, system};

use std::sync::Mutex;

#[derive(Default)]
struct Game {
    log: Mutex<String>,
}

#[system]
fn a(_log: &Mutex<String>) {}

#[system]
fn b(_log: &Mutex<String>) {}

schedule! {
    struct GameLoop {
        state: Game,
        join: rayon::join,
        systems: [parallel { a, b }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
