use phases::{schedule, system};

struct Game {
    healths: Vec<u32>,
}

#[system]
fn hurt(_health: &mut u32) {}

#[system]
fn cry(_health: u32) {}

#[system(after = hurt, before = cry)]
fn play_sound() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            for health in state.healths { if health > 0 { hurt, cry } },
            play_sound,
        ],
    }
}

fn main() {}
