use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn count(_score: &mut u32) {}

#[system(order = Render)]
fn draw(_score: &u32) {}

group! { all: [count, draw] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [all(score = scoer)],
    }
}

fn main() {}
