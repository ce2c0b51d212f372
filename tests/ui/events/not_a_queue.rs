use phases::{EventReader, schedule, system};

#[derive(Default)]
struct Game {
    hits: Vec<u32>,
}

#[system]
fn respond(_hits: EventReader<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [respond],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
