use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    heights: Vec<f32>,
    lowest: f32,
}

#[system(order = Movement)]
fn fall(_height: &mut f32, _lowest: &mut f32) {}

#[system(order = Collision)]
fn land(_height: &mut f32, _lowest: f32) {}

group! { motion: [#[fused] for height in heights { fall, land }] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [motion],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
