use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn count(score: &mut u32) {
    *score += 1;
}

group! { rules: [count] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [rules(points = score)],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
