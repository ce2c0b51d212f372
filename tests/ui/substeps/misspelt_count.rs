use phases::{schedule, system};

#[derive(Default)]
struct Game {
    substeps: u32,
}

#[system(order = Solve)]
fn solve() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Solve after Movement repeat state.substep],
        systems: [solve],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
