//! A value inside a snapshot's bytes. The bytes may come from a file, so anything that is not
//! well-formed is taken for the end of its list.

use std::fmt;

use rmp::Marker;
use rmpv::ValueRef;

use super::encode::{BUFFERED, MISSING, SET, SIGNED};
use super::path::{Pattern, Step};

/// Deeper values are compared and shown as a whole, so that no file can overflow the stack.
pub(super) const DEEPEST: usize = 100;

/// The bytes of exactly one value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node<'a> {
    pub bytes: &'a [u8],
    /// The node is the list of events of one of `phases`'s queues, which stands for the whole queue.
    pub is_queue: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    List,
    Map,
    Leaf,
}

/// The length of the first value's own bytes, and the number of values directly in it.
#[inline]
fn header(bytes: &[u8]) -> Option<(usize, usize)> {
    let count = || Some(u32::from_be_bytes(*bytes.get(1..)?.first_chunk()?) as usize);
    Some(match Marker::from_u8(*bytes.first()?) {
        Marker::Null | Marker::True | Marker::False => (1, 0),
        Marker::U8 | Marker::I8 => (2, 0),
        Marker::U16 | Marker::I16 => (3, 0),
        Marker::U32 | Marker::I32 | Marker::F32 => (5, 0),
        Marker::U64 | Marker::I64 | Marker::F64 => (9, 0),
        Marker::FixStr(len) => (1 + usize::from(len), 0),
        Marker::Str32 => (count()?.checked_add(5)?, 0),
        Marker::FixExt16 => (18, 0),
        Marker::Array32 | SET | BUFFERED => (5, count()?),
        Marker::Map32 => (5, count()?.checked_mul(2)?),
        _ => return None,
    })
}

/// Takes the first value off `bytes`.
fn take<'a>(bytes: &mut &'a [u8]) -> Option<Node<'a>> {
    let mut rest = *bytes;
    let mut to_come = 1_usize;
    while to_come > 0 {
        let (len, inside) = header(rest)?;
        rest = rest.get(len..)?;
        to_come = (to_come - 1).checked_add(inside)?;
    }
    let own = &bytes[..bytes.len() - rest.len()];
    *bytes = rest;
    Some(Node::new(own))
}

impl<'a> Node<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::of_queue(bytes).unwrap_or(Self { bytes, is_queue: false })
    }

    /// A saved queue begins with `version`, `events` and `readers`. It has five fields in version 2 of
    /// its format, which old recordings hold, and eight in version 3.
    fn of_queue(bytes: &'a [u8]) -> Option<Self> {
        let old = bytes.strip_prefix(b"\xdf\0\0\0\x05\xa7version\xce\0\0\0\x02\xa6events");
        let new = bytes.strip_prefix(b"\xdf\0\0\0\x08\xa7version\xce\0\0\0\x03\xa6events");
        let mut rest = old.or(new)?;
        if rest.first() != Some(&Marker::Array32.to_u8()) {
            return None;
        }
        let events = take(&mut rest)?;
        rest.starts_with(b"\xa7readers").then_some(Self { is_queue: true, ..events })
    }

    pub(super) fn shape(self) -> Shape {
        match self.bytes.first().copied().map(Marker::from_u8) {
            Some(Marker::Array32 | SET | BUFFERED) => Shape::List,
            Some(Marker::Map32) => Shape::Map,
            _ => Shape::Leaf,
        }
    }

    pub(super) fn is(self, marker: Marker) -> bool {
        self.bytes.first() == Some(&marker.to_u8())
    }

    pub fn is_leaf(self) -> bool {
        self.shape() == Shape::Leaf
    }

    /// Whether it stands for a state that could not be serialized.
    pub fn is_missing(self) -> bool {
        self.text().is_some_and(|text| text.starts_with(MISSING))
    }

    /// The number of items, if it is a list in an order of its own.
    pub fn list_len(self) -> Option<usize> {
        header(self.bytes).filter(|_| self.is(Marker::Array32)).map(|(_, count)| count)
    }

    pub(super) fn items(self) -> Vec<Self> {
        self.children().map(|(_, item)| item).collect()
    }

    /// The items of a list, or the entries of a map. An item of a set is its own key.
    pub(super) fn children(self) -> impl Iterator<Item = (Step<'a>, Self)> {
        let shape = self.shape();
        let mut rest = self.bytes.get(5..).filter(|_| shape != Shape::Leaf).unwrap_or_default();
        (0..).map_while(move |index| {
            let first = take(&mut rest)?;
            Some(match shape {
                Shape::Map => (Step::Key(first), take(&mut rest)?),
                _ if self.is(SET) => (Step::Key(first), first),
                _ => (Step::Index(index), first),
            })
        })
    }

    /// What the pattern's steps up to its first `*` lead to.
    pub fn find_prefix(self, pattern: &Pattern) -> Option<Self> {
        pattern.literal_steps().try_fold(self, |node, wanted| {
            node.children().find(|(step, _)| step.is(wanted)).map(|(_, child)| child)
        })
    }

    /// Whether the pattern leads to anything.
    pub fn has(self, pattern: &Pattern, depth: usize) -> bool {
        let mut matching = self.children().filter(|(step, _)| pattern.allows(depth, *step));
        depth >= pattern.len()
            || depth < DEEPEST && matching.any(|(_, child)| child.has(pattern, depth + 1))
    }

    /// Whether the pattern names a field that a struct on its way does not have.
    pub fn lacks_field(self, pattern: &Pattern) -> bool {
        let mut node = self;
        for depth in 0..pattern.len() {
            match node.children().find(|(step, _)| pattern.allows(depth, *step)) {
                Some((_, child)) => node = child,
                None => return node.shape() == Shape::Map && pattern.has_name_at(depth),
            }
        }
        false
    }

    /// The digits of a `u128` or an `i128`.
    pub(super) fn wide_digits(self) -> Option<String> {
        let (&kind, number) =
            self.bytes.strip_prefix(&[Marker::FixExt16.to_u8()])?.split_first()?;
        let number = u128::from_be_bytes(*number.first_chunk()?);
        Some(if kind == SIGNED { number.cast_signed().to_string() } else { number.to_string() })
    }

    pub(super) fn leaf(self) -> Option<ValueRef<'a>> {
        let is_ours = header(self.bytes).is_some() && self.shape() == Shape::Leaf;
        is_ours.then(|| rmpv::decode::read_value_ref(&mut { self.bytes }).ok())?
    }

    pub(super) fn text(self) -> Option<&'a str> {
        if let ValueRef::String(text) = self.leaf()? { text.into_str() } else { None }
    }

    fn write(self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let (open, close) = match self.shape() {
            Shape::Leaf => return self.write_leaf(f),
            _ if depth >= DEEPEST => return f.write_str("…"),
            Shape::List => ("[", "]"),
            Shape::Map => ("{", "}"),
        };
        f.write_str(open)?;
        for (position, (step, child)) in self.children().enumerate() {
            f.write_str(if position > 0 { ", " } else { "" })?;
            if let (Step::Key(key), Shape::Map) = (step, self.shape()) {
                match step.name() {
                    Some(name) => f.write_str(name)?,
                    None => key.write(f, depth + 1)?,
                }
                f.write_str(": ")?;
            }
            child.write(f, depth + 1)?;
        }
        f.write_str(close)
    }

    /// Two NaNs can differ, so an unusual one is shown with its bits.
    fn write_leaf(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.leaf() {
            Some(ValueRef::Nil) => f.write_str("None"),
            Some(ValueRef::F32(number))
                if number.is_nan() && number.to_bits() != f32::NAN.to_bits() =>
            {
                write!(f, "NaN({:#x})", number.to_bits())
            }
            Some(ValueRef::F64(number))
                if number.is_nan() && number.to_bits() != f64::NAN.to_bits() =>
            {
                write!(f, "NaN({:#x})", number.to_bits())
            }
            Some(ValueRef::F32(number)) => write!(f, "{number:?}"),
            Some(ValueRef::F64(number)) => write!(f, "{number:?}"),
            // `Debug` escapes what a terminal would act on.
            Some(ValueRef::String(text)) => {
                write!(f, "{:?}", String::from_utf8_lossy(text.as_bytes()))
            }
            Some(ValueRef::Ext(..)) => f.write_str(&self.wide_digits().unwrap_or_default()),
            Some(other) => write!(f, "{other}"),
            None => f.write_str("(unreadable)"),
        }
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}
