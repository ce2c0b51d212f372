//! Random things for the caller of a schedule to do.

use fastrand::Rng;

use crate::shared::{Action, Control, RATES};
use crate::spec::{QUEUES, Spec, Style};

const LENGTH: usize = 70;
/// How many frames the pause has that ends some scripts.
pub const LAST_PAUSE: usize = 24;

pub fn random(spec: &Spec, rng: &mut Rng) -> Vec<Action> {
    if spec.style == Style::OnlySteps {
        let longest = rng.choice([8, 20, 60, 200]).unwrap();
        return (0..4000 / longest).map(|_| Action::Update(rng.u64(..longest))).collect();
    }
    let too_early = [Action::Render, Action::Shutdown].into_iter().filter(|_| rng.u8(..4) == 0);
    let mut script: Vec<Action> = too_early.collect();
    // A queue learns that it is an output in the first update.
    script.extend([Action::Update(rng.u64(..60)), Action::Snapshot]);
    while script.len() < LENGTH {
        script.push(match rng.u8(..43) {
            0..=7 => Action::Update(rng.u64(..12)),
            8..=17 => Action::Update(rng.u64(..80)),
            18 => Action::Update(rng.u64(..600)),
            19..=21 => Action::Tick,
            22..=24 => Action::Render,
            25..=30 => Action::Clock(control(rng)),
            31..=34 => Action::Send(rng.usize(..QUEUES), rng.u64(..900)),
            35 | 36 => {
                rng.choice(&spec.outputs).map_or(Action::Tick, |&queue| Action::Drain(queue))
            }
            37 => Action::Snapshot,
            38 => Action::Restore,
            39 => Action::Shutdown,
            _ => Action::Ask(rng.usize(..3)),
        });
    }
    if rng.u8(..4) == 0 {
        script.push(Action::Clock(Control::Pause));
        for _ in 0..LAST_PAUSE {
            script.extend((0..QUEUES).map(|queue| Action::Send(queue, 1)));
            script.push(Action::Update(16));
            script.extend(spec.outputs.iter().map(|&queue| Action::Drain(queue)));
        }
    }
    script
}

fn control(rng: &mut Rng) -> Control {
    match rng.u8(..15) {
        0 | 1 => Control::Pause,
        2..=5 => Control::Resume,
        6 | 7 => Control::StepOnce,
        8 => Control::Scale(rng.u64(..9)),
        9 => Control::Scale(4),
        10 => Control::Rate(rng.choice(RATES).unwrap()),
        11 => Control::SetSteps(rng.u64(..5000)),
        12 => Control::Replace,
        13 => Control::SkipLag,
        _ => Control::MaxSteps(rng.u32(1..8)),
    }
}
