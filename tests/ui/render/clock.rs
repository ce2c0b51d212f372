use phases::{Clock, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Render)]
fn draw(#[clock] _clock: &mut Clock) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
