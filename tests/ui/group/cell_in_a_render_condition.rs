use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    is_dirty: std::cell::Cell<bool>,
}

#[system(order = Render)]
fn draw() {}

group! { hud: [if is_dirty.take() { draw }] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [hud],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
