//! The names that an expression or a parameter can use.

use std::rc::Rc;

use proc_macro2::{Group, Span, TokenTree};

use super::expression::{self, Usage};
use crate::ir::{Arm, Binding, Blocks, Expression, Place, Root};
use crate::model::{Name, Options, Segment, SegmentKind};

#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub options: &'a Options,
    /// The names that the blocks around bind, innermost last.
    names: Vec<Rc<Binding>>,
    /// See [`Place::is_in_two_methods`].
    pub is_in_two_methods: bool,
}

impl<'a> Scope<'a> {
    pub fn inside(options: &'a Options, arms: &[Arm], blocks: &Blocks) -> Self {
        Self { options, names: blocks.names_in(arms).cloned().collect(), is_in_two_methods: false }
    }

    pub fn with(&self, names: &[Rc<Binding>]) -> Self {
        Self { names: [&self.names[..], names].concat(), ..*self }
    }

    pub fn binding(&self, name: &Name) -> Option<&Rc<Binding>> {
        self.names.iter().rfind(|binding| binding.name == *name)
    }

    pub fn root(&self, name: &Name) -> Option<Root> {
        let binding = self.binding(name).cloned().map(Root::Binding);
        binding.or_else(|| self.options.variable_named(name).map(Root::Variable))
    }

    /// Resolves the indices among `segments`.
    pub fn place(&self, root: Root, segments: Vec<Segment>, span: Span) -> Place {
        let index = |segment: &Segment| match (&segment.kind, &segment.token) {
            (SegmentKind::Computed(_), TokenTree::Group(brackets)) => Some(self.index(brackets)),
            _ => None,
        };
        let indices = segments.iter().filter_map(index).collect();
        Place {
            is_in_two_methods: self.is_in_two_methods,
            ..Place::new(root, segments, indices, span)
        }
    }

    fn index(&self, brackets: &Group) -> Rc<Expression> {
        expression::resolve(&brackets.stream(), Usage::Operand, self).into()
    }
}
