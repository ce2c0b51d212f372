//! Where in memory a place lies, however it is written. `effects::alias` compares two locations.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Arm, Expression};
use crate::model::{Name, Variable};

/// A place with every name of a pattern replaced by the way to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub origin: Origin,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Variable(Variable),
    Value(Rc<Value>),
}

/// The result of an expression that a block matches or goes through. Blocks with the same
/// expression share one.
#[derive(Debug)]
pub struct Value {
    /// A value has a higher number than those that it is made from.
    pub number: usize,
    /// The locations that the value may borrow from.
    pub sources: Vec<Location>,
    /// The locations in variables that it may borrow from, directly or through other values.
    pub variables: BTreeSet<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub part: Part,
    /// The variants or structs that a pattern names on this step. A macro cannot tell the two
    /// apart, and `Level { player, .. }` is the same place as `level.player`, which names none.
    pub variants: BTreeSet<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Field(Name),
    Position(u32),
    Element(usize),
    /// The element that a `for` has come to, or the content of a `Some`.
    Each,
    /// An index that is not a plain number.
    Computed(Rc<Expression>),
    /// A part that the pattern of `arm` reaches after a `..`, or in several ways. It is none of the
    /// first `skipped` parts, and `number` tells it from the pattern's other such parts.
    Somewhere {
        arm: Arm,
        number: usize,
        skipped: usize,
    },
    /// Which variant a value is.
    Discriminant,
    /// Which elements a collection has.
    Length,
}

impl Location {
    pub fn at(origin: Origin) -> Self {
        Self { origin, steps: Vec::new() }
    }

    /// This location, and then one more step.
    pub fn with(&self, part: Part, variant: Option<&Name>) -> Self {
        let mut longer = self.clone();
        longer.steps.push(Step { part, variants: variant.into_iter().cloned().collect() });
        longer
    }

    /// The locations in variables that this one may be a part of.
    pub fn in_variables(&self) -> Vec<&Self> {
        match &self.origin {
            Origin::Variable(_) => vec![self],
            Origin::Value(value) => value.variables.iter().collect(),
        }
    }
}

impl Value {
    pub fn new(number: usize, sources: Vec<Location>) -> Self {
        let variables = sources.iter().flat_map(Location::in_variables).cloned().collect();
        Self { number, sources, variables }
    }
}

order_by!(Value, |value| value.number);
