use phases::{schedule, system};

#[derive(Default)]
struct Game {
    paddles: [f32; 2],
}

#[system]
fn collide(_a: &mut f32, _b: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [collide(a = paddles[0], b = paddles[1])],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
