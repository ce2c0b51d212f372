use phases::{schedule, system};

#[derive(Default)]
struct Game {
    passes: std::cell::Cell<u32>,
}

#[system(order = Blur)]
fn blur() {}

schedule! {
    struct GameLoop {
        state: Game,
        phases: [Blur after Render repeat state.passes.replace(1)],
        systems: [blur],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
