use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Rendr)]
fn draw() {}

#[system]
fn count(_scoer: &mut u32) {}

fn think() {}

schedule! {
    struct GameLoop {
        state: Game,
        rate: 0,
        systems: [draw, count, think],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
