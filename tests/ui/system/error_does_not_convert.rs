use phases::{schedule, system};

struct Full;

#[derive(Debug)]
struct Failure;

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn save() -> Result<(), Full> {
    Ok(())
}

schedule! {
    struct GameLoop {
        state: Game,
        error: Failure,
        systems: [save],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1).unwrap();
}
