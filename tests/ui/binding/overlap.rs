use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn count(#[state] _game: &Game, _score: &mut u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [count],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
