use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
unsafe fn poke() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [poke],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
