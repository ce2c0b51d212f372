use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Map)]
fn draw() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Map after Render every std::time::Duration::from_secs(1)],
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
