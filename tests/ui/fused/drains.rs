use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Input)]
fn hear(_height: f32) {}

#[system]
fn count(_height: f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[fused] for height in state.heights.drain(..) { hear, count },
        ],
    }
}

fn main() {}
