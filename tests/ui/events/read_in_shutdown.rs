use phases::{Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
}

#[system(order = Shutdown)]
fn save(#[each(hits)] _hit: &u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [save],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
