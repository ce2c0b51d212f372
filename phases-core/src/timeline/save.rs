//! The stored form of a [`Timeline`].

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Timeline;
use crate::save::{Form, Sequence, VERSION, Wide, each_item, load, read_wide};

/// Each limit is a list of at most one number, because TOML has no `None`.
#[derive(Serialize)]
#[serde(rename = "Timeline")]
struct Saved<'a, I> {
    version: u32,
    items: I,
    max_len: &'a [Wide],
    max_ahead: &'a [Wide],
    now: Wide,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Item", deny_unknown_fields)]
struct SavedItem<T> {
    step: Wide,
    item: T,
}

impl<T: Serialize> Serialize for Timeline<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let max_len = self.settings.max_len.map(|len| Wide(len as u64));
        let max_ahead = self.settings.max_ahead.map(Wide);
        let saved = Saved {
            version: VERSION,
            items: Sequence(self.iter().map(|(step, item)| SavedItem { step: Wide(step), item })),
            max_len: max_len.as_slice(),
            max_ahead: max_ahead.as_slice(),
            now: Wide(self.settings.now),
        };
        saved.serialize(to)
    }
}

struct Loading<T>(Timeline<T>);

const FIELDS: &[&str] = &["items", "max_len", "max_ahead", "now"];

impl<'de, T: Deserialize<'de>> Form<'de> for Loading<T> {
    const NAME: &'static str = "Timeline";
    const ALL_FIELDS: &'static [&'static str] =
        &["version", "items", "max_len", "max_ahead", "now"];
    const VERSIONS: &'static [(u32, &'static [&'static str])] = &[(2, FIELDS), (3, FIELDS)];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error> {
        let timeline = &mut self.0;
        match field {
            "items" => each_item(from, |SavedItem { step: Wide(step), item }| {
                timeline.insert(step, item);
                true
            }),
            "max_len" => each_item(from, |Wide(len)| {
                timeline.settings.max_len.replace(len.try_into().unwrap_or(usize::MAX)).is_none()
            }),
            "max_ahead" => {
                each_item(from, |Wide(steps)| timeline.settings.max_ahead.replace(steps).is_none())
            }
            _ => read_wide(&mut timeline.settings.now, from),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Timeline<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut form = Loading(Self::new());
        load(&mut form, from)?;
        Ok(form.0)
    }
}
