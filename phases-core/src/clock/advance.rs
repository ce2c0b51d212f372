//! What an update asks of the clock: to take in a frame's time, and to hand it out as steps.

use core::ops::Range;
use core::time::Duration;

use super::{Clock, Elapsed, STEP, UNIT_SCALE};
use crate::time::{NANOS_PER_SEC, RealTime, Time, nanos, secs, step_length};

/// What an update did.
///
/// ```
/// # use std::time::Duration;
/// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
/// # let mut game_loop = GameLoop::new();
/// # let mut game = ();
/// let report = game_loop.update(&mut game, Duration::from_secs(1));
/// assert_eq!(report.steps, 15);
/// assert_eq!(report.dropped, Duration::from_millis(750));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FrameReport {
    /// The fixed steps that ran.
    pub steps: u32,
    /// Game time, after scaling, that was past `max_steps`. It is never made up for.
    pub dropped: Duration,
}

/// An update in progress.
#[derive(Debug)]
pub struct Frame {
    pub report: FrameReport,
    /// The frame runs exactly one step, whatever else is owed.
    is_tick: bool,
    /// The most steps that it may run. Systems may change the clock, but not this.
    guard: u32,
    /// The sum of game time before it, in nanoseconds.
    start: u64,
}

#[doc(hidden)]
impl Clock {
    /// Begins an update.
    #[inline(always)]
    pub fn advance(&mut self, elapsed: impl Elapsed) -> Frame {
        elapsed.begin(self)
    }

    #[inline(always)]
    pub(super) fn take_in(&mut self, elapsed: Duration) -> Frame {
        let start = self.frames.game().1;
        let owed = self.owed + elapsed.subsec_nanos() as u64 * self.rate as u64;
        let mut dropped = Duration::ZERO;
        if elapsed.as_secs() == 0 && owed < self.plain_limit {
            self.owed = owed;
            self.frames.add_plain(elapsed.subsec_nanos());
        } else {
            dropped = self.take_in_adjusted(elapsed);
        }
        let report = FrameReport { steps: 0, dropped };
        Frame { report, is_tick: false, guard: self.max_steps, start }
    }

    /// Smooths, scales and cuts a frame's time, in that order. Returns what was cut off.
    #[cold]
    fn take_in_adjusted(&mut self, elapsed: Duration) -> Duration {
        self.stopped = self.scale == 0;
        self.derive();
        let excess = u128::from(self.cut_to_guard());
        if self.paused {
            self.frames.add_adjusted(0, nanos(elapsed));
            return self.to_duration(excess);
        }
        let rate = u64::from(self.rate);
        let mut incoming = elapsed.as_nanos() * u128::from(rate);
        if let Some(smoother) = &mut self.smoother {
            incoming = smoother.smooth(incoming);
        }
        (incoming, self.scale_carry) = self.scaled(incoming);

        let accepted = incoming.min(u128::from(self.room())) as u64;
        self.owed += accepted;
        let delta = accepted + u64::from(self.delta_carry);
        self.delta_carry = (delta % rate) as u32;
        self.frames.add_adjusted(delta / rate, nanos(elapsed));
        self.to_duration(excess.saturating_add(incoming - u128::from(accepted)))
    }

    /// The whole steps that are owed past the guard. There are some if it has been lowered.
    #[inline]
    const fn excess(&self) -> u64 {
        (self.owed / STEP).saturating_sub(self.max_steps as u64) * STEP
    }

    /// Drops the excess, and returns it.
    const fn cut_to_guard(&mut self) -> u64 {
        let excess = self.excess();
        self.owed -= excess;
        excess
    }

    /// How much more a frame may come to owe.
    const fn room(&self) -> u64 {
        (self.max_steps as u64).saturating_sub(self.owed / STEP) * STEP
    }

    /// `time` is in the unit of `owed`.
    fn to_duration(&self, time: u128) -> Duration {
        let nanos = time / u128::from(self.rate);
        let per_sec = u128::from(NANOS_PER_SEC);
        u64::try_from(nanos / per_sec)
            .map_or(Duration::MAX, |secs| Duration::new(secs, (nanos % per_sec) as u32))
    }

    /// Returns the scaled time, and the new `scale_carry`.
    fn scaled(&self, time: u128) -> (u128, u32) {
        // Multiplying the whole units and the rest apart keeps the product from overflowing.
        let scale = u128::from(self.scale);
        let unit = u128::from(UNIT_SCALE);
        let low = time % unit * scale + u128::from(self.scale_carry);
        ((time / unit).saturating_mul(scale).saturating_add(low / unit), (low % unit) as u32)
    }

    /// What would be owed if the next frame ended `offset` after its start.
    pub(super) fn owed_at(&self, offset: Duration) -> u64 {
        let mut incoming = offset.as_nanos() * u128::from(self.rate);
        if let Some(smoother) = &self.smoother {
            incoming = smoother.estimate(incoming);
        }
        let (incoming, _) = self.scaled(incoming);
        let room = if self.paused { 0 } else { self.room() };
        self.owed - self.excess() + incoming.min(u128::from(room)) as u64
    }

    #[inline(always)]
    pub(super) fn take_in_tick(&mut self) -> Frame {
        let start = self.frames.game().1;
        // If a system fails before the step begins, the step is still owed.
        self.owed = self.owed.wrapping_add(STEP);
        // The sums grow as the steps' sum does, so that 60 ticks at 60 Hz are one second.
        self.frames.add_tick(self.rate, self.steps.next_gain());
        Frame { report: FrameReport::default(), is_tick: true, guard: 1, start }
    }

    /// Begins the frame's next step, if it has one.
    #[inline(always)]
    pub fn next_step(&mut self, frame: &mut Frame) -> Option<Time> {
        if frame.is_tick {
            if frame.report.steps > 0 {
                return None;
            }
            self.owed = self.owed.wrapping_sub(STEP);
        } else if self.owed >= self.step_limit {
            self.owed -= STEP;
        } else if self.requested > 0 && frame.report.steps < frame.guard {
            self.requested -= 1;
        } else {
            return None;
        }
        let steps = self.steps.count;
        // A wrapping sum is the shortest code.
        self.steps.count = steps.wrapping_add(1);
        frame.report.steps = frame.report.steps.wrapping_add(1);
        Some(Time {
            delta: self.steps.delta(),
            delta_rest: self.steps.length as i64,
            delta_secs: 1.0 / self.rate as f64,
            elapsed: self.step_elapsed_nanos(),
            steps,
            in_step: true,
        })
    }

    /// The same for a schedule whose systems can change the clock, and so what it owes.
    #[inline(always)]
    pub fn next_step_within_guard(&mut self, frame: &mut Frame) -> Option<Time> {
        if frame.report.steps == frame.guard {
            return None;
        }
        // A clock that has been replaced knows nothing of the tick.
        if frame.is_tick && self.owed < STEP {
            self.owed += STEP;
        }
        self.next_step(frame)
    }

    /// The nanoseconds of game time that `frame` covers. It must just have begun.
    #[inline]
    pub(crate) const fn frame_span(&self, frame: &Frame) -> Range<u64> {
        frame.start..self.frames.game().1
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

    /// The time that frame and render phases see.
    #[inline]
    #[must_use]
    pub const fn frame_time(&self) -> Time {
        let (delta, elapsed) = self.frames.game();
        let (delta_rest, delta_secs) = match self.frames.tick_rate() {
            0 => (0, secs(delta)),
            rate if rate == self.rate => (self.steps.length as i64, 1.0 / rate as f64),
            rate => (step_length(rate) as i64, 1.0 / rate as f64),
        };
        Time { delta, delta_rest, delta_secs, elapsed, steps: self.steps.count, in_step: false }
    }

    /// The time that a scene change sees. It depends on the steps alone, and so on no frame rate.
    #[must_use]
    pub const fn instant(&self, is_in_step: bool) -> Time {
        let steps = self.steps.count.saturating_sub(is_in_step as u64);
        Time {
            delta: 0,
            delta_rest: 0,
            delta_secs: 0.0,
            elapsed: self.step_elapsed_nanos(),
            steps,
            in_step: false,
        }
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
