use phases::{Clock, schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32, #[clock] _clock: &Clock) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [#[fused(steps)] for height in state.heights { fall }],
    }
}

fn main() {}
