use phases::{schedule, system};

struct Game {
    birds: Vec<f32>,
    ships: Vec<f32>,
}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32) {}

#[system(order = Collision, after = fall)]
fn land(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[fused] for height in state.birds { fall, land },
            #[fused] for height in state.ships { fall, land },
        ],
    }
}

fn main() {}
