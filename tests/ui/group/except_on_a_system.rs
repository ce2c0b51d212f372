use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn a() {}

#[system]
fn b() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [#[except(b)] a],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
