use phases::{schedule, system};

struct Game {
    is_dead: bool,
    coins: u32,
}

#[system]
fn die(_is_dead: &mut bool) {}

#[system]
fn earn(_coins: &mut u32) {}

schedule! {
    struct GameLoop {
        state: Game,
        explicit_order: true,
        systems: [
            die,
            if !state.is_dead { earn },
        ],
    }
}

fn main() {}
