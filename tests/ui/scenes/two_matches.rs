use phases::{schedule, system};

struct Game {
    is_on: bool,
    next: Option<bool>,
}

#[system]
fn start_music() {}

#[system]
fn spawn() {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            #[next(state.next)] match state.is_on { true => { enter { start_music } }, false => {} },
            #[next(state.next)] match state.is_on { true => { enter { spawn } }, false => {} },
        ],
    }
}

fn main() {}
