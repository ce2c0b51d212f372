use phases::{schedule, system};

struct Game {
    log: Vec<&'static str>,
}

#[system]
fn first() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            fixture_plugin::neighbours::perhaps_second,
            first,
        ],
    }
}

fn main() {}
