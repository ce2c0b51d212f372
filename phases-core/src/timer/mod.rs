//! Cooldowns, delays and waves.

#[cfg(feature = "serde")]
mod save;

use core::fmt;
use core::time::Duration;

use crate::time::{Exact, Time, exact, nanos};

/// Counts game time, and fires when its duration has passed. Keep it in the state.
///
/// A timer adds up the true length of each step, so one second is 144 steps at 144 Hz. Counting down by
/// [`Time::delta`] can take one more, since that is rounded. Time passes for a timer only while it is
/// ticked.
///
/// ```
/// # use phases::{Time, Timer};
/// # use std::time::Duration;
/// let mut waves = Timer::repeating(Duration::from_secs(10));
/// assert_eq!(waves.tick(Time::for_frame(Duration::from_secs(25))), 2);
/// assert_eq!(waves.remaining(), Duration::from_secs(5));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Timer {
    /// In nanoseconds.
    duration: u64,
    /// Less than the duration, unless it is finished and does not repeat, or has just been shortened.
    passed: Exact,
    repeats: bool,
    is_finished: bool,
}

impl Timer {
    /// A timer that fires once. With a duration of zero, it does so on its first tick.
    ///
    /// A duration is cut to 584 years.
    #[must_use]
    pub const fn once(duration: Duration) -> Self {
        Self { duration: nanos(duration), passed: 0, repeats: false, is_finished: false }
    }

    /// A timer that fires each time that `duration` has passed, and keeps what is left over. With a
    /// duration of zero, it fires once in each tick.
    #[must_use]
    pub const fn repeating(duration: Duration) -> Self {
        Self { repeats: true, ..Self::once(duration) }
    }

    /// Lets the running phase's delta pass, and returns how often the timer fired in it.
    #[inline]
    pub const fn tick(&mut self, time: Time) -> u32 {
        self.pass(time.exact_delta())
    }

    /// As [`tick`](Self::tick), for any length of time, such as the delta of a `RealTime`.
    #[inline]
    pub const fn tick_by(&mut self, delta: Duration) -> u32 {
        self.pass(exact(nanos(delta)))
    }

    #[inline]
    const fn pass(&mut self, delta: Exact) -> u32 {
        let duration = exact(self.duration);
        let passed = self.passed.saturating_add(delta);
        let was_finished = self.is_finished;
        self.is_finished = passed >= duration;
        if !self.is_finished {
            self.passed = passed;
            return 0;
        }
        if !self.repeats || duration == 0 {
            self.passed = duration;
            return (self.repeats || !was_finished) as u32;
        }
        // The sum could saturate, so the two are divided on their own.
        let (ours, theirs) = (self.passed % duration, delta % duration);
        let is_carried = theirs >= duration - ours;
        let count = self.passed / duration + delta / duration + is_carried as u128;
        self.passed = if is_carried { theirs - (duration - ours) } else { ours + theirs };
        if count < u32::MAX as u128 { count as u32 } else { u32::MAX }
    }

    /// Whether it has fired. For a repeating timer, whether it fired in its latest tick, however long
    /// ago that was. To act once for each firing, use what [`tick`](Self::tick) returns.
    #[inline]
    #[must_use]
    pub const fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// How much of the duration has passed, from 0 to 1. It is 1 only when no time is left.
    #[must_use]
    pub const fn fraction(&self) -> f32 {
        let duration = exact(self.duration);
        if self.passed >= duration {
            return 1.0;
        }
        ((self.passed as f64 / duration as f64) as f32).min(1.0_f32.next_down())
    }

    /// The time until it next fires, rounded up to a nanosecond.
    #[must_use]
    pub const fn remaining(&self) -> Duration {
        Duration::from_nanos(self.duration.saturating_sub((self.passed >> 64) as u64))
    }

    /// The time that it has counted towards its duration, rounded down to a nanosecond.
    #[must_use]
    pub const fn passed(&self) -> Duration {
        Duration::from_nanos((self.passed >> 64) as u64)
    }

    /// Changes the duration, and keeps the exact time that it has counted. If that is the new duration
    /// or more, it fires in its next tick. One that fires once and has done so stays finished.
    ///
    /// ```
    /// # use phases::Timer;
    /// # use std::time::Duration;
    /// let mut wave = Timer::repeating(Duration::from_secs(45));
    /// wave.tick_by(Duration::from_secs(10));
    /// wave.set_duration(Duration::from_secs(35));
    /// assert_eq!((wave.passed().as_secs(), wave.remaining().as_secs()), (10, 25));
    /// ```
    pub const fn set_duration(&mut self, duration: Duration) {
        self.duration = nanos(duration);
        if self.is_finished && !self.repeats {
            self.passed = exact(self.duration);
        }
    }

    /// How long it takes to fire.
    #[must_use]
    pub const fn duration(&self) -> Duration {
        Duration::from_nanos(self.duration)
    }

    /// Starts it again from the beginning.
    pub const fn reset(&mut self) {
        self.passed = 0;
        self.is_finished = false;
    }

    /// The same timer, as if it had just fired. That is a cooldown which is ready at the start.
    ///
    /// ```
    /// # use phases::Timer;
    /// # use std::time::Duration;
    /// let reload = Timer::once(Duration::from_secs(1)).finished();
    /// assert!(reload.is_finished());
    /// ```
    #[must_use]
    pub const fn finished(self) -> Self {
        let passed = if self.repeats { 0 } else { exact(self.duration) };
        Self { passed, is_finished: true, ..self }
    }
}

/// A timer that is finished, and has a duration of zero.
impl Default for Timer {
    fn default() -> Self {
        Self::once(Duration::ZERO).finished()
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timer")
            .field("duration", &self.duration())
            .field("remaining", &self.remaining())
            .field("repeats", &self.repeats)
            .field("is_finished", &self.is_finished)
            .finish()
    }
}
