//! When `every` phases run.
//!
//! A phase runs each time that the clock passes a whole number of its periods. The schedule counts
//! those moments as each frame or step begins, and remembers only how many runs it owes. So it does
//! not matter what is done to the clock in between.

use core::ops::Range;
use core::time::Duration;

use crate::Clock;
use crate::time::{Time, exact, nanos, secs};

/// What follows `every`: a `Duration`, or a `u32` of steps.
#[doc(hidden)]
pub trait Period: Copy {
    /// In its own unit, which is nanoseconds or steps. So are the results of the next two.
    fn length(self) -> u64;

    /// The step that has just begun.
    fn step_span(clock: &Clock) -> Range<u64>;

    /// The most that one frame may bring.
    fn guard(clock: &Clock) -> u64;

    /// What a run sees at `now`. `beat` no longer owes it.
    fn time_of_run(self, clock: &Clock, now: Time, beat: Beat) -> Time;
}

impl Period for Duration {
    #[inline]
    fn length(self) -> u64 {
        nanos(self)
    }

    #[inline]
    fn step_span(clock: &Clock) -> Range<u64> {
        clock.step_span()
    }

    fn guard(clock: &Clock) -> u64 {
        nanos(Self::from_secs(clock.max_steps().into()) / clock.rate())
    }

    #[inline]
    fn time_of_run(self, clock: &Clock, now: Time, beat: Beat) -> Time {
        let (length, is_in_step) = (self.length(), now.motion.exists());
        // A frame's periods are counted without the clock's lead.
        let lead = if is_in_step { 0 } else { clock.frame_lead() };
        let runs = beat.runs_until(now.elapsed.saturating_sub(lead), length);
        let due = (runs.saturating_sub(beat.owed) * length).saturating_sub(beat.lead);
        let motion = if is_in_step {
            now.motion.lasting(clock.steps_until(due.saturating_add(length)))
        } else {
            clock.motion_from(due, length)
        };
        let elapsed = due.saturating_add(lead);
        Time { elapsed, motion, ..now.with_delta(exact(length), secs(length)) }
    }
}

impl Period for u32 {
    #[inline]
    fn length(self) -> u64 {
        self.into()
    }

    #[inline]
    fn step_span(clock: &Clock) -> Range<u64> {
        clock.steps().saturating_sub(1)..clock.steps()
    }

    fn guard(clock: &Clock) -> u64 {
        clock.max_steps().into()
    }

    #[inline]
    fn time_of_run(self, _: &Clock, now: Time, _: Beat) -> Time {
        let length = now.exact_delta().saturating_mul(self.into());
        let motion = now.motion.lasting(self);
        Time { motion, ..now.with_delta(length, now.delta_secs * f64::from(self)) }
    }
}

/// What a schedule remembers of one `every` phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Beat {
    /// The runs that are due. Between updates there are none, unless a system failed.
    pub(crate) owed: u64,
    /// How far the phase is ahead of the clock. It is 0 unless a save from another version of the game
    /// had no such phase, or another period for it.
    lead: u64,
}

impl Beat {
    pub(crate) const NEW: Self = Self { owed: 0, lead: 0 };

    #[inline]
    fn runs_until(self, now: u64, length: u64) -> u64 {
        now.saturating_add(self.lead) / length
    }

    /// How far it is into its period.
    #[cfg(feature = "serde")]
    pub(crate) fn progress(self, now: u64, length: u64) -> u64 {
        ((u128::from(now) + u128::from(self.lead)) % u128::from(length)) as u64
    }

    /// A beat with that progress. If the period has become shorter than that, the phase runs at its
    /// next chance, and goes on from there.
    #[cfg(feature = "serde")]
    pub(crate) fn resumed(owed: u64, progress: u64, now: u64, length: u64) -> Self {
        let behind = Self { owed: 0, lead: length - now % length };
        Self { owed, lead: behind.progress(progress.min(length - 1), length) }
    }

    /// Adds the runs that fall in `span`. Those left from earlier count against the guard.
    #[inline]
    pub(crate) fn count<P: Period>(&mut self, span: Range<u64>, period: P, clock: &Clock) {
        let length = period.length();
        let new =
            self.runs_until(span.end, length).saturating_sub(self.runs_until(span.start, length));
        if self.owed > 0 {
            let room = P::guard(clock).div_ceil(length).saturating_sub(new);
            self.owed = self.owed.min(room);
        }
        self.owed += new;
    }

    /// Begins the next run, if one is due.
    #[inline]
    pub(crate) fn next_run(
        &mut self,
        clock: &Clock,
        now: Time,
        period: impl Period,
    ) -> Option<Time> {
        self.owed = self.owed.checked_sub(1)?;
        Some(period.time_of_run(clock, now, *self))
    }
}
