//! The clock's running totals. They are laid out so that the usual frame and step write as little
//! as they can, and whoever asks for a total pays for adding it up.

use crate::interpolated::Motion;
use crate::time::{Exact, NANOS_PER_SEC, Time, nearest, step_length};

/// The steps so far.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub(super) count: u64,
    pub(super) length: Exact,
    /// The count when the length was set.
    since: u64,
    /// The time of the steps before that.
    earlier: Exact,
}

impl Steps {
    pub(super) const fn new(count: u64, elapsed: Exact, rate: u32) -> Self {
        Self { count, length: step_length(rate), since: count, earlier: elapsed }
    }

    #[inline(always)]
    pub(super) const fn elapsed(&self) -> Exact {
        let count = self.count.wrapping_sub(self.since) as u128;
        self.earlier.saturating_add(count.saturating_mul(self.length))
    }

    /// A step, to the nearest nanosecond.
    #[inline(always)]
    pub(super) const fn delta(&self) -> u64 {
        nearest(self.length)
    }

    /// Counts one more step, and returns its time.
    #[inline(always)]
    pub(super) const fn take_one(&mut self, rate: u32, round: u16) -> Time {
        let steps = self.count;
        self.count = steps.wrapping_add(1);
        Time {
            delta: self.delta(),
            delta_rest: self.length as i64,
            delta_secs: 1.0 / rate as f64,
            elapsed: (self.elapsed() >> 64) as u64,
            steps,
            motion: Motion::of_step(steps, round),
            substep: None,
        }
    }

    /// The whole nanoseconds that the next step will add to the sum.
    #[inline(always)]
    pub(super) const fn next_gain(&self) -> u64 {
        let count = self.count.wrapping_sub(self.since);
        let fraction = (self.earlier as u64).wrapping_add(count.wrapping_mul(self.length as u64));
        ((fraction as u128 + self.length) >> 64) as u64
    }
}

/// The last frame and the sum of all frames, in nanoseconds.
pub(super) type Tally = (u64, u64);

/// The frames so far, in game time and in real time.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    last: Last,
    /// The frames that count the same in both. Each is at most a second, so this cannot wrap
    /// within 584 years of play.
    common: u64,
    /// The other frames.
    game: Tally,
    real: Tally,
}

/// Small enough for one store.
#[derive(Clone, Copy)]
enum Last {
    Plain { nanos: u32 },
    Tick { rate: u32 },
    Adjusted,
}

impl Frames {
    pub(super) const NONE: Self = Self::new((0, 0), (0, 0), 0);

    /// `tick_rate` is the rate of the last frame if that was a tick, and otherwise 0.
    pub(super) const fn new(game: Tally, real: Tally, tick_rate: u32) -> Self {
        let last = if tick_rate == 0 { Last::Adjusted } else { Last::Tick { rate: tick_rate } };
        Self { last, common: 0, game, real }
    }

    #[inline(always)]
    pub(super) const fn add_plain(&mut self, nanos: u32) {
        self.last = Last::Plain { nanos };
        self.common = self.common.wrapping_add(nanos as u64);
    }

    #[inline(always)]
    pub(super) const fn add_tick(&mut self, rate: u32, gain: u64) {
        self.last = Last::Tick { rate };
        self.common = self.common.wrapping_add(gain);
    }

    pub(super) const fn add_adjusted(&mut self, game: u64, real: u64) {
        self.last = Last::Adjusted;
        self.game = (game, self.game.1.saturating_add(game));
        self.real = (real, self.real.1.saturating_add(real));
    }

    #[inline]
    pub(super) const fn has_any(&self) -> bool {
        !matches!(self.last, Last::Adjusted) || self.real().1 > 0
    }

    /// Changes the sum of game time, and nothing else.
    pub(super) const fn set_game_sum(&mut self, sum: u64) {
        self.real.1 = self.real().1;
        self.game.1 = sum;
        self.common = 0;
    }

    #[inline]
    pub(super) const fn game(&self) -> Tally {
        self.with_common(self.game)
    }

    #[inline]
    pub(super) const fn real(&self) -> Tally {
        self.with_common(self.real)
    }

    #[inline]
    const fn with_common(&self, (adjusted, sum): Tally) -> Tally {
        let delta = match self.last {
            Last::Plain { nanos } => nanos as u64,
            Last::Tick { rate } => match (NANOS_PER_SEC as u32 + rate / 2).checked_div(rate) {
                Some(step) => step as u64,
                None => 0,
            },
            Last::Adjusted => adjusted,
        };
        (delta, sum.saturating_add(self.common))
    }

    #[inline]
    pub(super) const fn tick_rate(&self) -> u32 {
        if let Last::Tick { rate } = self.last { rate } else { 0 }
    }
}
