use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Solve)]
fn land(_height: &mut f32) {}

#[system(order = Solve)]
fn level(_heights: &mut [f32]) {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Solve after Movement repeat 4],
        systems: [#[fused] for height in state.heights { fall, land }, level],
    }
}

fn main() {}
