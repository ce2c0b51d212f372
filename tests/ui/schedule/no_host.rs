use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn play(#[host] _speaker: &mut String) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [play],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
