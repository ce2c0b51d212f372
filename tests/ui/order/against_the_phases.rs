use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system(order = PostUpdate, before = b)]
fn a() {}

#[system(order = Input)]
fn b() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [a, b],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
