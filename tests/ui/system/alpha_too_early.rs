use phases::{Alpha, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn follow(_alpha: Alpha) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [follow],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
