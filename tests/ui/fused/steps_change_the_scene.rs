use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
    is_alive: bool,
    next: Option<bool>,
}

#[system(order = Movement)]
fn fall(_height: &mut f32) {}

#[system(order = Collision)]
fn judge(_next: &mut Option<bool>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[next(state.next)]
            match state.is_alive { true => { #[fused(steps)] for height in state.heights { fall }, judge }, false => {} },
        ],
    }
}

fn main() {}
