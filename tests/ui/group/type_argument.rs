use phases::{group, schedule, system};

struct Game {
    score: u32,
}

#[system]
fn add<const N: u32>(_score: &mut u32) {}

group! { all: [add::<1>] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            all(score = score),
        ],
    }
}

fn main() {}
