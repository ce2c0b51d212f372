use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn a() {}

#[system]
fn b() {}

group! { rules: [a, more] }
group! { more: [b, rules] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [rules],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
