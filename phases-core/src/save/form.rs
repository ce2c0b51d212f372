//! Reads a stored struct of any version, from any format.
//!
//! A binary format gives the fields in order and without names, so the version comes first. A text
//! format gives them with names, and a tool may have put the version last. So **a field has the same
//! type in every version**, and one whose type must change gets a new name.

use core::any::type_name;
use core::fmt::{self, Write};
use core::marker::PhantomData;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::nothing::Missing;

/// The version that is written.
pub(crate) const VERSION: u32 = 3;

type Fields = &'static [&'static str];

/// A value that is being loaded, field by field.
pub(crate) trait Form<'de> {
    const NAME: &'static str;
    /// `version`, and the fields of all versions. There are at most 64.
    const ALL_FIELDS: Fields;
    /// The fields that follow `version`, in order.
    const VERSIONS: &'static [(u32, Fields)];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error>;
}

/// Reads each field of the save's version exactly once, and returns that version.
pub(crate) fn load<'de, F: Form<'de>, D: Deserializer<'de>>(
    form: &mut F,
    from: D,
) -> Result<u32, D::Error> {
    // serde has no other way to say that the fields stand among those of other values.
    let is_flattened = type_name::<D>().contains("::FlatMapDeserializer<");
    from.deserialize_struct(F::NAME, F::ALL_FIELDS, Loader { form, is_flattened })
}

fn fields_of<'de, F: Form<'de>, E: Error>(version: u32) -> Result<Fields, E> {
    let known = F::VERSIONS.iter().find(|(known, _)| *known == version);
    known.map(|&(_, fields)| fields).ok_or_else(|| {
        E::custom(format_args!(
            "the save has format version {version}, and this release of phases reads up to version {VERSION}"
        ))
    })
}

pub(crate) fn in_field<E: Error>(field: &str, error: impl fmt::Display) -> E {
    E::custom(format_args!("in `{field}`: {error}"))
}

/// Adds the field's name to an error about its value. Any other error stays as it is, because only the
/// format can make one that says "the input ended" or holds an I/O error.
fn name_field<E: Error>(field: &str, error: E) -> E {
    const ABOUT_A_VALUE: [&str; 7] =
        ["invalid ", "unknown ", "missing ", "duplicate ", "in `", "there is room", "the save"];
    let mut start = TextStart::new(&[]);
    let _ = write!(start, "{error}");
    let is_about_a_value = ABOUT_A_VALUE.iter().any(|words| start.as_str().starts_with(words));
    if is_about_a_value { in_field(field, error) } else { error }
}

struct Loader<'f, F> {
    form: &'f mut F,
    /// Each entry that is read is taken away from the other values. So a field of another version must
    /// be left alone, as it may be theirs.
    is_flattened: bool,
}

impl<'de, F: Form<'de>> Visitor<'de> for Loader<'_, F> {
    type Value = u32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved `{}`", F::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<u32, A::Error> {
        let version = values.next_element()?.ok_or_else(|| Error::missing_field("version"))?;
        for &field in fields_of::<F, _>(version)? {
            let value = values.next_element_seed(Value { form: self.form, field })?;
            value.ok_or_else(|| Error::missing_field(field))?;
        }
        Ok(version)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<u32, A::Error> {
        let mut version = None;
        let mut order: Fields = &[];
        let mut seen = 0_u64;
        // A later release's save is to be refused for its version, and not for its new fields.
        let mut unknown = None;
        let is_complete = |seen: u64, order: Fields| {
            !order.is_empty() && seen.count_ones() as usize > order.len()
        };
        while !(self.is_flattened && is_complete(seen, order))
            && let Some(key) = entries.next_key_seed(Key { all: F::ALL_FIELDS, order })?
        {
            let number = match key {
                Ok(number) => number,
                Err(name) => {
                    unknown.get_or_insert(name);
                    entries.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            let field = F::ALL_FIELDS[number];
            if seen & (1 << number) != 0 {
                return Err(Error::duplicate_field(field));
            }
            seen |= 1 << number;
            if field == "version" {
                let found = entries.next_value().map_err(|error| name_field(field, error))?;
                order = fields_of::<F, _>(found)?;
                version = Some(found);
            } else {
                let value = entries.next_value_seed(Value { form: self.form, field });
                value.map_err(|error| name_field(field, error))?;
            }
        }
        if let Some(name) = unknown {
            return Err(Error::unknown_field(name.as_str(), order));
        }
        let version = version.ok_or_else(|| Error::missing_field("version"))?;
        for (number, &field) in F::ALL_FIELDS.iter().enumerate().skip(1) {
            match (seen & (1 << number) != 0, order.contains(&field)) {
                (true, false) => return Err(Error::unknown_field(field, order)),
                (false, true) => self.form.read(field, Missing(field, PhantomData))?,
                _ => {}
            }
        }
        Ok(version)
    }
}

struct Value<'f, F> {
    form: &'f mut F,
    field: &'static str,
}

impl<'de, F: Form<'de>> DeserializeSeed<'de> for Value<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.form.read(self.field, from)
    }
}

/// Reads a field's name, as its position in `all`.
struct Key {
    all: Fields,
    /// The fields of the save's version, once that is known. Some formats give numbers for names.
    order: Fields,
}

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Result<usize, TextStart>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Result<usize, TextStart>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        let position = self.all.iter().position(|field| field.as_bytes() == name);
        Ok(position.ok_or_else(|| TextStart::new(name)))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        self.visit_bytes(name.as_bytes())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        let mut fields = (0..).zip(["version"].iter().chain(self.order));
        let name = fields.find(|(position, _)| *position == number).map_or("?", |(_, name)| name);
        self.visit_str(name)
    }
}

/// The start of a name or a message.
struct TextStart {
    bytes: [u8; 40],
    len: usize,
}

impl TextStart {
    fn new(text: &[u8]) -> Self {
        let mut start = Self { bytes: [0; 40], len: 0 };
        start.add(text);
        start
    }

    fn add(&mut self, text: &[u8]) {
        let free = &mut self.bytes[self.len..];
        let len = text.len().min(free.len());
        free[..len].copy_from_slice(&text[..len]);
        self.len += len;
    }

    fn as_str(&self) -> &str {
        self.bytes[..self.len].utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

impl Write for TextStart {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add(text.as_bytes());
        Ok(())
    }
}
