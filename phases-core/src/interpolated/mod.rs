//! Drawing between two steps.

mod motion;
#[cfg(feature = "serde")]
mod save;

use core::mem;
use core::ops::{Add, Mul, Sub};

pub(crate) use self::motion::{Motion, PARTS};
use crate::{Alpha, Time};

/// A value that steps change and frames draw, smoothly at any frame rate.
///
/// An `Interpolated` keeps the value before and after the step that last set it, and which step that was. So it
/// needs no system that copies "current" to "previous", and it comes to rest when nothing sets it.
/// What is drawn is up to one step behind the simulation.
///
/// ```
/// # use phases::{Alpha, Interpolated, Time};
/// # use std::time::Duration;
/// # let time = Time::for_step(Duration::from_millis(10), 0);
/// # let alpha = Alpha::new(0.25, 1);
/// let mut x = Interpolated::new(0.0_f32);
/// // In a step:
/// x.set(8.0, time);
/// // In a frame that is a quarter of a step later:
/// assert_eq!(x.blend(alpha), 2.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interpolated<T> {
    previous: T,
    current: T,
    motion: Motion,
}

impl<T: Clone> Interpolated<T> {
    /// A value at rest.
    pub fn new(value: T) -> Self {
        Self { previous: value.clone(), current: value, motion: Motion::NONE }
    }

    /// The latest value, which is the one for game logic.
    pub fn current(&self) -> T {
        self.current.clone()
    }

    /// Sets the value that the running step ends with. A step may do so several times.
    ///
    /// In an `every` phase, the value moves evenly until that phase runs again. In any other frame phase
    /// there is nothing to blend over, so this is then a [`teleport`](Self::teleport).
    #[inline]
    pub fn set(&mut self, value: T, time: Time) {
        if !time.motion.exists() {
            return self.teleport(value);
        }
        let before = mem::replace(&mut self.current, value);
        if self.motion.begins_with(time.motion) {
            self.motion.length = self.motion.length.min(time.motion.length);
        } else {
            self.motion = time.motion;
            self.previous = before;
        }
    }

    /// Moves the value at once: no frame shows it on the way.
    pub fn teleport(&mut self, value: T) {
        *self = Self::new(value);
    }

    /// Changes both kept values, so that the motion on screen goes on evenly. Use it to move the
    /// world's origin, or to wrap around an edge.
    ///
    /// ```
    /// # use phases::Interpolated;
    /// let mut x = Interpolated::new(1008.0);
    /// x.adjust(|x| *x -= 1000.0);
    /// assert_eq!(x.current(), 8.0);
    /// ```
    #[inline]
    pub fn adjust(&mut self, mut change: impl FnMut(&mut T)) {
        change(&mut self.previous);
        change(&mut self.current);
    }

    /// The value to draw, for `f32` and for vectors that scale by it, such as glam's.
    #[inline]
    pub fn blend(&self, alpha: Alpha) -> T
    where
        T: Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
    {
        self.blend_with(alpha, |from, to, part| from.clone() + (to - from) * part)
    }

    /// The value to draw, by your own `mix(previous, current, fraction)`: `Quat::slerp`, the
    /// short way round for an angle, or arithmetic in `f64`.
    ///
    /// ```
    /// # use phases::{Alpha, Interpolated, Time};
    /// # use std::time::Duration;
    /// # let time = Time::for_step(Duration::from_millis(10), 0);
    /// # let alpha = Alpha::new(0.25, 1);
    /// let mut x = Interpolated::new(0.0_f64);
    /// x.set(8.0, time);
    /// let drawn = x.blend_with(alpha, |from, to, part| from + (to - from) * f64::from(part));
    /// assert_eq!(drawn, 2.0);
    /// ```
    #[inline]
    pub fn blend_with(&self, alpha: Alpha, mix: impl FnOnce(T, T, f32) -> T) -> T {
        match self.motion.fraction(alpha) {
            Some(fraction) => mix(self.previous.clone(), self.current(), fraction),
            None => self.current(),
        }
    }
}

impl<T: Clone> From<T> for Interpolated<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}
