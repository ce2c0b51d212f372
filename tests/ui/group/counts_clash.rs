use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    rigid: World,
    cloth: World,
}

#[derive(Default)]
struct World {
    substeps: u32,
}

#[system(order = Solve)]
fn solve(#[state] _world: &mut World) {}

group! { solver: { phases: [Solve after Movement repeat substeps], systems: [solve] } }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [solver(state = rigid), solver(state = cloth)],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
