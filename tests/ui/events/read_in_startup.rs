use phases::{EventReader, Events, schedule, system};

#[derive(Default)]
struct Game {
    hits: Events<u32>,
}

#[system(order = Startup)]
fn load(_hits: EventReader<u32>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [load],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
