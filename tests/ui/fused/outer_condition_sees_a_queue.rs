use phases::{EventReader, Events, schedule, system};

struct Game {
    quakes: Events<u8>,
    heights: Vec<f32>,
}

#[system(order = PhysicsUpdate)]
fn rumble(_quakes: EventReader<u8>) {}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32) {}

#[system(order = Collision)]
fn land(_height: &mut f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            if !state.quakes.is_empty() { rumble, #[fused] for height in state.heights { fall, land } },
        ],
    }
}

fn main() {}
