use phases::{schedule, system};

#[derive(Default)]
struct Game {
    keys: Vec<char>,
}

#[system(order = Render)]
fn draw() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [if state.keys.pop().is_some() { draw }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
