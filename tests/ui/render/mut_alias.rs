use phases::{schedule, system};

type Score<'a> = &'a mut u32;

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Render)]
fn draw(_score: Score<'_>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
