use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(before = b)]
fn a() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [a],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
