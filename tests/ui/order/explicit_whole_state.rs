use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn peek(_score: u32) {}

#[system]
fn reset(#[state] _game: &mut Game) {}

schedule! {
    struct GameLoop {
        state: Game,
        explicit_order: true,
        systems: [peek, reset],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
