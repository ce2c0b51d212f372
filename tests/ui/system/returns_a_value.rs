use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn is_over(score: u32) -> bool {
    score > 9
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [is_over],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
