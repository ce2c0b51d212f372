use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
}

#[system(order = PhysicsUpdate)]
fn gust(_wind: &mut f32) {}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32) {}

#[system(order = Movement)]
fn drift(_height: &mut f32, _wind: f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            match 0.0_f32 { wind => { gust, #[fused] for height in state.heights { fall, drift } } },
        ],
    }
}

fn main() {}
