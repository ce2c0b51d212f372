use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    is_on: bool,
    menu: u8,
    next: Option<u8>,
}

#[system]
fn spawn() {}

group! { menus: [#[next(next)] match menu { _ => spawn }] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [if state.is_on { menus }],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
