use phases::{schedule, system};

#[derive(Default)]
struct Game {
    world: hecs::World,
}

#[system(order = Render)]
fn draw(_world: &hecs::World) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [draw],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
