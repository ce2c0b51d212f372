//! An expression of the user's: a condition, a guard, an index, or the subject of a block.

use std::rc::Rc;

use proc_macro2::TokenStream;

use super::{Loan, Place};
use crate::model::ItemId;

/// Two expressions are equal if they are written the same way, and their paths mean the same.
#[derive(Debug)]
pub struct Expression {
    /// As the generated code has it.
    pub tokens: TokenStream,
    /// As plans and messages show it. The free names of a group are replaced by their places.
    pub text: String,
    pub reads: Vec<Read>,
    pub behaviour: Behaviour,
    /// The expression is only a name of a pattern, or a free name of a group.
    pub is_a_name: bool,
    /// The group in whose module its paths are looked up, if it has any.
    pub group: Option<ItemId>,
}

/// A variable or a name of a pattern in an expression, with its fields up to the first index or
/// method call.
#[derive(Clone, Debug)]
pub struct Read {
    pub place: Rc<Place>,
    /// The place stands in `WorldView::new(&…)`.
    pub is_view: bool,
    /// The place is known to be borrowed by `&mut`, as in `world.query_mut()`.
    pub is_mutable: bool,
    /// The expression is known to change the place, as `queue.pop()` does.
    pub is_consumed: bool,
}

/// What `effects::expression` can tell from an expression's syntax.
#[derive(Clone, Copy, Debug, Default)]
pub struct Behaviour {
    /// The expression calls something that is not a known way to look at a collection.
    pub calls_unknown_code: bool,
    /// The expression is known to take something out of a place, as `drain` and `pop` do.
    pub consumes: bool,
    /// The expression names `time`.
    pub names_time: bool,
    /// The expression gives the elements of the one place that it reads, all and in their order.
    pub gives_each_element: bool,
    /// The expression is `..`.
    pub is_full_range: bool,
    /// The expression is a path or a literal, and so can stand as a pattern.
    pub is_pattern: bool,
    /// The expression is a range, an `&&` or an `||`, which need parentheses after `if let … =`.
    pub binds_loosely: bool,
}

/// Whether a change to a name of a pattern outlasts the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// The name refers to data that was there before.
    Borrowed,
    /// The name holds a value that the block's header made.
    Owned,
    Unknown,
}

/// What a `match` matches, or a `for` goes through.
#[derive(Debug)]
pub struct Subject {
    pub kind: SubjectKind,
    /// As plans, messages and saves show it.
    pub text: String,
}

#[derive(Debug)]
pub enum SubjectKind {
    /// The generated code borrows the place, if a pattern has names.
    Place {
        place: Rc<Place>,
        /// The place may be a `str`, which a literal can match only through a reference.
        is_always_borrowed: bool,
    },
    Value {
        expression: Rc<Expression>,
        /// Rust would copy the names out of a place, such as `state.current().mode`. So the
        /// generated code borrows that place when it changes a name.
        would_be_copied: bool,
    },
}

impl Expression {
    pub fn places(&self) -> impl Iterator<Item = &Rc<Place>> {
        self.reads.iter().map(|read| &read.place)
    }

    pub fn is_constant(&self) -> bool {
        self.reads.is_empty() && !self.behaviour.names_time
    }

    pub fn borrows_mutably(&self) -> bool {
        self.reads.iter().any(|read| read.is_mutable)
    }
}

impl Behaviour {
    /// Whether the expression may be evaluated at any point of an update, to make readers skip.
    pub fn is_repeatable(self) -> bool {
        !self.consumes && !self.names_time
    }
}

order_by!(Expression, |expression| (&expression.text, &expression.group));

impl Subject {
    pub fn as_place(&self) -> Option<&Rc<Place>> {
        match &self.kind {
            SubjectKind::Place { place, .. } => Some(place),
            SubjectKind::Value { .. } => None,
        }
    }

    pub fn as_value(&self) -> Option<&Rc<Expression>> {
        match &self.kind {
            SubjectKind::Value { expression, .. } => Some(expression),
            SubjectKind::Place { .. } => None,
        }
    }

    /// The place itself, or the one whose elements the expression gives.
    pub fn source(&self) -> Option<&Rc<Place>> {
        let is_plain = self.as_value().is_none_or(|value| value.behaviour.gives_each_element);
        self.places().next().filter(|_| is_plain)
    }

    /// The place itself, or all that the expression reads.
    pub fn places(&self) -> impl Iterator<Item = &Rc<Place>> {
        self.as_place().into_iter().chain(self.as_value().into_iter().flat_map(|one| one.places()))
    }

    /// Whether the header needs a `&mut` of its places, if its names are borrowed as `loan` says.
    pub fn is_borrowed_mutably(&self, loan: &Loan) -> bool {
        self.as_value().is_some_and(|expression| expression.borrows_mutably())
            || loan.mutable_names.iter().any(|name| name.ownership != Ownership::Owned)
    }

    pub fn behaviour(&self) -> Behaviour {
        let of_place = || Behaviour {
            names_time: self.places().any(|place| place.names_time()),
            ..Behaviour::default()
        };
        self.as_value().map_or_else(of_place, |expression| expression.behaviour)
    }
}
