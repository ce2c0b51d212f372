use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = Render)]
fn draw(#[target] _screen: &mut String) {}

schedule! {
    struct GameLoop {
        state: Game,
        tagret: String,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().frame(&mut Game::default(), &mut String::new(), 0.1);
}
