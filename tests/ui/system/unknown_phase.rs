use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Rendr)]
fn draw() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
