use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Collision, after = fall)]
fn report() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [#[fused(steps)] for height in state.heights { fall }, report],
    }
}

fn main() {}
