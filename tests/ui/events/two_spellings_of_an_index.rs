use phases::{EventReader, Events, schedule, system};

const HOST: usize = 0;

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
            jump(keys = keys[0]),
            pause(keys = keys[HOST]),
        ],
    }
}

fn main() {}
