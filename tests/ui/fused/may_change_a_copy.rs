use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32) {}

#[system(order = Collision)]
fn land(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[fused] for height in state.heights.iter().map(|height| height * 2.0) { fall, land },
        ],
    }
}

fn main() {}
