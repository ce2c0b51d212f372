use phases::{schedule, system};

struct Game {
    birds: Vec<f32>,
    ships: Vec<f32>,
}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32) {}

#[system(order = Movement)]
fn count(_birds: &[f32], _ships: &[f32]) {}

#[system(order = Collision)]
fn land(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[fused] for height in state.birds { fall, land },
            count,
            #[fused] for height in state.ships { fall, land },
        ],
    }
}

fn main() {}
