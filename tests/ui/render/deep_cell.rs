use phases::{schedule, system};

#[derive(Default)]
struct Stats(Vec<Option<Box<Counter>>>);

struct Counter(std::cell::Cell<u32>);

#[derive(Default)]
struct Game {
    stats: Stats,
}

#[system(order = Render)]
fn draw(_stats: &Stats) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
