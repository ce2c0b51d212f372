//! The stored form of an [`Interpolated`].

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Interpolated, Motion, PARTS};
use crate::save::{Form, VERSION, load, read};

#[derive(Serialize)]
#[serde(rename = "Interpolated")]
struct Saved<'a, T> {
    version: u32,
    previous: &'a T,
    current: &'a T,
    step: u64,
    /// The round, the offset and the length of its [`Motion`].
    motion: (u16, u16, u32),
}

impl<T: Serialize> Serialize for Interpolated<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self { previous, current, motion: Motion { step, offset, round, length } } = self;
        let motion = (*round, *offset, *length);
        Saved { version: VERSION, previous, current, step: *step, motion }.serialize(to)
    }
}

struct Loading<T>(Interpolated<Option<T>>);

const FIELDS: &[&str] = &["previous", "current", "step"];

impl<'de, T: Deserialize<'de>> Form<'de> for Loading<T> {
    const NAME: &'static str = "Interpolated";
    const ALL_FIELDS: &'static [&'static str] =
        &["version", "previous", "current", "step", "motion"];
    const VERSIONS: &'static [(u32, &'static [&'static str])] =
        &[(1, FIELDS), (2, FIELDS), (3, &["previous", "current", "step", "motion"])];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error> {
        match field {
            "previous" => self.0.previous = Some(T::deserialize(from)?),
            "current" => self.0.current = Some(T::deserialize(from)?),
            "step" => read(&mut self.0.motion.step, from)?,
            _ => {
                let Motion { round, offset, length, .. } = &mut self.0.motion;
                (*round, *offset, *length) = Deserialize::deserialize(from)?;
            }
        }
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Interpolated<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut form =
            Loading(Interpolated { previous: None, current: None, motion: Motion::NONE });
        let version = load(&mut form, from)?;
        let Interpolated { previous, current, mut motion } = form.0;
        if version < 3 && motion.exists() {
            motion.length = PARTS;
        }
        Ok(Self {
            previous: previous.ok_or_else(|| Error::missing_field("previous"))?,
            current: current.ok_or_else(|| Error::missing_field("current"))?,
            motion,
        })
    }
}
