use phases::{EventWriter, Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
}

#[system]
fn chain(#[each(hits)] _hit: &u32, _hits: EventWriter<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [chain],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
