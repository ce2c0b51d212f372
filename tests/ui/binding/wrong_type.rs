use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn count(score: &mut f32) {
    *score += 1.0;
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [count],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
