use phases::{schedule, system};

struct Run {
    depth: u32,
    gold: u32,
}

struct Game {
    run: Option<Run>,
}

#[system]
fn dig(_depth: &mut u32, _gold: &mut u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            match state.run {
                Some(Run { depth, .. }) => dig,
                None => {},
            },
        ],
    }
}

fn main() {}
