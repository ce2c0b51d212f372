//! A plain `Vec` of structs.

use phases::schedule;

use super::chunks::{Particle, particles, parts};
use super::{Size, data, scheduled, systems};
use crate::measure::Contender;
use crate::wide::widest;

schedule! {
    struct Wide {
        state: Vec<Particle>,
        rate: systems::RATE,
        simd: widest,
        systems: [
            #[fused(steps)]
            for chunk in state.chunks_mut(512) {
                #[fused] for Particle { x, y, z, vx, vy, vz, life, alpha, .. } in chunk.iter_mut() { systems::all },
            },
        ],
    }
}

schedule! {
    struct Fused {
        state: Vec<Particle>,
        rate: systems::RATE,
        systems: [#[fused] for Particle { x, y, z, vx, vy, vz, life, alpha, .. } in state { systems::all }],
    }
}

schedule! {
    struct Unfused {
        state: Vec<Particle>,
        rate: systems::RATE,
        systems: [for Particle { x, y, z, vx, vy, vz, life, alpha, .. } in state { systems::all }],
    }
}

fn checksum(particles: &[Particle]) -> u64 {
    data::checksum(particles.iter().map(soa_rs::AsSoaRef::as_soa_ref).map(parts))
}

pub fn wide(size: Size) -> Contender {
    scheduled!("phases, structs", Wide, Vec::from_iter(particles(size.count)), size, checksum)
}

pub fn fused(size: Size) -> Contender {
    scheduled!(
        "structs, fused without `simd`",
        Fused,
        Vec::from_iter(particles(size.count)),
        size,
        checksum
    )
}

pub fn unfused(size: Size) -> Contender {
    scheduled!("structs, not fused", Unfused, Vec::from_iter(particles(size.count)), size, checksum)
}
