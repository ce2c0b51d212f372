use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Phase::Update)]
fn think() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [think],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
