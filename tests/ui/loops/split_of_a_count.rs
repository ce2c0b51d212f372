use phases::{schedule, system};

struct Game {
    substeps: u32,
}

#[system]
fn integrate() {}

#[system]
fn solve() {}

#[system(after = integrate, before = solve)]
fn pull_rope() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            for _ in 0..state.substeps { integrate, solve },
            pull_rope,
        ],
    }
}

fn main() {}
