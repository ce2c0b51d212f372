use phases::{schedule, system};

#[derive(Default)]
struct Game {
    substeps: f32,
}

#[system(order = Solve)]
fn solve() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Solve after Movement repeat state.substeps],
        systems: [solve],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
