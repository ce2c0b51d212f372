use phases::{EventReader, Events, schedule, system};

struct Game {
    keys: [Events<char>; 2],
}

#[system]
fn jump(_keys: EventReader<char>) {}

#[system]
fn pause(_keys: EventReader<char>) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            pause(keys = keys[0]),
            for keys in state.keys { jump },
        ],
    }
}

fn main() {}
