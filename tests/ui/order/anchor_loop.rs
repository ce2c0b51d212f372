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
        phases: [Solve after Settle, Settle after Solve],
        systems: [relax],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
