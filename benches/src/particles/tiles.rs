//! The same chunks, cut into tiles. A tile goes through all the steps in the first cache, while the
//! processor fetches the next one.

use phases::schedule;
use soa_rs::{AsMutSlice, SliceMut};

use super::chunks::{self, CHUNK, Chunk, Particle, ParticleRefMut, checksum};
use super::{Size, scheduled, systems};
use crate::measure::Contender;
use crate::wide::widest;

/// It divides a chunk.
const TILE: usize = 160;

type Tile<'a> = SliceMut<'a, Particle>;

/// soa-rs splits only a slice that stays borrowed, so `rests` holds what is left after each tile.
#[inline(always)]
pub fn tiles<'a>(
    chunk: Tile<'a>,
    rests: &'a mut [Option<Tile<'a>>; CHUNK / TILE],
) -> impl Iterator<Item = Tile<'a>> {
    rests.iter_mut().scan(Some(chunk), |rest, slot| {
        let (tile, later) = slot.insert(rest.take()?).split_at_mut(TILE);
        *rest = Some(later);
        Some(tile)
    })
}

schedule! {
    struct Tiled {
        state: Vec<Chunk>,
        rate: systems::RATE,
        simd: widest,
        systems: [
            #[fused(steps)]
            for Chunk(chunk) in state {
                #[fused(steps)]
                for tile in tiles(chunk.as_mut_slice(), &mut Default::default()) {
                    #[fused]
                    for ParticleRefMut { x, y, z, vx, vy, vz, life, alpha, .. } in tile.iter_mut() {
                        systems::all,
                    },
                },
            },
        ],
    }
}

pub fn tiled(size: Size) -> Contender {
    scheduled!("phases, chunks in tiles", Tiled, chunks::chunks(size.count), size, checksum)
}
