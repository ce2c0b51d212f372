use phases::{schedule, system};

struct Game {
    hits: Vec<u32>,
}

#[system]
fn soften(_hit: &mut u32) {}

#[system]
fn apply(_hit: u32) {}

#[system(after = soften, before = apply)]
fn play_sound() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            for hit in state.hits.iter().copied() { soften, apply },
            play_sound,
        ],
    }
}

fn main() {}
