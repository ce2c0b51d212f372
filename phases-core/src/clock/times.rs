//! What the clock tells the phases about the time.

use core::ops::Range;

use super::{Clock, Frame, STEP};
use crate::interpolated::{Motion, PARTS};
use crate::time::{RealTime, Time, exact, secs, step_length};

#[doc(hidden)]
impl Clock {
    /// The nanoseconds of game time that `frame` covers. It must just have begun.
    #[inline]
    pub(crate) const fn frame_span(&self, frame: &Frame) -> Range<u64> {
        frame.start..self.frame_sum()
    }

    /// The same for the step that has just begun.
    #[inline]
    pub(crate) const fn step_span(&self) -> Range<u64> {
        let start = self.steps.elapsed().saturating_sub(self.steps.length);
        (start >> 64) as u64..self.step_elapsed_nanos()
    }

    #[inline(always)]
    pub(crate) const fn step_elapsed_nanos(&self) -> u64 {
        (self.steps.elapsed() >> 64) as u64
    }

    /// The sum of the frames' game time, in nanoseconds.
    #[inline]
    pub(crate) const fn frame_sum(&self) -> u64 {
        self.frames.game().1
    }

    #[inline]
    pub(crate) const fn frame_lead(&self) -> u64 {
        self.lead
    }

    /// Makes the frames' `elapsed` cover all the steps that have run or are owed.
    pub(super) const fn keep_frames_ahead(&mut self) {
        let covered = self.step_elapsed_nanos().saturating_add(self.owed / self.rate as u64);
        let needed = covered.saturating_sub(self.frame_sum());
        if self.lead < needed {
            self.lead = needed;
        }
    }

    #[inline]
    pub(crate) const fn has_run(&self) -> bool {
        self.frames.has_any()
    }

    /// How many more steps it takes for their sum to reach `nanos`. It is at least one.
    #[inline]
    pub(crate) fn steps_until(&self, nanos: u64) -> u32 {
        let left = exact(nanos).saturating_sub(self.steps.elapsed());
        left.div_ceil(self.steps.length.max(1)).clamp(1, u32::MAX.into()) as u32
    }

    /// How much the last `count` steps have added to the sum of steps.
    #[cfg(feature = "serde")]
    pub(crate) fn nanos_of_last_steps(&self, count: u64) -> u64 {
        let before =
            self.steps.elapsed().saturating_sub(self.steps.length.saturating_mul(count.into()));
        self.step_elapsed_nanos() - (before >> 64) as u64
    }

    /// The motion of `length` nanoseconds that begins when the sum of frames is `start`.
    #[inline]
    pub(crate) fn motion_from(&self, start: u64, length: u64) -> Motion {
        let (step, parts) = (u128::from(STEP), u128::from(PARTS));
        let as_owed = |nanos: u64| u128::from(nanos) * u128::from(self.rate);
        let now = u128::from(self.steps.count) * step + u128::from(self.owed);
        let start = now.saturating_sub(as_owed(self.frame_sum().saturating_sub(start)));
        Motion::from_parts(start * parts / step, as_owed(length) * parts / step, self.round)
    }

    /// The time that frame and render phases see.
    #[inline]
    #[must_use]
    pub const fn frame_time(&self) -> Time {
        let (delta, sum) = self.frames.game();
        let (with_lead, of_steps) = (sum.saturating_add(self.lead), self.step_elapsed_nanos());
        // The two sums are rounded on their own, and the lead learns of single steps only at `resume`.
        let elapsed = if with_lead < of_steps { of_steps } else { with_lead };
        let (delta_rest, delta_secs) = match self.frames.tick_rate() {
            0 => (0, secs(delta)),
            rate if rate == self.rate => (self.steps.length as i64, 1.0 / rate as f64),
            rate => (step_length(rate) as i64, 1.0 / rate as f64),
        };
        Time { delta, delta_rest, delta_secs, elapsed, steps: self.steps.count, ..Time::ZERO }
    }

    /// The time that a scene change sees. It depends on the steps alone, and so on no frame rate.
    #[must_use]
    pub const fn instant(&self, is_in_step: bool) -> Time {
        let steps = self.steps.count.saturating_sub(is_in_step as u64);
        Time { elapsed: self.step_elapsed_nanos(), steps, ..Time::ZERO }
    }

    /// What a step's reader sees in its last run, at the `instant` of a scene change.
    #[must_use]
    pub const fn last_step_time(&self, instant: Time) -> Time {
        let is_in_step = instant.steps != self.steps.count;
        let motion =
            if is_in_step { Motion::of_step(instant.steps, self.round) } else { Motion::NONE };
        Time { motion, ..instant.with_delta(self.steps.length, 1.0 / self.rate as f64) }
    }

    #[must_use]
    pub const fn real_instant(&self) -> RealTime {
        RealTime { delta: 0, ..self.real_time() }
    }

    #[inline]
    #[must_use]
    pub const fn real_time(&self) -> RealTime {
        let (delta, elapsed) = self.frames.real();
        RealTime { delta, elapsed }
    }
}
