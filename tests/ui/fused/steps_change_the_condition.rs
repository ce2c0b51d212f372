use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
    is_alive: bool,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Collision)]
fn judge(_is_alive: &mut bool) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [if state.is_alive { #[fused(steps)] for height in state.heights { fall } }, judge],
    }
}

fn main() {}
