use phases::{Events, schedule};

#[derive(Default)]
struct Game {
    hits: Events<usize>,
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [fixture_plugin::physics::all],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
