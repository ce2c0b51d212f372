//! The clock's stored form.

use core::num::NonZeroU32;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Clock, MAX_RATE, STEP, Smoother, Tally, UNIT_SCALE, check_rate};
use crate::save::Version;
use crate::time::NANOS_PER_SEC;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Clock", deny_unknown_fields)]
struct Saved {
    version: Version,
    rate: u32,
    /// 0 when it follows the rate.
    max_steps: u32,
    scale: u64,
    paused: bool,
    steps: u64,
    /// Two halves, as many formats have no 128-bit numbers.
    step_elapsed: (u64, u64),
    owed: u64,
    requested: u32,
    frame: (u64, u64),
    real: (u64, u64),
    tick_rate: u32,
    scale_carry: u32,
    delta_carry: u32,
    /// Whether it is on, its average and its drift. An `Option` would load with the key missing.
    smoothing: (bool, i64, i64),
}

impl Serialize for Clock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            version: Version,
            rate: self.rate,
            max_steps: self.max_steps.map_or(0, NonZeroU32::get),
            scale: self.scale,
            paused: self.paused,
            steps: self.steps,
            step_elapsed: (self.step_elapsed_nanos(), self.step_elapsed as u64),
            owed: self.owed,
            requested: self.requested,
            frame: (self.frame.delta, self.frame.elapsed),
            real: (self.real.delta, self.real.elapsed),
            tick_rate: self.tick_rate,
            scale_carry: self.scale_carry,
            delta_carry: self.delta_carry,
            smoothing: self.smoother.map_or((false, 0, 0), |s| (true, s.average, s.drift)),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Clock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let tally = |(delta, elapsed): (u64, u64)| Tally { delta, elapsed };
        let (smoothing, average, drift) = saved.smoothing;
        let mut clock = Self {
            step_elapsed: u128::from(saved.step_elapsed.0) << 64 | u128::from(saved.step_elapsed.1),
            steps: saved.steps,
            owed: saved.owed,
            frame: tally(saved.frame),
            real: tally(saved.real),
            scale: saved.scale,
            scale_carry: saved.scale_carry,
            delta_carry: saved.delta_carry,
            requested: saved.requested,
            tick_rate: saved.tick_rate,
            paused: saved.paused,
            smoother: smoothing.then_some(Smoother { average, drift }),
            ..Self::starting(check_rate(saved.rate).map_err(Error::custom)?, saved.max_steps)
        };
        clock.derive();
        match clock.inconsistency() {
            Some(field) => {
                Err(Error::custom(format_args!("the saved clock's `{field}` is impossible")))
            }
            None => Ok(clock),
        }
    }
}

impl Clock {
    /// A field whose value no run of the clock leads to.
    fn inconsistency(&self) -> Option<&'static str> {
        let steps = u128::from(self.steps);
        let shortest = u128::from(NANOS_PER_SEC / u64::from(MAX_RATE));
        let step_sums = steps * shortest..=steps * u128::from(NANOS_PER_SEC);
        // A tick's delta is rounded to the nearest nanosecond, and its sum down.
        let is_sum = |tally: Tally| tally.delta.saturating_sub(1) <= tally.elapsed;
        [
            ("step_elapsed", step_sums.contains(&u128::from(self.step_elapsed_nanos()))),
            ("owed", self.owed / STEP <= u64::from(u32::MAX)),
            ("requested", self.paused || self.requested == 0),
            ("frame", is_sum(self.frame)),
            ("real", is_sum(self.real)),
            ("tick_rate", self.tick_rate <= MAX_RATE),
            ("scale_carry", u64::from(self.scale_carry) < UNIT_SCALE),
            ("delta_carry", self.delta_carry < self.rate),
            ("smoothing", self.smoother.is_none_or(Smoother::is_consistent)),
        ]
        .into_iter()
        .find_map(|(field, holds)| (!holds).then_some(field))
    }
}
