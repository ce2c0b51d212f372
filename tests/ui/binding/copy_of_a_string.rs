use phases::{schedule, system};

#[derive(Default)]
struct Game {
    name: String,
}

#[system]
fn greet(_name: String) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [greet],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
