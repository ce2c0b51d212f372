use phases::{schedule, system};

#[derive(Default)]
struct Game {
    mouse: (f32, f32),
}

#[system]
fn aim((_x, _y): (f32, f32)) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [aim],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
