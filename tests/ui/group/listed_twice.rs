use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn a() {}

#[system]
fn b() {}

group! { rules: [a, b] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [rules, rules],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
