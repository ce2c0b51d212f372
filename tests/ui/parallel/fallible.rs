use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn a() {}

#[system]
fn save() -> Result<(), String> {
    Ok(())
}

schedule! {
    struct GameLoop {
        state: Game,
        join: rayon::join,
        error: String,
        systems: [parallel { a, save }],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1).unwrap();
}
