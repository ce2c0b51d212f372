use phases::{schedule, system};

#[derive(Default)]
struct Game {
    lives: Vec<u32>,
}

#[system]
fn count(score: &mut u32) {
    *score += 1;
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [count(score = lives.first())],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
