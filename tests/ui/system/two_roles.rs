use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn count(
    #[state]
    #[host]
    _game: &mut Game,
) {
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [count],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
