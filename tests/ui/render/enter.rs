use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Render)]
fn draw() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [enter state.score > 0 { draw }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
