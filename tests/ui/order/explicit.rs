use phases::{schedule, system};

#[derive(Default)]
struct Game {
    ball: (f32, f32),
}

#[system]
fn fall(#[from(ball.0)] _height: &mut f32) {}

#[system]
fn follow(_ball: &(f32, f32)) {}

schedule! {
    struct GameLoop {
        state: Game,
        explicit_order: true,
        systems: [fall, follow],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
