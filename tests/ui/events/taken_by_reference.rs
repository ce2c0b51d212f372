use phases::{Events, schedule, system};

#[derive(Default)]
struct Game {
    presses: Events<char>,
}

#[system]
fn kick(_presses: &Events<char>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [kick],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
