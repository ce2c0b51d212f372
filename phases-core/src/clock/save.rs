//! Storing a clock, and refusing one that cannot have been stored.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::content::Content;
use super::sums::{Frames, Steps, Tally};
use super::{Clock, MAX_RATE, STEP, Smoother, UNIT_SCALE, check_rate};
use crate::time::NANOS_PER_SEC;

impl Serialize for Clock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.content().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Clock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Content::deserialize(deserializer)?;
        let rate = check_rate(saved.rate).map_err(Error::custom)?;
        if let Some(field) = saved.inconsistency() {
            return Err(Error::custom(format_args!("the saved clock's `{field}` is impossible")));
        }
        let (whole, fraction) = saved.step_elapsed;
        let mut clock = Self {
            steps: Steps::new(saved.steps, u128::from(whole) << 64 | u128::from(fraction), rate),
            frames: Frames::new(saved.frame, saved.real, saved.tick_rate),
            owed: saved.owed,
            scale: saved.scale,
            scale_carry: saved.scale_carry,
            delta_carry: saved.delta_carry,
            requested: saved.requested,
            paused: saved.paused,
            smoother: saved.smoother(),
            ..Self::starting(rate, saved.max_steps)
        };
        clock.derive();
        Ok(clock)
    }
}

impl Content {
    fn smoother(&self) -> Option<Smoother> {
        let (on, average, drift) = self.smoothing;
        on.then_some(Smoother { average, drift })
    }

    /// A field whose value no run of the clock leads to.
    fn inconsistency(&self) -> Option<&'static str> {
        let steps = u128::from(self.steps);
        let shortest = u128::from(NANOS_PER_SEC / u64::from(MAX_RATE));
        let step_sums = steps * shortest..=steps * u128::from(NANOS_PER_SEC);
        // A tick's delta is rounded to the nearest nanosecond, and its sum down.
        let is_sum = |(delta, elapsed): Tally| delta.saturating_sub(1) <= elapsed;
        [
            ("step_elapsed", step_sums.contains(&u128::from(self.step_elapsed.0))),
            ("owed", self.owed / STEP <= u64::from(u32::MAX)),
            ("requested", self.paused || self.requested == 0),
            ("frame", is_sum(self.frame)),
            ("real", is_sum(self.real)),
            ("tick_rate", self.tick_rate <= MAX_RATE),
            ("scale_carry", u64::from(self.scale_carry) < UNIT_SCALE),
            ("delta_carry", self.delta_carry < self.rate),
            ("smoothing", self.smoother().is_none_or(Smoother::is_consistent)),
        ]
        .into_iter()
        .find_map(|(field, holds)| (!holds).then_some(field))
    }
}
