use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

mod player {
    #[phases::system]
    pub fn update() {}
}

mod enemy {
    #[phases::system]
    pub fn update() {}
}

#[system(after = update)]
fn score() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [player::update, enemy::update, score],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
