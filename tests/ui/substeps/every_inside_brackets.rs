use phases::{schedule, system};

#[derive(Default)]
struct Game {}

#[system(order = Solve)]
fn solve() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [[Integrate] after Movement repeat 4, Solve after Integrate every 2 steps],
        systems: [solve],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
