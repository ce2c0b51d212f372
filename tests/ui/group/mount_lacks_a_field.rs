use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    run: Run,
    score: u32,
}

#[derive(Default)]
struct Run {
    wave: u32,
}

#[system]
fn count(_wave: &mut u32, _score: u32) {}

group! { enemies: [count] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [enemies(state = run)],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
