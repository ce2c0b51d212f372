use phases::{Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
    keys: Events<char>,
}

#[system]
fn respond(#[each(hits)] _hit: &u32, #[each(keys)] _key: &char) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [respond],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
