//! Groups, own phases, constraints, conditions and forks.

use std::time::Duration;

use phases::{EventReader, Events, Time, group, schedule, system};

#[derive(Default)]
pub struct Game {
    left: Vec<f32>,
    right: Vec<f32>,
    keys: Events<u8>,
    mode: u8,
}

mod physics {
    use super::*;

    #[system(order = Movement)]
    pub fn gravity(bodies: &mut [f32]) {
        bodies.iter_mut().for_each(|body| *body -= 1.0);
    }

    #[system(order = Solve)]
    pub fn relax(bodies: &mut [f32], time: Time) {
        bodies.iter_mut().for_each(|body| *body *= time.delta_secs());
    }

    group! { pub all: [gravity, relax] }
}

#[system]
fn steer(keys: EventReader<u8>, mode: &mut u8) {
    keys.for_each(|key| *mode = *key);
}

#[system]
fn reset(bodies: &mut [f32]) {
    bodies.fill(0.0);
}

#[system(order = Render)]
fn draw(bodies: &[f32], #[target] pass: &mut impl Extend<f32>) {
    pass.extend(bodies.iter().copied());
}

#[inline]
fn join(left: impl FnOnce() + Send, right: impl FnOnce() + Send) {
    left();
    right();
}

schedule! {
    pub struct GameLoop {
        state: Game,
        target: (Sum, Sum),
        join: join,
        phases: [
            Solve after Movement repeat 8,
            Think after PhysicsUpdate every Duration::from_millis(100),
            Shadows before Render,
        ],
        systems: [
            parallel { physics::all(bodies = left), #[except(relax)] physics::all(bodies = right) },
            if state.mode == 0 { steer } else if state.mode == 1 { #[order(Think)] steer },
            if state.mode > 1 { #[before(steer)] reset(bodies = left), exit state.mode == 2 { reset(bodies = right) } },
            #[order(Shadows)] draw(bodies = left, pass = target.0),
            draw(bodies = right, pass = target.1),
        ],
    }
}

pub struct Sum(f32);

impl Extend<f32> for Sum {
    fn extend<I: IntoIterator<Item = f32>>(&mut self, items: I) {
        self.0 += items.into_iter().sum::<f32>();
    }
}

fn main() {}
