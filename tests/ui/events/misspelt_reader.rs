use phases::{EventReader, EventWriter, Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
}

#[system]
fn detect(_hits: EventWriter<u32>) {}

#[system]
fn respond(_hist: EventReader<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [detect, respond],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
