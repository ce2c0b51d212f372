use phases::{Events, schedule, system};

struct Hit;

#[derive(Default)]
struct Game {
    hits: Events<Hit>,
}

#[system]
fn respond(#[each(hits)] _hit: Hit) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [respond],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
