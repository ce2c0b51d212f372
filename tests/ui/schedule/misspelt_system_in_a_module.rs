use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

mod rules {
    use super::*;

    #[system]
    pub fn count() {}
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [rules::cuont],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
