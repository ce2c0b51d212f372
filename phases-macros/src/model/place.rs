//! Places: where a parameter's value lives, and when two of them overlap.

use proc_macro2::{Span, TokenTree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    State,
    Host,
    Target,
    Clock,
}

impl Root {
    pub fn word(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Host => "host",
            Self::Target => "target",
            Self::Clock => "clock",
        }
    }
}

/// A field's name or number, or an index with its brackets.
#[derive(Clone, Debug)]
pub struct Segment {
    pub text: String,
    pub token: TokenTree,
    /// What an index reads of the state.
    pub reads: Vec<Place>,
}

impl Segment {
    pub fn is_index(&self) -> bool {
        self.text.starts_with('[')
    }

    /// An index other than a plain number, which could equal any other.
    pub fn is_computed(&self) -> bool {
        self.is_index() && self.text.trim_matches(['[', ']']).parse::<usize>().is_err()
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    pub segments: Vec<Segment>,
    /// Where the root is taken to stand in the user's code.
    pub span: Span,
}

impl Place {
    /// As the user would write it in a rebinding.
    pub fn text(&self) -> String {
        if self.segments.is_empty() {
            return format!("#[{}]", self.root.word());
        }
        let mut text = String::from(if self.root == Root::State { "" } else { self.root.word() });
        for segment in &self.segments {
            if !text.is_empty() && !segment.is_index() {
                text.push('.');
            }
            text.push_str(&segment.text);
        }
        text
    }

    /// Two places may be the same memory when one's key starts with the other's.
    pub fn key(&self) -> String {
        self.key_until(Segment::is_computed)
    }

    /// As `key`, but as the borrow checker sees it, to which all indices are alike.
    pub fn borrow_key(&self) -> String {
        self.key_until(Segment::is_index)
    }

    fn key_until(&self, stop: fn(&Segment) -> bool) -> String {
        let mut key = String::from(self.root.word());
        key.push('.');
        for segment in self.segments.iter().take_while(|segment| !stop(segment)) {
            key.push_str(&segment.text);
            key.push('.');
        }
        key
    }

    pub fn keys_overlap(a: &str, b: &str) -> bool {
        a.starts_with(b) || b.starts_with(a)
    }
}
