//! When a change to an [`Interpolated`](super::Interpolated) is drawn.

use core::hash::{Hash, Hasher};

use crate::Alpha;

/// The parts of a step in which a motion is measured.
pub(crate) const PARTS: u32 = 4096;
/// Step numbers wrap early enough for every format to store them.
const WRAP: u64 = 1 << 52;

/// The stretch of time over which a value moves from its previous state to its current one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    /// The [`mark`] of the number of completed steps at which it begins. 0 for a value at rest.
    pub(crate) step: u64,
    /// How many [`PARTS`] after that it begins.
    pub(crate) offset: u16,
    /// How often the clock had been put back, so that a number which comes again means another step.
    pub(crate) round: u16,
    /// In [`PARTS`].
    pub(crate) length: u32,
}

/// From 1 to [`WRAP`].
#[inline]
const fn mark(steps: u64) -> u64 {
    steps.wrapping_sub(1) % WRAP + 1
}

impl Motion {
    pub(crate) const NONE: Self = Self { step: 0, offset: 0, round: 0, length: 0 };

    /// That of the step which follows `earlier_steps` others. It is drawn once that step has run.
    #[inline(always)]
    pub(crate) const fn of_step(earlier_steps: u64, round: u16) -> Self {
        Self { step: mark(earlier_steps.wrapping_add(1)), offset: 0, round, length: PARTS }
    }

    /// One that begins `start` parts after the first step began, and takes `length` parts.
    #[inline]
    pub(crate) fn from_parts(start: u128, length: u128, round: u16) -> Self {
        let (steps, offset) = (start / u128::from(PARTS), start % u128::from(PARTS));
        let length = length.clamp(1, u32::MAX.into()) as u32;
        Self { step: mark(steps as u64), offset: offset as u16, round, length }
    }

    #[inline]
    pub(crate) fn lasting(self, steps: u32) -> Self {
        Self { length: steps.saturating_mul(PARTS), ..self }
    }

    #[inline]
    pub(crate) const fn exists(self) -> bool {
        self.step != 0
    }

    #[inline]
    pub(super) fn begins_with(self, other: Self) -> bool {
        (self.step, self.offset, self.round) == (other.step, other.offset, other.round)
    }

    /// How far the motion has come, from 0 to less than 1. `None` if it is over.
    #[inline]
    pub(super) fn fraction(self, alpha: Alpha) -> Option<f32> {
        let steps = mark(alpha.steps).wrapping_sub(self.step) % WRAP;
        let parts = (steps as i64 as f32 + alpha.get()) * PARTS as f32 - f32::from(self.offset);
        let fraction = parts / self.length as f32;
        (self.exists() && self.round == alpha.round && fraction < 1.0).then_some(fraction.max(0.0))
    }
}

/// The round is left out, so that a client which was put back stays equal to its server.
impl PartialEq for Motion {
    fn eq(&self, other: &Self) -> bool {
        (self.step, self.offset, self.length) == (other.step, other.offset, other.length)
    }
}

impl Eq for Motion {}

impl Hash for Motion {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.step, self.offset, self.length).hash(state);
    }
}
