use phases::schedule;

#[derive(Default)]
struct Game {
    score: u32,
}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [#[order(Render)] fixture_plugin::count],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
