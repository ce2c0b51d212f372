use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
async fn load() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [load],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
