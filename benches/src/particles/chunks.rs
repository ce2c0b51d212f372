//! The layout that the manual recommends: chunks that hold an array for each number.

use phases::schedule;
use soa_rs::{AsMutSlice, AsSlice, Soars};

use super::data::{self, Life, Parts, Position, Tint, Velocity};
use super::{Size, scheduled, systems};
use crate::measure::Contender;
use crate::wide::{widest, widest_by_pulp};

/// It divides every size that is measured, and is no multiple of a page.
pub const CHUNK: usize = 4000;

#[derive(Soars)]
#[soa_array]
pub struct Particle {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub vx: f32,
    pub vy: f32,
    pub vz: f32,
    pub life: f32,
    pub alpha: f32,
    pub colour: [f32; 3],
}

#[repr(align(64))]
pub struct Chunk(pub ParticleArray<CHUNK>);

macro_rules! over_chunks {
    ($name:ident, $($keys:tt)*) => {
        schedule! {
            struct $name {
                state: Vec<Chunk>,
                rate: systems::RATE,
                $($keys)*
                systems: [
                    #[fused(steps)]
                    for Chunk(chunk) in state {
                        #[fused]
                        for ParticleRefMut { x, y, z, vx, vy, vz, life, alpha, .. } in chunk.as_mut_slice().iter_mut() {
                            systems::all,
                        },
                    },
                ],
            }
        }
    };
}

over_chunks!(Wide, simd: widest,);
over_chunks!(Pulp, simd: widest_by_pulp,);
over_chunks!(Narrow,);

pub fn particles(count: usize) -> impl Iterator<Item = Particle> {
    data::spawn(count).map(
        |(Position { x, y, z }, Velocity { vx, vy, vz }, Life(life), Tint { colour, alpha })| {
            Particle { x, y, z, vx, vy, vz, life, alpha, colour }
        },
    )
}

pub fn parts(one: ParticleRef<'_>) -> Parts {
    let ParticleRef { x: &x, y: &y, z: &z, vx: &vx, vy: &vy, vz: &vz, .. } = one;
    let tint = Tint { colour: *one.colour, alpha: *one.alpha };
    (Position { x, y, z }, Velocity { vx, vy, vz }, Life(*one.life), tint)
}

pub fn chunks(count: usize) -> Vec<Chunk> {
    let mut all = particles(count);
    let mut next = |_| all.next().expect("the count is a multiple of a chunk");
    let chunk = |_| Chunk(ParticleArray::from_array(std::array::from_fn(&mut next)));
    (0..count.div_ceil(CHUNK)).map(chunk).collect()
}

pub fn checksum(chunks: &[Chunk]) -> u64 {
    let of_chunk = |Chunk(chunk): &Chunk| data::checksum(chunk.as_slice().iter().map(parts));
    chunks.iter().map(of_chunk).fold(0, u64::wrapping_add)
}

pub fn recommended(size: Size) -> Contender {
    scheduled!("phases, chunks of columns", Wide, chunks(size.count), size, checksum)
}

pub fn through_pulp(size: Size) -> Contender {
    scheduled!("the same through pulp", Pulp, chunks(size.count), size, checksum)
}

pub fn narrow(size: Size) -> Contender {
    scheduled!("the same without `simd`", Narrow, chunks(size.count), size, checksum)
}

/// Reads and writes once each number that the systems change, and computes next to nothing.
pub fn limit(size: Size) -> Contender {
    #[inline(always)]
    fn touch(chunks: &mut [Chunk]) {
        for Chunk(chunk) in chunks {
            for ParticleRefMut { x, y, z, vx, vy, vz, life, alpha, .. } in
                chunk.as_mut_slice().iter_mut()
            {
                (*x, *y, *z, *life) = (-*x, -*y, -*z, -*life);
                (*vx, *vy, *vz, *alpha) = (-*vx, -*vy, -*vz, -*alpha);
            }
        }
    }
    let frame = |all: &mut Vec<Chunk>| {
        widest(
            #[inline(always)]
            || touch(all),
        )
    };
    Contender::new("the limit", chunks(size.count), frame, |_| 0).doing_other_work()
}
