use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn transfer(_from: &mut u32, _to: &mut u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [transfer(from = score, to = score)],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
