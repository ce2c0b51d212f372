use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn count(score: &mut u32) {
    *score += 1;
}

schedule! {
    struct GameLoop {
        systems: [count],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
