//! What an update asks of the clock: to take in a frame's time, and to hand it out as steps.

use core::time::Duration;

use super::sums::Steps;
use super::{Clock, Elapsed, STEP, UNIT_SCALE};
use crate::time::{Exact, NANOS_PER_SEC, Time, nanos};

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
    /// Game time, after scaling, that was past `max_steps` or that [`Clock::skip_lag`] dropped. It is
    /// never made up for.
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
    pub(super) start: u64,
}

/// The steps of one update, for a loop that takes each element through all of them.
#[derive(Clone, Copy)]
struct StepTimes {
    /// As before the next of them.
    steps: Steps,
    count: u32,
    rate: u32,
    round: u16,
}

impl Iterator for StepTimes {
    type Item = Time;

    #[inline(always)]
    fn next(&mut self) -> Option<Time> {
        self.count = self.count.checked_sub(1)?;
        Some(self.steps.take_one(self.rate, self.round))
    }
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
        let excess = self.cut_to_guard();
        let mut incoming = 0;
        if !self.paused {
            incoming = elapsed.as_nanos() * u128::from(self.rate);
            if let Some(smoother) = &mut self.smoother {
                incoming = smoother.smooth(incoming);
            }
            (incoming, self.scale_carry) = self.scaled(incoming, 0);
        }
        let dropped = self.accept(incoming, self.room(), nanos(elapsed));
        self.to_duration(dropped.saturating_add(excess.into()))
    }

    /// Begins an update for a system's time. The schedule of that system has smoothed and cut it.
    pub(super) fn take_in_exactly(&mut self, length: Exact, real: u64) -> Frame {
        let start = self.frame_sum();
        let mut incoming = 0;
        if !self.paused {
            let rate = u128::from(self.rate);
            let of_fraction = u128::from(length as u64) * rate;
            let whole = (length >> 64) * rate + (of_fraction >> 64);
            (incoming, self.scale_carry) = self.scaled(whole, of_fraction as u64);
        }
        let room = (u64::from(u32::MAX) * STEP).saturating_sub(self.owed);
        let dropped = self.accept(incoming, room, real);
        let report = FrameReport { steps: 0, dropped: self.to_duration(dropped) };
        // Only a system can bring a step that is not owed yet, and the usual guard bounds those.
        let guard = ((self.owed / STEP) as u32).max(self.max_steps);
        Frame { report, is_tick: false, guard, start }
    }

    /// Comes to owe as much of `incoming` as there is `room` for. Returns what is dropped.
    fn accept(&mut self, incoming: u128, room: u64, real: u64) -> u128 {
        let rate = u64::from(self.rate);
        let accepted = incoming.min(self.limited(room).into()) as u64;
        self.owed += accepted;
        let delta = accepted + u64::from(self.delta_carry);
        self.delta_carry = (delta % rate) as u32;
        self.frames.add_adjusted(delta / rate, real);

        self.stopped = self.scale == 0;
        self.short_frames = self.short_frames.saturating_sub(1);
        self.derive();
        let skipped = u128::from(core::mem::take(&mut self.unreported)) * u128::from(rate);
        (incoming - u128::from(accepted)).saturating_add(skipped)
    }

    /// `room`, or less after `skip_lag`.
    fn limited(&self, room: u64) -> u64 {
        if self.short_frames > 0 { room.min(STEP) } else { room }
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

    /// Returns the scaled time, and the new `scale_carry`. `fraction` has 64 more bits of the time.
    fn scaled(&self, time: u128, fraction: u64) -> (u128, u32) {
        // Multiplying the whole units and the rest apart keeps the product from overflowing.
        let scale = u128::from(self.scale);
        let unit = u128::from(UNIT_SCALE);
        let of_fraction = (u128::from(fraction) * scale).div_ceil(1 << 64);
        let low = time % unit * scale + of_fraction + u128::from(self.scale_carry);
        ((time / unit).saturating_mul(scale).saturating_add(low / unit), (low % unit) as u32)
    }

    /// What would be owed if the next frame ended `offset` after its start.
    pub(super) fn owed_at(&self, offset: Duration) -> u64 {
        let mut incoming = offset.as_nanos() * u128::from(self.rate);
        if let Some(smoother) = &self.smoother {
            incoming = smoother.estimate(incoming);
        }
        let (incoming, _) = self.scaled(incoming, 0);
        let room = if self.paused { 0 } else { self.limited(self.room()) };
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
        // A wrapping sum is the shortest code.
        frame.report.steps = frame.report.steps.wrapping_add(1);
        Some(self.steps.take_one(self.rate, self.round))
    }

    /// The times of the steps that `frame` has run. No system may have changed the clock in them.
    #[inline(always)]
    pub const fn steps_of(&self, frame: &Frame) -> impl Iterator<Item = Time> + Copy + use<> {
        let (mut steps, count) = (self.steps, frame.report.steps);
        steps.count = steps.count.wrapping_sub(count as u64);
        StepTimes { steps, count, rate: self.rate, round: self.round }
    }

    /// As `next_step`, for a schedule whose systems can change the clock, and so what it owes.
    #[inline(always)]
    pub fn next_step_within_guard(&mut self, frame: &mut Frame) -> Option<Time> {
        if frame.report.steps == frame.guard {
            return None;
        }
        // A tick has its step even if the clock has been replaced, or told to skip its lag.
        if frame.is_tick && self.owed < STEP {
            self.owed += STEP;
            self.unreported = self.unreported.saturating_sub(STEP / self.rate as u64);
        }
        self.next_step(frame)
    }

    /// Whether the update is outside any pause, or has a step in spite of one.
    #[inline]
    #[must_use]
    pub const fn is_running(&self, frame: &Frame) -> bool {
        !self.paused || frame.is_tick || frame.report.steps > 0 || self.requested > 0
    }

    /// `Startup` runs before the frame's time is taken in, but the time that it takes is the next
    /// frame's. So its `skip_lag` holds for both.
    pub const fn end_startup(&mut self) {
        if self.short_frames > 0 {
            self.short_frames = 2;
        }
    }
}
