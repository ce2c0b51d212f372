use phases::{group, schedule};

#[derive(Default)]
struct Game {}

group! { solver: { phases: [Solve after Movement] } }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [solver],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
