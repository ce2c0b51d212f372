use phases::{schedule, system};

#[derive(Default)]
struct Game {
    dirty: std::cell::Cell<bool>,
}

#[system(order = Render)]
fn draw() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [if state.dirty.replace(false) { draw }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
