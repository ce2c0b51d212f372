use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn save() -> std::io::Result<()> {
    Ok(())
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [save],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
