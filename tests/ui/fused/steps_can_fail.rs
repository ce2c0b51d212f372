use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Collision)]
fn check() -> Result<(), ()> {
    Ok(())
}

schedule! {
    struct GameLoop {
        state: Game,
        error: (),
        systems: [#[fused(steps)] for height in state.heights { fall }, check],
    }
}

fn main() {}
