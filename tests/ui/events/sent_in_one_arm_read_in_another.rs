use phases::{EventReader, EventWriter, Events, schedule, system};

#[derive(Default)]
struct Game {
    is_over: bool,
    medals: Events<u32>,
}

#[system]
fn award(_medals: EventWriter<u32>) {}

#[system]
fn show(_medals: EventReader<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [match state.is_over { false => { award }, true => { show } }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
