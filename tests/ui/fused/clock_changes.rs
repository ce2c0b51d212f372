use phases::{Clock, Time, schedule, system};

struct Game {
    ages: Vec<f32>,
}

#[system(order = Input)]
fn slow_down(#[clock] _clock: &mut Clock) {}

#[system(order = Input)]
fn poll(_age: &f32, _time: Time) {}

#[system]
fn grow(_age: &mut f32, _time: Time) {}

schedule! {
    struct GameLoop {
        state: Game,
        systems: [
            slow_down,
            #[fused] for age in state.ages { poll, grow },
        ],
    }
}

fn main() {}
