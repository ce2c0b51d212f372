use phases::{schedule, system};

struct Game {
    heights: Vec<f32>,
    wind: f32,
}

#[system(order = Movement)]
fn fall(_height: &mut f32, _wind: f32) {}

#[system(order = PhysicsUpdate)]
fn gust(_wind: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [gust, #[fused(steps)] for height in state.heights { fall }],
    }
}

fn main() {}
