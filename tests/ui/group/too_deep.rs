use phases::{group, schedule, system};

#[derive(Default)]
struct Game {
    score: u32,
}

#[system]
fn g0() {}

group! { g1: [g0] }
group! { g2: [g1] }
group! { g3: [g2] }
group! { g4: [g3] }
group! { g5: [g4] }
group! { g6: [g5] }
group! { g7: [g6] }
group! { g8: [g7] }
group! { g9: [g8] }
group! { g10: [g9] }
group! { g11: [g10] }
group! { g12: [g11] }
group! { g13: [g12] }
group! { g14: [g13] }
group! { g15: [g14] }
group! { g16: [g15] }
group! { g17: [g16] }

schedule! {
    struct GameLoop {
        state: Game,
        systems: [g17],
    }
}

fn main() {
    GameLoop::new().update(&mut Game::default(), 0.1);
}
