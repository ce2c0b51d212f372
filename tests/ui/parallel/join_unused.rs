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
        join: rayon::join,
        systems: [a, b],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
