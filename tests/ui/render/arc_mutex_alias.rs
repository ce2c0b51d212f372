use phases::{schedule, system};

type Shared = std::sync::Arc<std::sync::Mutex<u32>>;

#[derive(Default)]
struct Game {
    stats: Shared,
}

#[system(order = Render)]
fn draw(_stats: &Shared) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
