use phases::{schedule, system};

use std::cell::Cell;

#[derive(Default)]
struct Game {
    frames: Cell<u32>,
}

#[system]
fn peek(_frames: &Cell<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Shadows before Render],
        systems: [#[order(Shadows)] peek],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
