//! What the user declared. It keeps their tokens, so that every error has a true span.

mod place;
mod schedule;
mod system;

pub use place::{Place, Root, Segment};
use proc_macro2::{Ident, Span};
pub use schedule::{
    Binding, Block, BlockKind, Condition, Constant, Entry, Group, Keyed, Listing, Options,
    OwnPhase, Schedule,
};
pub use system::{Hazard, Mode, Param, Role, System};

#[derive(Clone, Debug)]
pub struct Name {
    /// Without any `r#`.
    pub text: String,
    pub ident: Ident,
}

impl Name {
    pub fn new(ident: Ident) -> Self {
        let mut text = ident.to_string();
        if text.starts_with("r#") {
            text.drain(..2);
        }
        Self { text, ident }
    }

    pub fn span(&self) -> Span {
        self.ident.span()
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// A path that names a system or group, such as `player::update`. Never empty.
#[derive(Clone, Debug)]
pub struct NamePath(pub Vec<Name>);

impl NamePath {
    pub fn last(&self) -> &Name {
        &self.0[self.0.len() - 1]
    }

    pub fn qualifiers(&self) -> &[Name] {
        &self.0[..self.0.len() - 1]
    }

    pub fn text(&self) -> String {
        let segments: Vec<&str> =
            self.0.iter().map(|name| &*name.text).filter(|text| *text != "$crate").collect();
        segments.join("::")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub fn named(word: &str) -> Option<Self> {
        [Self::Before, Self::After].into_iter().find(|side| side.word() == word)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
        }
    }
}

/// One name of a `before` or `after`.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub side: Side,
    pub other: NamePath,
    /// Written `name?`.
    pub optional: bool,
}

/// An entry of the schedule or a member of a group, with what its path turned out to name.
#[derive(Debug)]
pub struct Node {
    pub listing: Listing,
    /// The group that it is a member of.
    pub parent: Option<usize>,
    pub found: Found,
}

#[derive(Debug)]
pub enum Found {
    System {
        id: String,
        system: System,
    },
    Group {
        id: String,
        name: Name,
        members: std::ops::Range<usize>,
    },
    /// Its `#[cfg]` is off.
    Absent,
    /// It has no companion.
    Unmarked,
    /// A function with a mistake that has been reported.
    Broken,
    /// A group with such a mistake, so that any name may be a member's.
    Unknown,
}
