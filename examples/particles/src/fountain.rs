//! The particles, their systems and the two schedules.

use std::hint::select_unpredictable;

use phases::{Time, group, schedule, system};
use rayon::prelude::*;
use soa_rs::{AsMutSlice, AsSlice, SliceMut, Soars};

pub const WIDTH: usize = 960;
pub const HEIGHT: usize = 540;
/// The particles in a chunk.
pub const CHUNK: usize = 4000;
/// The particles in a tile, which fits the first cache. It divides a chunk.
const TILE: usize = 160;
/// Four steps in a frame of 60 Hz.
const RATE: u32 = 240;

schedule! {
    /// Each tile goes through all systems and all steps at once, on the widest vector instructions.
    pub struct Fused {
        state: Fountain,
        target: Vec<u8>,
        rate: RATE,
        simd: widest,
        systems: [
            #[fused(steps)]
            parallel for Chunk(chunk) in state.chunks.par_iter_mut() {
                #[fused(steps)]
                for tile in tiles(chunk.as_mut_slice(), &mut Default::default()) {
                    #[fused] for ParticleRefMut { x, y, vx, vy, life, aim } in tile.iter_mut() { motion },
                },
            },
            for Chunk(chunk) in state.chunks {
                for ParticleRef { x, y, .. } in chunk.as_slice().iter() { plot },
            },
        ],
    }
}

schedule! {
    /// A pass over all particles for each phase of each step, on the same threads.
    pub struct Unfused {
        state: Fountain,
        rate: RATE,
        systems: [
            parallel for Chunk(chunk) in state.chunks.par_iter_mut() {
                for ParticleRefMut { x, y, vx, vy, life, aim } in chunk.as_mut_slice().iter_mut() { motion },
            },
        ],
    }
}

group! { motion: [gravity, wind, drag, integrate, bounce, age, relaunch] }

#[inline(always)]
fn widest<R>(work: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => work())
}

/// In pixels and seconds.
#[derive(Soars)]
#[soa_array]
#[soa_derive(include(Array), PartialEq)]
struct Particle {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    life: f32,
    /// From -1 to 1: where it is launched to.
    aim: f32,
}

/// An array for each number, so that one instruction can move several particles.
#[derive(PartialEq)]
#[repr(align(64))]
struct Chunk(ParticleArray<CHUNK>);

type Tile<'a> = SliceMut<'a, Particle>;

/// soa-rs splits only a slice that stays borrowed, so `rests` holds what is left after each tile.
#[inline(always)]
fn tiles<'a>(
    chunk: Tile<'a>,
    rests: &'a mut [Option<Tile<'a>>; CHUNK / TILE],
) -> impl Iterator<Item = Tile<'a>> {
    const { assert!(CHUNK.is_multiple_of(TILE)) };
    rests.iter_mut().scan(Some(chunk), |rest, slot| {
        let (tile, later) = slot.insert(rest.take()?).split_at_mut(TILE);
        *rest = Some(later);
        Some(tile)
    })
}

#[derive(Default, PartialEq)]
pub struct Fountain {
    chunks: Vec<Chunk>,
}

impl Fountain {
    const LIFE: f32 = 5.0;

    pub fn count(&self) -> usize {
        self.chunks.len() * CHUNK
    }

    /// Rounds up to whole chunks. New particles wait out of sight for their launch.
    pub fn resize(&mut self, count: usize) {
        let mut rng = fastrand::Rng::with_seed(self.count() as u64);
        let mut waiting = |_| {
            let (life, aim) = (rng.f32() * Self::LIFE, rng.f32() - rng.f32());
            Particle { x: -1e6, y: 1.0, vx: 1.0, vy: 1.0, life, aim }
        };
        let new_chunk = || Chunk(ParticleArray::from_array(std::array::from_fn(&mut waiting)));
        self.chunks.resize_with(count.div_ceil(CHUNK), new_chunk);
    }
}

#[system(order = PhysicsUpdate)]
fn gravity(vy: &mut f32, time: Time) {
    *vy -= 420.0 * time.delta_secs();
}

/// It is stronger higher up.
#[system(order = PhysicsUpdate)]
fn wind(vx: &mut f32, y: f32, time: Time) {
    *vx += 0.12 * y * time.delta_secs();
}

#[system(order = PhysicsUpdate)]
fn drag(vx: &mut f32, vy: &mut f32, time: Time) {
    let kept = 1.0 - 0.2 * time.delta_secs();
    *vx *= kept;
    *vy *= kept;
}

#[system(order = Movement)]
fn integrate(x: &mut f32, y: &mut f32, vx: f32, vy: f32, time: Time) {
    *x += vx * time.delta_secs();
    *y += vy * time.delta_secs();
}

#[system(order = Collision)]
fn bounce(y: &mut f32, vy: &mut f32) {
    *vy = if *y < 0.0 { 20.0 - 0.55 * *vy } else { *vy };
    *y = y.abs();
}

#[system(order = PostPhysicsUpdate)]
fn age(life: &mut f32, time: Time) {
    *life -= time.delta_secs();
}

/// With `if`, the compiler would keep a branch here, and the whole fused loop would lose its vector
/// instructions.
#[system(order = PostPhysicsUpdate, after = age)]
fn relaunch(x: &mut f32, y: &mut f32, vx: &mut f32, vy: &mut f32, life: &mut f32, aim: f32) {
    let is_over = *life < 0.0;
    *x = select_unpredictable(is_over, WIDTH as f32 * 0.42, *x);
    *y = select_unpredictable(is_over, 0.0, *y);
    *vx = select_unpredictable(is_over, 130.0 * aim, *vx);
    *vy = select_unpredictable(is_over, 660.0 + 48_000.0 * *life, *vy);
    *life = select_unpredictable(is_over, *life + Fountain::LIFE, *life);
}

/// Counts the particles on each pixel.
#[system(order = Render)]
fn plot(x: f32, y: f32, #[target] density: &mut [u8]) {
    if (0.0..WIDTH as f32).contains(&x)
        && let Some(pixel) = density.get_mut(y as usize * WIDTH + x as usize)
    {
        *pixel = pixel.saturating_add(1);
    }
}
