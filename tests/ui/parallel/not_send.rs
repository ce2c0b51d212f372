use phases::{schedule, system};

use std::rc::Rc;

#[derive(Default)]
struct Game {
    score: u32,
    name: Rc<u32>,
}

#[system]
fn count(score: &mut u32) {
    *score += 1;
}

#[system]
fn think() {}

#[system]
fn rename(_name: &mut Rc<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        join: rayon::join,
        systems: [parallel { count, think, rename }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
