use phases::schedule;

#[derive(Default)]
struct Game {
    score: u32,
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [fixture_plugin::cuont],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
