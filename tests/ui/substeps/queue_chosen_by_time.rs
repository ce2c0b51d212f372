use phases::{EventReader, Events, schedule, system};

#[derive(Default)]
struct Game {
    keys: [Events<u8>; 2],
}

#[system]
fn read(_keys: EventReader<u8>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [read(keys = keys[time.steps() as usize % 2])],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
