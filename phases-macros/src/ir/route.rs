//! The way to a name from outside its block.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proc_macro2::TokenStream;

use super::{Arm, Binding, Blocks, Iteration, Place, Subject};

/// The patterns to match, outermost first. Code at the end of a route runs only if all match, and
/// for each element of any loops among them.
pub type Route = Vec<Hop>;

/// One pattern against one subject.
#[derive(Clone, Debug)]
pub struct Hop {
    pub arm: Arm,
    pub subject: Rc<Subject>,
    pub pattern: Rc<PatternTokens>,
    pub names: Vec<Rc<Binding>>,
    pub loan: Loan,
    /// `Some` if the pattern is for each element of the subject.
    pub iteration: Option<Iteration>,
}

/// A pattern as the generated code has it.
#[derive(Debug)]
pub struct PatternTokens {
    pub plain: TokenStream,
    /// The same against a `&` and against a `&mut` of the subject. A constant or a string does not
    /// look through a reference, so there it has one before it.
    pub against_reference: [TokenStream; 2],
}

/// How the names of a pattern are borrowed.
#[derive(Clone, Debug, Default)]
pub struct Loan {
    /// The names that are needed by `&mut`. If there are any, so is a matched place.
    pub mutable_names: BTreeSet<Rc<Binding>>,
}

impl Loan {
    pub fn is_mutable(&self) -> bool {
        !self.mutable_names.is_empty()
    }

    pub fn of_all(names: &[Rc<Binding>]) -> Self {
        Self { mutable_names: names.iter().cloned().collect() }
    }
}

impl Hop {
    /// The arm's whole pattern, without any guard. `None` for the arm of a condition.
    pub fn testing(arm: Arm, blocks: &Blocks) -> Option<Self> {
        let block = &blocks[arm.block];
        let pattern = blocks.pattern(arm)?;
        Some(Self {
            arm,
            subject: block.subject()?.clone(),
            pattern: pattern.tokens.clone(),
            names: pattern.names.clone(),
            loan: Loan::default(),
            iteration: block.as_loop().map(|loop_block| loop_block.iteration),
        })
    }

    /// A pattern for the names of an arm that is known to be on. `None` if the arm has no names.
    pub fn binding(arm: Arm, blocks: &Blocks) -> Option<Self> {
        let pattern = blocks.names(arm).first()?.rebinding_pattern.clone();
        Some(Self { pattern, ..Self::testing(arm, blocks)? })
    }

    /// The route to the names that `places` need, of the arms that `is_closed` accepts. Each place
    /// comes with whether it is to be borrowed by `&mut`.
    pub fn route_to<'p>(
        places: impl IntoIterator<Item = (&'p Rc<Place>, bool)>,
        is_closed: impl Fn(Arm) -> bool,
    ) -> Route {
        let mut needed: BTreeMap<Arm, Self> = BTreeMap::new();
        for (place, is_mutable) in places {
            Self::note_names(place, is_mutable, &mut needed);
        }
        let mut route = Vec::new();
        // A header uses only the names of outer arms, and those have lower ids.
        while let Some((arm, hop)) = needed.pop_last() {
            if is_closed(arm) {
                let is_mutable = hop.subject.is_borrowed_mutably(&hop.loan);
                for place in hop.subject.places() {
                    Self::note_names(place, is_mutable, &mut needed);
                }
                route.push(hop);
            }
        }
        route.reverse();
        route
    }

    fn note_names(place: &Place, is_mutable: bool, needed: &mut BTreeMap<Arm, Self>) {
        place.index_reads().for_each(|read| Self::note_names(read, false, needed));
        let Some(name) = place.binding() else { return };
        let hop = needed.entry(name.arm).or_insert_with(|| Self {
            arm: name.arm,
            subject: name.subject.clone(),
            pattern: name.route.clone(),
            names: vec![name.clone()],
            loan: Loan::default(),
            iteration: name.iteration,
        });
        if !hop.names.contains(name) {
            hop.names.push(name.clone());
            hop.pattern = name.rebinding_pattern.clone();
        }
        if is_mutable {
            hop.loan.mutable_names.insert(name.clone());
        }
    }
}
