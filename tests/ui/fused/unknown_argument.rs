use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [#[fused(step)] for height in state.heights { fall }],
    }
}

fn main() {}
