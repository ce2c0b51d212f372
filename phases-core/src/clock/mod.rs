//! The clock's state and the controls that users have over it.

mod advance;
mod elapsed;
#[cfg(feature = "serde")]
mod save;
mod smoothing;

use core::fmt;
use core::num::NonZeroU32;
use core::time::Duration;

pub use advance::FrameReport;
pub use elapsed::{Elapsed, OneStep};
use smoothing::Smoother;

use crate::time::{Alpha, NANOS_PER_SEC};

/// The rate of a schedule that gives none.
pub const DEFAULT_RATE: u32 = 60;
/// The highest rate, of steps or of frames.
pub const MAX_RATE: u32 = 1_000_000;

/// One step, in the unit that time is owed in: nanoseconds times the rate. In that unit a step
/// is a whole number at every rate.
const STEP: u64 = NANOS_PER_SEC;
/// A scale of 1. The fixed point is decimal so that a scale such as 0.1 is exact.
const UNIT_SCALE: u64 = 1_000_000_000;

/// Turns frame times into fixed steps. Each schedule owns one.
///
/// Reach it with the schedule's `clock_mut()`, or from a system with `#[clock] clock: &mut Clock`.
/// It counts in exact integers, so the number of steps does not depend on how time was cut into
/// frames. Its arithmetic saturates, and no input makes it panic.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Clock {
    /// The sum of all steps, in nanoseconds with 64 fractional bits.
    step_elapsed: u128,
    steps: u64,
    /// Game time that no step has covered yet, in [`STEP`]s.
    owed: u64,
    frame: Tally,
    real: Tally,
    scale: u64,
    /// What the last scaling left over, in parts of [`UNIT_SCALE`].
    scale_carry: u32,
    /// What the last frame's delta left over, in nanoseconds times the rate.
    delta_carry: u32,
    rate: u32,
    max_steps: Option<NonZeroU32>,
    /// Steps asked for with `step_once`.
    requested: u32,
    /// The rate of the last frame if that was a tick, and otherwise 0.
    tick_rate: u32,
    paused: bool,
    smoother: Option<Smoother>,
    /// Derived from `rate`, in the unit of `step_elapsed`. It is rounded up, so that the sum
    /// reaches a whole nanosecond on the same step as the exact fraction does.
    step_length: u128,
    /// Derived: while less than this is owed, a frame needs no scaling, smoothing or cutting.
    plain_limit: u64,
}

/// The last frame and the sum of all frames, in nanoseconds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tally {
    delta: u64,
    elapsed: u64,
}

impl Tally {
    const ZERO: Self = Self { delta: 0, elapsed: 0 };

    #[inline(always)]
    const fn add(&mut self, delta: u64) {
        self.delta = delta;
        self.elapsed = self.elapsed.saturating_add(delta);
    }
}

impl Clock {
    /// The clock of a new schedule. The macro has checked both numbers; a `max_steps` of 0 is unset.
    #[doc(hidden)]
    #[must_use]
    pub const fn starting(rate: u32, max_steps: u32) -> Self {
        let mut clock = Self {
            step_elapsed: 0,
            steps: 0,
            owed: 0,
            frame: Tally::ZERO,
            real: Tally::ZERO,
            scale: UNIT_SCALE,
            scale_carry: 0,
            delta_carry: 0,
            rate,
            max_steps: NonZeroU32::new(max_steps),
            requested: 0,
            tick_rate: 0,
            paused: false,
            smoother: None,
            step_length: 0,
            plain_limit: 0,
        };
        clock.derive();
        clock
    }

    const fn derive(&mut self) {
        self.step_length = ((NANOS_PER_SEC as u128) << 64).div_ceil(self.rate as u128);
        let plain = !self.paused && self.scale == UNIT_SCALE && self.smoother.is_none();
        self.plain_limit = if plain { self.max_steps() as u64 * STEP } else { 0 };
    }

    /// Stops game time. Frame and render phases go on, with a zero delta from the next frame.
    ///
    /// Steps that the current frame has not run yet are held until [`resume`](Self::resume).
    pub const fn pause(&mut self) {
        self.paused = true;
        self.derive();
    }

    /// Ends a pause. The time spent in it is not made up for, and single steps that have not run
    /// yet are forgotten.
    pub const fn resume(&mut self) {
        self.paused = false;
        self.requested = 0;
        self.derive();
    }

    /// Whether the clock is paused. A scale of 0 does not count.
    #[must_use]
    pub const fn is_paused(&self) -> bool {
        self.paused
    }

    /// While paused, runs one step when an update next comes to its steps; otherwise does nothing.
    ///
    /// Calls add up, and a frame runs at most [`max_steps`](Self::max_steps) of them.
    pub const fn step_once(&mut self) {
        if self.paused {
            self.requested = self.requested.saturating_add(1);
        }
    }

    /// Sets how fast game time passes from the next frame on. This changes the number of steps,
    /// never their delta. The scale is kept to nine decimal places, and saturates near 1.8e10.
    ///
    /// # Errors
    /// A negative, infinite or NaN scale is refused and changes nothing.
    pub fn set_scale(&mut self, scale: f64) -> Result<(), ClockError> {
        if !scale.is_finite() || scale < 0.0 {
            return Err(ClockError::Scale(scale));
        }
        self.scale = (scale * UNIT_SCALE as f64 + 0.5) as u64;
        self.derive();
        Ok(())
    }

    /// How fast game time passes: 1 unless set.
    #[must_use]
    pub const fn scale(&self) -> f64 {
        self.scale as f64 / UNIT_SCALE as f64
    }

    /// Sets the steps a second from the next step on. Alpha and the number of steps owed stay.
    ///
    /// # Errors
    /// A rate outside 1 to 1,000,000 is refused and changes nothing.
    pub fn set_rate(&mut self, rate: u32) -> Result<(), ClockError> {
        if check_rate(rate)? != self.rate {
            if let Some(smoother) = &mut self.smoother {
                smoother.change_rate(self.rate, rate);
            }
            self.rate = rate;
            self.delta_carry = 0;
            self.derive();
        }
        Ok(())
    }

    /// Steps a second.
    #[must_use]
    pub const fn rate(&self) -> u32 {
        self.rate
    }

    /// Sets the most steps that one frame may bring. Time past that is dropped and reported.
    ///
    /// # Errors
    /// 0 is refused and changes nothing.
    pub fn set_max_steps(&mut self, max_steps: u32) -> Result<(), ClockError> {
        self.max_steps = Some(NonZeroU32::new(max_steps).ok_or(ClockError::MaxSteps)?);
        self.derive();
        Ok(())
    }

    /// The most steps that one frame may bring. Unless set, it follows the rate: a quarter of a
    /// second's worth, rounded up, and at least 2.
    #[must_use]
    pub const fn max_steps(&self) -> u32 {
        match self.max_steps {
            Some(steps) => steps.get(),
            None if self.rate <= 8 => 2,
            None => self.rate.div_ceil(4),
        }
    }

    /// Turns smoothing of frame times on or off. It is off in a new schedule.
    ///
    /// With vsync, frames are shown at even intervals but measured with noise, so some run no
    /// step and some two. While the average frame is within 5% of 1 to 4 steps, or of a half, a
    /// third or a quarter of one, smoothing counts each frame as exactly that. At other frame
    /// rates it passes time through.
    ///
    /// The smoothed time is never further from real time than one step plus 0.2% of the real time
    /// passed. That allowance is what lets a 59.94 Hz display run one 60 Hz step in every frame.
    pub const fn set_smoothing(&mut self, on: bool) {
        if on != self.smoother.is_some() {
            self.smoother = if on { Some(Smoother::NEW) } else { None };
            self.derive();
        }
    }

    /// Whether frame times are smoothed.
    #[must_use]
    pub const fn is_smoothing(&self) -> bool {
        self.smoother.is_some()
    }

    /// The number of steps so far. Inside a step, that one counts.
    #[inline]
    #[must_use]
    pub const fn steps(&self) -> u64 {
        self.steps
    }

    /// The length of a step, to the nearest nanosecond.
    #[must_use]
    pub const fn step_delta(&self) -> Duration {
        Duration::from_nanos(self.step_nanos())
    }

    #[inline(always)]
    const fn step_nanos(&self) -> u64 {
        ((self.step_length + (1 << 63)) >> 64) as u64
    }

    /// How far game time is into the next step. Whole steps that are held do not count.
    #[inline]
    #[must_use]
    pub const fn alpha(&self) -> Alpha {
        Alpha::new(((self.owed % STEP) as f64 / STEP as f64) as f32, self.steps)
    }
}

/// A clock of 60 steps a second, for calling a system from a test.
impl Default for Clock {
    fn default() -> Self {
        Self::starting(DEFAULT_RATE, 0)
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clock")
            .field("rate", &self.rate)
            .field("max_steps", &self.max_steps())
            .field("scale", &self.scale())
            .field("paused", &self.paused)
            .field("smoothing", &self.is_smoothing())
            .field("steps", &self.steps)
            .field("held_steps", &(self.owed / STEP))
            .field("alpha", &self.alpha().get())
            .field("elapsed", &Duration::from_nanos(self.frame.elapsed))
            .field("real_elapsed", &Duration::from_nanos(self.real.elapsed))
            .finish_non_exhaustive()
    }
}

pub(crate) const fn check_rate(rate: u32) -> Result<u32, ClockError> {
    if matches!(rate, 1..=MAX_RATE) { Ok(rate) } else { Err(ClockError::Rate(rate)) }
}

/// A setting that was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClockError {
    /// This rate is outside 1 to 1,000,000.
    Rate(u32),
    /// This scale is negative, infinite or NaN.
    Scale(f64),
    /// `max_steps` was 0.
    MaxSteps,
}

impl fmt::Display for ClockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rate(rate) => write!(f, "a rate must be from 1 to 1,000,000, not {rate}"),
            Self::Scale(scale) => write!(f, "a scale must be finite and not negative, not {scale}"),
            Self::MaxSteps => f.write_str("`max_steps` must be at least 1"),
        }
    }
}

impl core::error::Error for ClockError {}
