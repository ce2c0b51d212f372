use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn load() -> Result<u32, String> {
    Ok(1)
}

schedule! {
    struct GameLoop {
        state: Game,
        error: String,
        systems: [load],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1).unwrap();
}
