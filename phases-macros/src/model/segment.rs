//! The parts that a place is written with: a variable, then fields and indices.

use std::fmt;

use proc_macro2::{Group, Literal, Punct, Spacing, Span, TokenTree};

use super::Name;
use crate::text;
use crate::words::words;

words! {
    /// A variable of the generated methods.
    pub enum Variable {
        State = "state",
        Host = "host",
        Target = "target",
        Clock = "clock",
        /// The schedule's flags, and the locals in which a phase keeps the names of a pattern.
        Memory = "memory",
    }
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub kind: SegmentKind,
    /// The field's name or number, the index with its brackets, or the `*`.
    pub token: TokenTree,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SegmentKind {
    /// `.speed`
    Field(Name),
    /// `.0`
    Position(u32),
    /// `[3]`
    Element(usize),
    /// Any other index, as text.
    Computed(String),
    /// A `*` before all of the place so far.
    Deref,
}

/// Two segments are equal wherever they were written.
impl PartialEq for Segment {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Segment {
    pub fn field(name: Name) -> Self {
        Self { token: name.ident.clone().into(), kind: SegmentKind::Field(name) }
    }

    pub fn position(position: u32, span: Span) -> Self {
        let mut number = Literal::u32_unsuffixed(position);
        number.set_span(span);
        Self { kind: SegmentKind::Position(position), token: number.into() }
    }

    pub fn index(brackets: Group) -> Self {
        let text = text::of(&brackets.stream());
        let kind = text.parse().map_or(SegmentKind::Computed(text), SegmentKind::Element);
        Self { kind, token: brackets.into() }
    }

    pub fn deref(span: Span) -> Self {
        let mut star = Punct::new('*', Spacing::Alone);
        star.set_span(span);
        Self { kind: SegmentKind::Deref, token: star.into() }
    }

    pub fn as_field(&self) -> Option<&Name> {
        match &self.kind {
            SegmentKind::Field(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it is a field, named or numbered.
    pub fn is_member(&self) -> bool {
        matches!(self.kind, SegmentKind::Field(_) | SegmentKind::Position(_))
    }
}

/// `start` and then the segments, such as `world.bodies[1]`. `start` may be empty.
pub fn path_text(start: &str, segments: &[Segment]) -> String {
    let mut text = start.to_owned();
    for segment in segments {
        if segment.is_member() && !text.is_empty() {
            text.push('.');
        }
        text += &segment.kind.to_string();
    }
    text
}

impl fmt::Display for SegmentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => write!(f, "{name}"),
            Self::Position(position) => write!(f, "{position}"),
            Self::Element(index) => write!(f, "[{index}]"),
            Self::Computed(index) => write!(f, "[{index}]"),
            // A pointer and what it points to count as one place.
            Self::Deref => Ok(()),
        }
    }
}
