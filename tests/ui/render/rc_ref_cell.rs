use phases::{schedule, system};

use std::{cell::RefCell, rc::Rc};

#[derive(Default)]
struct Game {
    stats: Rc<RefCell<u32>>,
}

#[system(order = Render)]
fn draw(_stats: &Rc<RefCell<u32>>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
