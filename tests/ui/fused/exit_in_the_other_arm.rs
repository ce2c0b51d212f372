use phases::{schedule, system};

struct Game {
    is_editing: bool,
    is_dragging: bool,
    floor: f32,
    heights: Vec<f32>,
}

#[system(order = PhysicsUpdate)]
fn fall(_height: &mut f32, _floor: f32) {}

#[system(order = Movement)]
fn drop_floor(_floor: &mut f32) {}

#[system(order = Collision)]
fn land(_height: &mut f32, _floor: f32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            if state.is_editing { exit state.is_dragging { drop_floor } }
            else { #[fused] for height in state.heights { fall, land } },
        ],
    }
}

fn main() {}
