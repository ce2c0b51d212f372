use phases::{schedule, system};

struct Room {
    heights: Vec<f32>,
    highest: f32,
}

#[system(order = Movement)]
fn rise(height: &mut f32, highest: &mut f32) {
    *height += *highest;
    *highest = highest.max(*height);
}

schedule! {
    struct GameLoop {
        state: Vec<Room>,
        systems: [
            #[fused(steps)]
            for Room { heights, highest } in state { #[fused(steps)] for height in heights { rise } },
        ],
    }
}

fn main() {}
