use phases::{schedule, system};

#[derive(Default)]
struct Game {}

#[system(order = Solve)]
fn solve() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [[Integrate, Solve after Integrate] after Movement repeat 4],
        systems: [solve],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
