//! Ropes of 16 points, with three solver systems in each of 8 substeps.

use std::array::from_fn;

use phases::{Time, group, schedule, system};

use crate::measure::Contender;
use crate::wide::widest;
use crate::workloads::combine;

const POINTS: usize = 16;
/// The points of one rope depend on each other, so vector instructions work across this many ropes.
const LANES: usize = 8;
const LINK: f32 = 0.25;
const STIFFNESS: f32 = 20_000.0;

/// A number of the first point of each rope, then of the second, and so on.
type Points = [f32; POINTS * LANES];

/// The first point of each is fixed.
#[repr(align(64))]
struct Ropes {
    x: Points,
    y: Points,
    vx: Points,
    vy: Points,
}

group! {
    swing: {
        phases: [[Accelerate, Solve, Integrate] after Movement repeat 8],
        systems: [blow, tighten, advance],
    }
}

/// Gravity, and a wind that also damps the ropes.
#[system(order = Accelerate)]
fn blow(vx: &mut Points, vy: &mut Points, time: Time) {
    for (vx, vy) in vx.iter_mut().zip(vy) {
        *vx += (2.0 - *vx) * time.delta_secs();
        *vy -= (9.8 + *vy) * time.delta_secs();
    }
}

/// Each link is a spring. Its stretch is measured in squares, which needs no root.
#[system(order = Solve)]
#[inline(always)]
fn tighten(x: &Points, y: &Points, vx: &mut Points, vy: &mut Points, time: Time) {
    let gain = STIFFNESS * time.delta_secs();
    for (near, far) in (LANES..POINTS * LANES).enumerate() {
        let (dx, dy) = (x[far] - x[near], y[far] - y[near]);
        let stretch = (dx * dx + dy * dy) * (1.0 / (LINK * LINK)) - 1.0;
        let pull = if stretch > 0.0 { gain * stretch } else { 0.0 };
        (vx[near], vy[near]) = (vx[near] + pull * dx, vy[near] + pull * dy);
        (vx[far], vy[far]) = (vx[far] - pull * dx, vy[far] - pull * dy);
    }
}

#[system(order = Integrate)]
fn advance(x: &mut Points, y: &mut Points, vx: &Points, vy: &Points, time: Time) {
    for at in LANES..POINTS * LANES {
        x[at] += vx[at] * time.delta_secs();
        y[at] += vy[at] * time.delta_secs();
    }
}

schedule! {
    struct Unfused { state: Vec<Ropes>, systems: [for Ropes { x, y, vx, vy } in state { swing }] }
}

schedule! {
    struct Fused { state: Vec<Ropes>, systems: [#[fused] for Ropes { x, y, vx, vy } in state { swing }] }
}

schedule! {
    struct Wide {
        state: Vec<Ropes>,
        simd: widest,
        systems: [#[fused] for Ropes { x, y, vx, vy } in state { swing }],
    }
}

fn ropes(count: usize) -> Vec<Ropes> {
    let mut rng = fastrand::Rng::with_seed(1);
    let bundle = |_| {
        let angles = [(); LANES].map(|()| rng.f32());
        let along = |part: fn(f32) -> f32| {
            from_fn(|at| part(angles[at % LANES]) * LINK * (at / LANES) as f32)
        };
        Ropes { x: along(f32::sin), y: along(|angle| -angle.cos()), vx: [0.0; _], vy: [0.0; _] }
    };
    (0..count.div_ceil(LANES)).map(bundle).collect()
}

fn checksum<Schedule>((ropes, _): &(Vec<Ropes>, Schedule)) -> u64 {
    let numbers = ropes.iter().flat_map(|rope| [rope.x, rope.y, rope.vx, rope.vy]).flatten();
    combine(
        numbers.inspect(|number| assert!(number.is_finite())).map(|number| number.to_bits().into()),
    )
}

pub fn contenders(count: usize) -> Vec<Contender> {
    vec![
        Contender::new(
            "fused, with `simd`",
            (ropes(count), Wide::new()),
            |(all, run)| _ = run.tick(all),
            checksum,
        ),
        Contender::new(
            "fused",
            (ropes(count), Fused::new()),
            |(all, run)| _ = run.tick(all),
            checksum,
        ),
        Contender::new(
            "a pass for each system",
            (ropes(count), Unfused::new()),
            |(all, run)| _ = run.tick(all),
            checksum,
        ),
    ]
}
