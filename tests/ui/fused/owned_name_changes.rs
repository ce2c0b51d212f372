use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
    fuel: u32,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Collision)]
fn spend(_height: &mut f32, _left: &mut u32) {}

#[system(order = Collision)]
fn report(_left: u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            match state.fuel / 2 {
                left => { #[fused] for height in state.heights { fall, spend }, report },
            },
        ],
    }
}

fn main() {}
