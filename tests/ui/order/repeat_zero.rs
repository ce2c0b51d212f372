use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Solve)]
fn relax() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Solve after Movement repeat 0],
        systems: [relax],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
