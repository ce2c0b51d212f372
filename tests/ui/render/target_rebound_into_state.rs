use phases::{schedule, system};

#[derive(Default)]
struct Game {
    name: String,
}

#[system(order = Render)]
fn draw(#[target] _screen: &mut String) {}

schedule! {
    struct GameLoop {
        state: Game,
        target: String,
        systems: [draw(screen = name)],
    }
}

fn main() {
    GameLoop::new().frame(&mut Game::default(), &mut String::new(), 0.1);
}
