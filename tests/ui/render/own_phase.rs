use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Shadows)]
fn cast(_score: &mut u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Shadows before Render],
        systems: [cast],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
