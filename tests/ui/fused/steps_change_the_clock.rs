use phases::{Clock, schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Collision)]
fn slow_down(#[clock] _clock: &mut Clock) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [#[fused(steps)] for height in state.heights { fall }, slow_down],
    }
}

fn main() {}
