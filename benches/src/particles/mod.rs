//! Eight small systems over many particles, in `phases` and in the ECSs.

#[cfg(feature = "peers")]
mod bevy;
mod chunks;
mod data;
mod layouts;
#[cfg(feature = "peers")]
mod others;
mod structs;
mod systems;
#[cfg(feature = "parallel")]
pub mod threads;
mod tiles;

use crate::measure::Contender;

/// The particles, and the steps in a frame.
#[derive(Clone, Copy)]
pub struct Size {
    pub count: usize,
    pub steps: u32,
}

/// Where a contender's lists lie depends on what was allocated before, so each run has another order.
fn in_any_order(size: Size, makers: &[fn(Size) -> Contender]) -> Vec<Contender> {
    let mut order = Vec::from_iter(0..makers.len());
    fastrand::shuffle(&mut order);
    let mut made = Vec::from_iter(order.into_iter().map(|at| (at, makers[at](size))));
    made.sort_by_key(|&(at, _)| at);
    made.into_iter().map(|(_, contender)| contender).collect()
}

pub fn against_ecs(size: Size) -> Vec<Contender> {
    in_any_order(
        size,
        &[
            tiles::tiled,
            chunks::recommended,
            structs::wide,
            chunks::limit,
            #[cfg(feature = "peers")]
            bevy::merged,
            #[cfg(feature = "peers")]
            bevy::system_each,
            #[cfg(feature = "peers")]
            others::hecs,
            #[cfg(feature = "peers")]
            others::legion,
            #[cfg(feature = "peers")]
            others::shipyard,
        ],
    )
}

pub fn layouts(size: Size) -> Vec<Contender> {
    in_any_order(
        size,
        &[
            chunks::recommended,
            chunks::through_pulp,
            chunks::narrow,
            layouts::soa_rs,
            layouts::soa_derive,
            layouts::at_one_offset,
            layouts::staggered,
            structs::wide,
            structs::fused,
            structs::unfused,
        ],
    )
}

/// A contender whose frame is an update of `$schedule` over `$particles`.
macro_rules! scheduled {
    ($name:expr, $schedule:ident, $particles:expr, $size:expr, $checksum:expr) => {{
        let frame = $crate::particles::systems::STEP * $size.steps;
        let state = ($particles, $schedule::new());
        Contender::new(
            $name,
            state,
            move |(all, run)| _ = run.update(all, frame),
            |(all, _)| $checksum(all),
        )
    }};
}
use scheduled;
