use phases::{schedule, system};

#[derive(Default)]
struct Game {
    lives: u32,
}

#[system]
fn count(score: &mut u32) {
    *score += 1;
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [count(score = livse)],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
