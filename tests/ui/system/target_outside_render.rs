use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn draw(#[target] _screen: &mut String) {}

schedule! {
    struct GameLoop {
        state: Game,
        target: String,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().frame(&mut Game::default(), &mut String::new(), 0.1);
}
