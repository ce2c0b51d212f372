use phases::{schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn count(_score: &mut u32) {}

#[system(order = Render)]
fn draw(_score: &u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [if state.scoer > 0 { count, draw }],
    }
}

fn main() {}
