use phases::{schedule, system};

#[derive(Default)]
struct Game {
    stats: std::cell::Cell<u32>,
}

#[system(order = Render)]
fn draw<T>(_stats: &T) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
