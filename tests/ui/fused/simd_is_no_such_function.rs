use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

fn widest() {}

schedule! {
    struct GameLoop {
        state: Game,
        simd: widest,
        systems: [#[fused(steps)] for height in state.heights { fall }],
    }
}

fn main() {}
