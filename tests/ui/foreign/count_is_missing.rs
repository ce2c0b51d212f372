use fixture_plugin::solver::{self, World};
use phases::schedule;

struct Game {
    world: World,
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [solver::all(shapes = world.shapes, log = world.log)],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game { world: World::new(1) });
}
