use phases::{EventReader, Events, schedule, system};

#[derive(Default)]
struct Game {
    queues: [Events<u32>; 2],
    turn: usize,
}

#[system]
fn respond(_hits: EventReader<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [respond(hits = queues[state.turn])],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
