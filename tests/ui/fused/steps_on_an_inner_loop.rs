use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[fused]
            for chunk in state.heights.chunks_mut(64) { #[fused(steps)] for height in chunk { fall } },
        ],
    }
}

fn main() {}
