use phases::{schedule, system};

#[derive(PartialEq)]
struct Wind {
    x: i32,
    y: i32,
}

const CALM: Wind = Wind { x: 0, y: 0 };

struct Game {
    wind: Wind,
    heights: Vec<f32>,
}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32) {}

#[system(order = Movement)]
fn blow(#[from(wind.x)] _x: &mut i32) {}

#[system(order = Collision)]
fn land(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            blow,
            match state.wind { CALM => { #[fused] for height in state.heights { fall, land } }, _ => {} },
        ],
    }
}

fn main() {}
