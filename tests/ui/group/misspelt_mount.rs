use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    run: Run,
}

#[derive(Default)]
struct Run {
    wave: u32,
}

#[system]
fn count(_wave: &mut u32) {}

#[system(order = Render)]
fn draw(_wave: u32) {}

group! { enemies: [if wave > 0 { count }, draw] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [enemies(state = rnu)],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
