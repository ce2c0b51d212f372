//! The fused loop on all cores.

use bevy_ecs::change_detection::DetectChangesMut;
use bevy_ecs::system::Query;
use phases::schedule;
use rayon::prelude::*;
use soa_rs::AsMutSlice;

use super::chunks::{self, Chunk, ParticleRefMut, checksum};
use super::data::on_components;
use super::tiles::{tiled, tiles};
use super::{Size, bevy, in_any_order, scheduled, systems};
use crate::measure::Contender;
use crate::wide::widest;

schedule! {
    struct Forked {
        state: Vec<Chunk>,
        rate: systems::RATE,
        simd: widest,
        systems: [
            #[fused(steps)]
            parallel for Chunk(chunk) in state.par_iter_mut() {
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

fn forked(size: Size) -> Contender {
    scheduled!("phases, `parallel for`", Forked, chunks::chunks(size.count), size, checksum)
}

fn bevy_forked(size: Size) -> Contender {
    fn system(mut query: Query<bevy::Everything>) {
        let time = systems::step();
        query.par_iter_mut().for_each(|(mut at, mut speed, mut life, mut tint)| {
            let (at, speed) = (at.bypass_change_detection(), speed.bypass_change_detection());
            let (life, tint) = (life.bypass_change_detection(), tint.bypass_change_detection());
            on_components::all(at, speed, life, tint, time);
        });
    }
    bevy::contender("bevy_ecs, `par_iter_mut`, merged by hand", size, |schedule| {
        _ = schedule.add_systems(system)
    })
}

pub fn contenders(size: Size) -> Vec<Contender> {
    bevy_tasks::ComputeTaskPool::get_or_init(bevy_tasks::TaskPool::default);
    let one_thread = |size| tiled(size).named("phases, one thread");
    in_any_order(size, &[forked, one_thread, bevy_forked])
}
