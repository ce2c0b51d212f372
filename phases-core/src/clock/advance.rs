//! What an update asks of the clock: to take in a frame's time, and to hand it out as steps.

use core::time::Duration;

use super::{Clock, Elapsed, STEP, UNIT_SCALE};
use crate::time::{NANOS_PER_SEC, RealTime, Time, nanos, secs};

/// What an update did.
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
    pace: Pace,
}

#[derive(Clone, Copy, Debug)]
enum Pace {
    /// Run the steps that are owed.
    Owed,
    /// The frame began at scale 0: hold them.
    Held,
    /// Run one step, outside the account.
    Tick,
}

impl Frame {
    #[inline(always)]
    const fn new(pace: Pace, dropped: Duration) -> Self {
        Self { report: FrameReport { steps: 0, dropped }, pace }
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
        self.tick_rate = 0;
        let delta = elapsed.subsec_nanos() as u64;
        let owed = self.owed + delta * self.rate as u64;
        if elapsed.as_secs() != 0 || owed >= self.plain_limit {
            let dropped = self.take_in_adjusted(elapsed);
            return Frame::new(if self.scale == 0 { Pace::Held } else { Pace::Owed }, dropped);
        }
        self.owed = owed;
        self.frame.add(delta);
        self.real.add(delta);
        Frame::new(Pace::Owed, Duration::ZERO)
    }

    /// Smooths, scales and cuts a frame's time, in that order. Returns what was cut off.
    #[cold]
    fn take_in_adjusted(&mut self, elapsed: Duration) -> Duration {
        self.real.add(nanos(elapsed));
        if self.paused {
            self.frame.add(0);
            return Duration::ZERO;
        }
        let rate = u64::from(self.rate);
        let mut incoming = elapsed.as_nanos() * u128::from(rate);
        if let Some(smoother) = &mut self.smoother {
            incoming = smoother.smooth(incoming);
        }
        let incoming = self.scaled(incoming);

        let room = u64::from(self.max_steps()).saturating_sub(self.owed / STEP) * STEP;
        let accepted = incoming.min(u128::from(room)) as u64;
        self.owed += accepted;
        let delta = accepted + u64::from(self.delta_carry);
        self.delta_carry = (delta % rate) as u32;
        self.frame.add(delta / rate);

        let dropped = (incoming - u128::from(accepted)) / u128::from(rate);
        let per_sec = u128::from(NANOS_PER_SEC);
        u64::try_from(dropped / per_sec)
            .map_or(Duration::MAX, |secs| Duration::new(secs, (dropped % per_sec) as u32))
    }

    fn scaled(&mut self, time: u128) -> u128 {
        let (scale, unit) = (u128::from(self.scale), u128::from(UNIT_SCALE));
        let low = time % unit * scale + u128::from(self.scale_carry);
        self.scale_carry = (low % unit) as u32;
        (time / unit).saturating_mul(scale).saturating_add(low / unit)
    }

    #[inline(always)]
    pub(super) fn take_in_tick(&mut self) -> Frame {
        // The sums grow as the steps' sum does, so that 60 ticks at 60 Hz are one second.
        let passed = ((self.step_elapsed as u64 as u128 + self.step_length) >> 64) as u64;
        self.frame.add(passed);
        self.real.add(passed);
        self.frame.delta = self.step_nanos();
        self.real.delta = self.frame.delta;
        self.tick_rate = self.rate;
        Frame::new(Pace::Tick, Duration::ZERO)
    }

    /// Begins the frame's next step, if it has one.
    #[inline(always)]
    pub fn next_step(&mut self, frame: &mut Frame) -> Option<Time> {
        match frame.pace {
            Pace::Tick if frame.report.steps == 0 => {}
            Pace::Tick => return None,
            // The bound ends the frame even if each step asks for another.
            _ if self.paused => {
                if self.requested == 0 || frame.report.steps >= self.max_steps() {
                    return None;
                }
                self.requested -= 1;
            }
            Pace::Owed if self.owed >= STEP => self.owed -= STEP,
            Pace::Owed | Pace::Held => return None,
        }
        let steps = self.steps;
        // Neither count can get near its end, and a wrapping sum is the shortest code.
        self.steps = steps.wrapping_add(1);
        frame.report.steps = frame.report.steps.wrapping_add(1);
        self.step_elapsed = self.step_elapsed.saturating_add(self.step_length);
        Some(Time {
            delta: self.step_nanos(),
            delta_secs: 1.0 / self.rate as f64,
            elapsed: self.step_elapsed_nanos(),
            steps,
            in_step: true,
        })
    }

    #[inline(always)]
    pub(crate) const fn step_elapsed_nanos(&self) -> u64 {
        (self.step_elapsed >> 64) as u64
    }

    /// The time that frame and render phases see.
    #[inline]
    #[must_use]
    pub const fn frame_time(&self) -> Time {
        let delta = self.frame.delta;
        Time {
            delta,
            delta_secs: if self.tick_rate == 0 { secs(delta) } else { 1.0 / self.tick_rate as f64 },
            elapsed: self.frame.elapsed,
            steps: self.steps,
            in_step: false,
        }
    }

    #[inline]
    #[must_use]
    pub const fn real_time(&self) -> RealTime {
        RealTime { delta: self.real.delta, elapsed: self.real.elapsed }
    }
}
