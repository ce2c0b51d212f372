//! The pieces that stored forms are made of.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const BILLION: u64 = 1_000_000_000;

/// A `u64` that is stored as its billions and the rest. TOML and BSON have no number past `i64`, and
/// JavaScript rounds those past 2⁵³. For a time, the two are its seconds and nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Wide(pub(crate) u64);

impl Serialize for Wide {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (self.0 / BILLION, (self.0 % BILLION) as u32).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Wide {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (billions, rest) = <(u64, u32)>::deserialize(from)?;
        let rest = u64::from(rest);
        let whole = billions.checked_mul(BILLION).and_then(|whole| whole.checked_add(rest));
        whole.filter(|_| rest < BILLION).map(Self).ok_or_else(|| {
            Error::custom(format_args!(
                "invalid number: [{billions}, {rest}] is not billions and a rest"
            ))
        })
    }
}

pub(crate) fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    place: &mut T,
    from: D,
) -> Result<(), D::Error> {
    *place = T::deserialize(from)?;
    Ok(())
}

pub(crate) fn read_wide<'de, D: Deserializer<'de>>(
    place: &mut u64,
    from: D,
) -> Result<(), D::Error> {
    *place = Wide::deserialize(from)?.0;
    Ok(())
}

/// Stores an iterator as a sequence of known length.
pub(crate) struct Sequence<I>(pub(crate) I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Sequence<I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut sequence = to.serialize_seq(Some(self.0.clone().count()))?;
        self.0.clone().try_for_each(|item| sequence.serialize_element(&item))?;
        sequence.end()
    }
}

/// Gives `take` each item of a sequence. It returns false when it has no room for one.
///
/// The length that the save claims is not trusted, so nothing is reserved for it.
pub(crate) fn each_item<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    take: impl FnMut(T) -> bool,
) -> Result<(), D::Error> {
    from.deserialize_seq(Items { take, item: PhantomData })
}

struct Items<T, F> {
    take: F,
    item: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> bool> Visitor<'de> for Items<T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let mut taken = 0_usize;
        while let Some(item) = items.next_element()? {
            if !(self.take)(item) {
                return Err(Error::custom(format_args!("there is room for at most {taken} items")));
            }
            taken += 1;
        }
        Ok(())
    }
}

/// Reads a string, and keeps only what `digest` makes of it.
pub(crate) fn read_text<'de, T, D: Deserializer<'de>>(
    from: D,
    digest: fn(&str) -> Option<T>,
) -> Result<T, D::Error> {
    from.deserialize_str(Text(digest))
}

struct Text<T>(fn(&str) -> Option<T>);

impl<T> Visitor<'_> for Text<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        (self.0)(text).ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(text), &self))
    }
}

/// The hash of a name that was read.
#[derive(Clone, Copy)]
pub(crate) struct Name(pub(super) u64);

impl Name {
    pub(crate) fn is(self, text: &str) -> bool {
        self.0 == crate::name::hash(text)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_text(from, |text| Some(Self(crate::name::hash(text))))
    }
}
