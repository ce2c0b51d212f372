//! The stored form of a [`Timer`].

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Timer;
use crate::save::{Form, VERSION, Wide, load, read, read_wide};
use crate::time::exact;

#[derive(Serialize)]
#[serde(rename = "Timer")]
struct Saved {
    version: u32,
    duration: Wide,
    passed: Wide,
    /// The fractional bits of a nanosecond.
    passed_rest: Wide,
    repeats: bool,
    finished: bool,
}

impl Serialize for Timer {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: VERSION,
            duration: Wide(self.duration),
            passed: Wide((self.passed >> 64) as u64),
            passed_rest: Wide(self.passed as u64),
            repeats: self.repeats,
            finished: self.is_finished,
        };
        saved.serialize(to)
    }
}

struct Loading(Timer);

const FIELDS: &[&str] = &["duration", "passed", "passed_rest", "repeats", "finished"];

impl<'de> Form<'de> for Loading {
    const NAME: &'static str = "Timer";
    const ALL_FIELDS: &'static [&'static str] =
        &["version", "duration", "passed", "passed_rest", "repeats", "finished"];
    const VERSIONS: &'static [(u32, &'static [&'static str])] = &[(2, FIELDS), (3, FIELDS)];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error> {
        let timer = &mut self.0;
        match field {
            "duration" => read_wide(&mut timer.duration, from)?,
            "passed" => timer.passed |= exact(Wide::deserialize(from)?.0),
            "passed_rest" => timer.passed |= u128::from(Wide::deserialize(from)?.0),
            "repeats" => read(&mut timer.repeats, from)?,
            _ => read(&mut timer.is_finished, from)?,
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Timer {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut form = Loading(Self::default());
        let version = load(&mut form, from)?;
        let timer = form.0;
        let end = exact(timer.duration);
        let is_possible = if timer.is_finished && !timer.repeats {
            timer.passed == end
        } else {
            // Only since version 3 can a timer have been shortened.
            version >= 3 || timer.passed < end.max(1)
        };
        if is_possible {
            return Ok(timer);
        }
        Err(Error::custom("the saved timer's `passed` does not fit its `duration` and `finished`"))
    }
}
