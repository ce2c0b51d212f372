use phases::{group, schedule, system};

#[derive(Default)]
struct Game {}

#[system(order = Solve)]
fn solve() {}

#[system(order = Solve)]
fn stretch() {}

group! { rigid: { phases: [Solve after Movement repeat 4], systems: [solve] } }
group! { cloth: { phases: [Solve after Movement repeat 8], systems: [stretch] } }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [rigid, cloth],
    }
}

fn main() {
    GameLoop::new().tick(&mut Game::default());
}
