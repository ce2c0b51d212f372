use phases::schedule;

#[derive(Default)]
struct Game {
    shown: std::cell::Cell<u32>,
}

schedule! {
    struct GameLoop {
        state: Game,
        target: String,
        systems: [fixture_plugin::show],
    }
}

fn main() {
    GameLoop::new().frame(&mut Game::default(), &mut String::new(), 0.1);
}
