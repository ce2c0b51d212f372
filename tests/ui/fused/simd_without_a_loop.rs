use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    work()
}

schedule! {
    struct GameLoop {
        state: Game,
        simd: widest,
        systems: [for height in state.heights { fall }],
    }
}

fn main() {}
