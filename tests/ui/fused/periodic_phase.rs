use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Think)]
fn land(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Think after Movement every 4 steps],
        systems: [#[fused] for height in state.heights { fall, land }],
    }
}

fn main() {}
