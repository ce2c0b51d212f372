use phases::{EventWriter, Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
}

#[system]
fn detect(_hits: EventWriter<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        outputs: [hist],
        systems: [detect],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
