//! Patterns, and the names that they bind.

use std::collections::BTreeSet;
use std::rc::Rc;

use proc_macro2::{Ident, Span};

use super::{Arm, Iteration, Location, Ownership, PatternTokens, Subject};
use crate::model::Name;

#[derive(Debug)]
pub struct Pattern {
    pub tokens: Rc<PatternTokens>,
    /// As the user wrote it.
    pub text: String,
    /// As the plan shows it: only the variant's path, if that is all that the pattern tests.
    pub label: String,
    /// The variant that the whole pattern is, if that is known.
    pub variant: Option<Name>,
    pub names: Vec<Rc<Binding>>,
    /// The parts of the subject that decide whether the pattern matches.
    pub tests: Vec<Location>,
    /// The names can only be found by testing their own values, as in `(x @ 1.., _) | (_, x @ 1..)`.
    /// A change through a name then counts as any other change to the subject.
    pub tests_its_names: bool,
    /// The span of a `..` that stands for fields.
    pub rest: Option<Span>,
}

/// A name that the pattern of a block binds.
pub struct Binding {
    pub arm: Arm,
    pub name: Name,
    /// The variable in the generated code. It differs from the name if that hides an outer one, so
    /// that both can be in scope.
    pub ident: Ident,
    pub subject: Rc<Subject>,
    /// `Some` if the block is a loop.
    pub iteration: Option<Iteration>,
    /// The variable is a reference that the generated code takes. If not, it is an *item*, which may
    /// be a reference, a smart pointer or a value.
    pub is_reference: bool,
    pub ownership: Ownership,
    pub location: Location,
    /// The way from the subject to the name, as the plan shows it, such as `.Run.player`.
    pub serde_path: String,
    /// The names that the subject is reached through, at any distance.
    pub ancestors: BTreeSet<Rc<Binding>>,
    /// The arms, of loops or not, whose names hold all that this name can reach.
    pub element_of: BTreeSet<Arm>,
    /// A pattern that matches whenever this part exists, and binds no other name. For `player` in
    /// `Playing(Level { player, lives: 0, .. })`, it is `Playing(Level { player, .. })`.
    pub route: Rc<PatternTokens>,
    /// A pattern that binds all the arm's names again, whatever has been written to them.
    pub rebinding_pattern: Rc<PatternTokens>,
}

order_by!(Binding, |binding| (binding.arm, &binding.name));

impl std::fmt::Debug for Binding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {:?}", self.name, self.arm)
    }
}
