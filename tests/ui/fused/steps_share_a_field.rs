use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
    lowest: f32,
}

#[system(order = Movement)]
fn fall(_height: &mut f32, _lowest: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [#[fused(steps)] for height in state.heights { fall }],
    }
}

fn main() {}
