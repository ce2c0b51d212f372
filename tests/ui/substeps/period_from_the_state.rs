use phases::{schedule, system};

#[derive(Default)]
struct Game {
    beat: u32,
}

#[system(order = Solve)]
fn solve() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Solve after Movement every state.beat steps],
        systems: [solve],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
