use phases::schedule;

#[derive(Default)]
struct Game {
    score: f32,
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [fixture_plugin::count],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
