//! The numbers of steps, which tie input and other machines to the simulation.

use super::sums::Steps;
use super::{Clock, Elapsed, STEP};
use crate::time::step_length;

impl Clock {
    /// The number of steps so far. Inside a step, that one counts.
    #[inline]
    #[must_use]
    pub const fn steps(&self) -> u64 {
        self.steps.count
    }

    /// How often [`set_steps`](Self::set_steps) has put the numbers back.
    #[inline]
    pub(crate) const fn round(&self) -> u16 {
        self.round
    }

    /// The number of the step that will cover the moment `offset` of real time into the coming frame.
    /// That step sees the same number as [`Time::steps`](crate::Time::steps).
    ///
    /// Call it between frames, to stamp input. It allows for the scale and the leftover time, and
    /// never names a step that has run. Moments in a pause, or in time that the guard will drop,
    /// belong to the step that covers the end of that gap. With smoothing, the answer may be a step
    /// early, and later moments still never get earlier steps.
    ///
    /// ```
    /// # use phases::Clock;
    /// # use std::time::Duration;
    /// let clock = Clock::default(); // 60 steps a second
    /// assert_eq!(clock.step_at(Duration::from_millis(40)), 2);
    /// ```
    #[must_use]
    pub fn step_at(&self, offset: impl Elapsed) -> u64 {
        self.steps.count.saturating_add(self.owed_at(offset.to_duration()) / STEP)
    }

    /// Makes the next step number `steps`, as a client does to stay with its server.
    ///
    /// Game time moves to where that many steps at the present rate lead, and `every` phases do not
    /// make up for the time in between. Game time starts
    /// again from zero for each 292 years that it would be past.
    ///
    /// ```
    /// # use phases::Clock;
    /// let mut clock = Clock::default();
    /// clock.set_steps(9000);
    /// assert_eq!(clock.step_at(0.0), 9000);
    /// ```
    pub const fn set_steps(&mut self, steps: u64) {
        // Half of the range is left free, so that time goes on from any step.
        let elapsed = step_length(self.rate).wrapping_mul(steps as u128) & (u128::MAX >> 1);
        let frames_ahead = self.frame_time().elapsed - self.step_elapsed_nanos();
        if steps < self.steps.count {
            self.round = self.round.wrapping_add(1);
        }
        self.lead = 0;
        self.steps = Steps::new(steps, elapsed, self.rate);
        self.frames.set_game_sum(self.step_elapsed_nanos().saturating_add(frames_ahead));
    }
}
