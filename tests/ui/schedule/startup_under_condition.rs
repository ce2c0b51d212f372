use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Startup)]
fn load() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [if state.score == 0 { load }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
