//! One long column for each number: as two crates derive it, and at chosen offsets in a page.

use phases::schedule;
use soa_rs::Soa;

use super::chunks::{Particle, ParticleRef, ParticleRefMut, particles, parts};
use super::{Size, data, scheduled, systems};
use crate::measure::Contender;
use crate::wide::widest;

macro_rules! over_columns {
    ($name:ident, $state:ty, $row:ident) => {
        schedule! {
            struct $name {
                state: $state,
                rate: systems::RATE,
                simd: widest,
                systems: [#[fused] for $row { x, y, z, vx, vy, vz, life, alpha, .. } in state.iter_mut() { systems::all }],
            }
        }
    };
}

over_columns!(BySoaRs, Soa<Particle>, ParticleRefMut);
over_columns!(BySoaDerive, RowVec, RowRefMut);
over_columns!(ByOffset, Spaced, RowRefMut);

pub fn soa_rs(size: Size) -> Contender {
    scheduled!(
        "whole columns, by soa-rs",
        BySoaRs,
        Soa::from_iter(particles(size.count)),
        size,
        |all: &Soa<Particle>| data::checksum(all.iter().map(parts))
    )
}

/// Without the colour, which no system touches and which is the same for all.
#[derive(soa_derive::StructOfArray)]
struct Row {
    x: f32,
    y: f32,
    z: f32,
    vx: f32,
    vy: f32,
    vz: f32,
    life: f32,
    alpha: f32,
}

fn rows(count: usize) -> RowVec {
    let row = |Particle { x, y, z, vx, vy, vz, life, alpha, .. }| Row {
        x,
        y,
        z,
        vx,
        vy,
        vz,
        life,
        alpha,
    };
    particles(count).map(row).collect()
}

fn checksum(rows: RowSlice<'_>) -> u64 {
    data::checksum(rows.iter().map(|RowRef { x, y, z, vx, vy, vz, life, alpha }| {
        parts(ParticleRef { x, y, z, vx, vy, vz, life, alpha, colour: &data::COLOUR })
    }))
}

pub fn soa_derive(size: Size) -> Contender {
    scheduled!(
        "whole columns, by soa_derive",
        BySoaDerive,
        rows(size.count),
        size,
        |all: &RowVec| checksum(all.as_slice())
    )
}

/// The eight columns in one list, each a whole number of pages and some more after the last.
struct Spaced {
    numbers: Vec<f32>,
    stride: usize,
    count: usize,
}

impl Spaced {
    const PAGE: usize = 4096 / size_of::<f32>();

    fn new(count: usize, more: usize) -> Self {
        let stride = count.next_multiple_of(Self::PAGE) + more;
        let mut spaced = Self { numbers: vec![0.0; 8 * stride], stride, count };
        for (mut row, value) in spaced.iter_mut().zip(rows(count).iter()) {
            row.replace(value.to_owned());
        }
        spaced
    }

    #[inline]
    fn iter_mut(&mut self) -> RowIterMut<'_> {
        let mut columns =
            self.numbers.chunks_mut(self.stride).map(|column| &mut column[..self.count]);
        let [x, y, z, vx, vy, vz, life, alpha] =
            std::array::from_fn(|_| columns.next().unwrap_or_default());
        RowSliceMut { x, y, z, vx, vy, vz, life, alpha }.into_iter()
    }

    fn checksum(&self) -> u64 {
        let [x, y, z, vx, vy, vz, life, alpha] =
            std::array::from_fn(|column| &self.numbers[column * self.stride..][..self.count]);
        checksum(RowSlice { x, y, z, vx, vy, vz, life, alpha })
    }
}

pub fn at_one_offset(size: Size) -> Contender {
    scheduled!(
        "whole columns, at one offset in a page",
        ByOffset,
        Spaced::new(size.count, 0),
        size,
        Spaced::checksum
    )
}

pub fn staggered(size: Size) -> Contender {
    scheduled!(
        "the same, 320 bytes further each",
        ByOffset,
        Spaced::new(size.count, 80),
        size,
        Spaced::checksum
    )
}
