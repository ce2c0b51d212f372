use phases::{EventReader, Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
}

#[system(order = Render)]
fn draw(_hits: EventReader<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
