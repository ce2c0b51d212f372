//! Writes a state as MessagePack, in a form that suits comparing.
//!
//! The output differs from rmp-serde's in four ways. A number's width depends on its type alone, so a
//! change to one moves no other bytes. The entries of hash maps and hash sets are sorted. Two markers
//! have a meaning of our own. And it notes where fields begin.

use std::any::type_name;
use std::fmt;

use rmp::Marker;
use serde::ser::{self, Serialize};

/// A set. As after all markers of collections, the count follows in four bytes.
pub(super) const SET: Marker = Marker::Map16;
/// A list that serde has buffered, as it does for a flattened enum. It may have been a set.
pub(super) const BUFFERED: Marker = Marker::Array16;
/// The extension types of `u128` and `i128`.
pub(super) const UNSIGNED: u8 = 0;
pub(super) const SIGNED: u8 = 1;
/// How a `Some` begins that is not left out.
const SOME: &[u8] = b"\xdf\0\0\0\x01\xa4Some";
/// Stands for a state that could not be serialized, with the reason after it.
pub(super) const MISSING: &str = "could not be serialized: ";

#[derive(Default)]
pub(crate) struct Snapshot {
    pub bytes: Vec<u8>,
    /// Where each field begins that is in no list or map. One that grows moves only the later ones.
    pub sections: Vec<usize>,
    /// The lists and maps that are being written.
    open_collections: usize,
}

/// The state's `Serialize` failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Error(pub String);

impl ser::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

type Outcome = Result<(), Error>;

impl Snapshot {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.sections.clear();
        self.open_collections = 0;
    }

    /// Becomes the text that stands for a state which could not be serialized.
    pub fn give_up(&mut self, problem: &str) {
        self.clear();
        let _ = self.put_text(&format!("{MISSING}{problem}"));
    }

    #[inline]
    fn put<const N: usize>(&mut self, marker: Marker, data: [u8; N]) -> Outcome {
        self.bytes.extend([marker.to_u8()].into_iter().chain(data));
        Ok(())
    }

    #[inline(always)]
    fn put_text(&mut self, text: &str) -> Outcome {
        match u8::try_from(text.len()) {
            Ok(len @ ..32) => self.put(Marker::FixStr(len), [])?,
            _ => self.put(Marker::Str32, length(text.len())?)?,
        }
        self.bytes.extend_from_slice(text.as_bytes());
        Ok(())
    }

    fn put_wide(&mut self, kind: u8, number: [u8; 16]) -> Outcome {
        self.put(Marker::FixExt16, [kind])?;
        self.bytes.extend_from_slice(&number);
        Ok(())
    }

    /// Begins the map of one entry that an enum's variant with data is.
    fn put_variant(&mut self, variant: &str) -> Outcome {
        self.put(Marker::Map32, length(1)?)?;
        self.put_text(variant)
    }

    /// The collection's length is filled in at its end.
    #[inline]
    fn open(&mut self, marker: Marker, is_collection: bool) -> Result<Open<'_>, Error> {
        self.put(marker, [0; 4])?;
        self.open_collections += usize::from(is_collection);
        Ok(Open { start: self.bytes.len(), snapshot: self, count: 0, is_collection })
    }

    #[inline]
    pub fn open_struct(&mut self) -> Result<Open<'_>, Error> {
        self.open(Marker::Map32, false)
    }

    /// Writes a list or a map, and sorts its items if `I` is a hash table.
    fn collect<I: IntoIterator>(
        &mut self,
        marker: Marker,
        items: I,
        mut write: impl FnMut(&mut Self, I::Item) -> Outcome,
    ) -> Outcome {
        let is_unordered = is_named::<I>("HashSet") || is_named::<I>("HashMap");
        let mut open = self.open(marker, true)?;
        let mut ranges = Vec::new();
        for item in items {
            let start = open.snapshot.bytes.len() - open.start;
            write(open.snapshot, item)?;
            open.count += 1;
            if is_unordered {
                ranges.push(start..open.snapshot.bytes.len() - open.start);
            }
        }
        if is_unordered {
            let unsorted = open.snapshot.bytes.split_off(open.start);
            let mut items: Vec<&[u8]> = ranges.into_iter().map(|range| &unsorted[range]).collect();
            items.sort_unstable();
            items.iter().for_each(|item| open.snapshot.bytes.extend_from_slice(item));
        }
        open.close()
    }
}

/// Only its type tells a set from a `Vec`.
fn is_named<T>(end: &str) -> bool {
    type_name::<T>().split('<').next().is_some_and(|outer_type| outer_type.ends_with(end))
}

#[inline]
fn length(len: usize) -> Result<[u8; 4], Error> {
    let len = u32::try_from(len).map_err(|_| Error("a part of the state is too long".into()))?;
    Ok(len.to_be_bytes())
}

/// A list, map or struct that is being written.
pub(crate) struct Open<'a> {
    snapshot: &'a mut Snapshot,
    /// The position of the collection's first item.
    start: usize,
    count: usize,
    is_collection: bool,
}

impl Open<'_> {
    #[inline(always)]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome {
        if self.snapshot.open_collections == 0 {
            self.snapshot.sections.push(self.snapshot.bytes.len());
        }
        self.count += 1;
        value.serialize(&mut *self.snapshot)
    }

    /// Where this is inlined the name is a constant, which takes no call to copy.
    #[inline(always)]
    pub fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Outcome {
        self.snapshot.put_text(name)?;
        self.item(value)
    }

    #[inline]
    pub fn close(self) -> Outcome {
        self.snapshot.open_collections -= usize::from(self.is_collection);
        self.snapshot.bytes[self.start - 4..self.start].copy_from_slice(&length(self.count)?);
        Ok(())
    }
}

macro_rules! numbers {
    ($($method:ident($ty:ty) as $marker:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $ty) -> Outcome {
            self.put(Marker::$marker, value.to_be_bytes())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Snapshot {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeTupleStruct = Open<'a>;
    type SerializeTupleVariant = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeStructVariant = Open<'a>;

    numbers! {
        serialize_u8(u8) as U8,
        serialize_u16(u16) as U16,
        serialize_u32(u32) as U32,
        serialize_u64(u64) as U64,
        serialize_i8(i8) as I8,
        serialize_i16(i16) as I16,
        serialize_i32(i32) as I32,
        serialize_i64(i64) as I64,
        serialize_f32(f32) as F32,
        serialize_f64(f64) as F64,
    }

    fn serialize_u128(self, value: u128) -> Outcome {
        self.put_wide(UNSIGNED, value.to_be_bytes())
    }

    fn serialize_i128(self, value: i128) -> Outcome {
        self.put_wide(SIGNED, value.to_be_bytes())
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Outcome {
        self.put(if value { Marker::True } else { Marker::False }, [])
    }

    fn serialize_char(self, value: char) -> Outcome {
        self.put_text(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Outcome {
        self.put_text(value)
    }

    fn serialize_bytes(self, value: &[u8]) -> Outcome {
        self.collect_seq(value)
    }

    #[inline]
    fn serialize_none(self) -> Outcome {
        self.put(Marker::Null, [])
    }

    /// `Some` is left out, unless the result would look like `None`, or like another `Some`.
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        let start = self.bytes.len();
        value.serialize(&mut *self)?;
        if self.bytes[start] == Marker::Null.to_u8() || self.bytes[start..].starts_with(SOME) {
            self.bytes.splice(start..start, SOME.iter().copied());
        }
        Ok(())
    }

    fn serialize_unit(self) -> Outcome {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Outcome {
        self.serialize_none()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Outcome {
        self.put_text(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Outcome {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Outcome {
        self.put_variant(variant)?;
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>, Error> {
        self.open(Marker::Array32, true)
    }

    /// An array is a tuple too, and a long one would make many sections.
    #[inline]
    fn serialize_tuple(self, len: usize) -> Result<Open<'a>, Error> {
        self.open(Marker::Array32, len > 16)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Open<'a>, Error> {
        self.serialize_tuple(len)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Open<'a>, Error> {
        self.put_variant(variant)?;
        self.serialize_tuple(len)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'a>, Error> {
        self.open(Marker::Map32, true)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Open<'a>, Error> {
        self.open_struct()
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open<'a>, Error> {
        self.put_variant(variant)?;
        self.open_struct()
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Outcome {
        let marker = if is_named::<I>("HashSet") || is_named::<I>("BTreeSet") {
            SET
        } else if is_named::<I::Item>("::ser::content::Content") {
            BUFFERED
        } else {
            Marker::Array32
        };
        self.collect(marker, items, |snapshot, item| item.serialize(snapshot))
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Outcome {
        self.collect(Marker::Map32, entries, |snapshot, (key, value)| {
            key.serialize(&mut *snapshot)?;
            value.serialize(snapshot)
        })
    }
}

/// Implements one of serde's traits for the parts of a list or a struct.
macro_rules! parts {
    ($($serde_trait:ident: $method:ident($($name:ident)?) => $own:ident,)*) => {$(
        impl ser::$serde_trait for Open<'_> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Outcome {
                self.$own($($name,)? value)
            }

            #[inline]
            fn end(self) -> Outcome {
                self.close()
            }
        }
    )*};
}

parts! {
    SerializeSeq: serialize_element() => item,
    SerializeTuple: serialize_element() => item,
    SerializeTupleStruct: serialize_field() => item,
    SerializeTupleVariant: serialize_field() => item,
    SerializeStruct: serialize_field(name) => field,
    SerializeStructVariant: serialize_field(name) => field,
}

impl ser::SerializeMap for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome {
        key.serialize(&mut *self.snapshot)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome {
        self.item(value)
    }

    fn end(self) -> Outcome {
        self.close()
    }
}
