use phases::{schedule, system};

struct Game {
    boss: Option<u32>,
}

#[system]
fn heal(_health: &mut u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            if let Some(mut health) = state.boss { heal },
        ],
    }
}

fn main() {}
