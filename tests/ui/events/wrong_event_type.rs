use phases::{EventReader, Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
}

#[system]
fn respond(_hits: EventReader<f32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [respond],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
