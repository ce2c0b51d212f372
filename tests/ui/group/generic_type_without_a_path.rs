use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    pairs: Vec<Pair<u32>>,
}

struct Pair<T> {
    left: T,
}

#[system]
fn bump(_left: &mut u32) {}

group! { all: [for Pair { left } in pairs { bump }] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [all],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
