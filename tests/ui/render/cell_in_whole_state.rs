use phases::{schedule, system};

#[derive(Default)]
struct Game {
    frames: std::cell::Cell<u32>,
}

#[system(order = Render)]
fn draw(#[state] _game: &Game) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
