//! What a name means where an entry stands.
//!
//! A name is looked for among the patterns of its own list first. If it is not there and the list is a
//! group's, the rebindings of that group's entry apply, and the search goes on where that entry stands.
//! At the top, what is left is a field of the state.

use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenTree};

use super::expression::{self, Usage};
use super::rebind::{Rebinder, Wanted};
use super::splice::Position;
use crate::effects::syntax::is_variable;
use crate::gather::paths::{self, HasPaths, Qualified};
use crate::ids::NodeId;
use crate::ir::{Binding, Blocks, Expression, Place, Root};
use crate::model::{Name, Node, Options, Segment, SegmentKind};

/// Whether the variable that a header has written is the root of its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    AsWritten,
    Other,
}

#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub options: &'a Options,
    rebinder: &'a Rebinder<'a>,
    /// The names that the blocks around bind, innermost last.
    names: Vec<Rc<Binding>>,
    /// The listings that the entry came in by, outermost first, each with how many of the names are
    /// bound outside it.
    listings: Vec<(NodeId, usize)>,
    /// See [`Place::is_in_two_methods`].
    pub is_in_two_methods: bool,
}

impl<'a> Scope<'a> {
    pub fn at(position: &Position, blocks: &Blocks, rebinder: &'a Rebinder<'a>) -> Self {
        let count_names = |&(node, arms): &(NodeId, usize)| {
            (node, blocks.names_in(&position.arms[..arms]).count())
        };
        Self {
            options: rebinder.options,
            rebinder,
            names: blocks.names_in(&position.arms).cloned().collect(),
            listings: position.listings.iter().map(count_names).collect(),
            is_in_two_methods: false,
        }
    }

    pub fn with(&self, names: &[Rc<Binding>]) -> Self {
        let mut scope = self.clone();
        scope.names.extend_from_slice(names);
        scope
    }

    /// The scope in which the listing at `depth` stands.
    fn outside(&self, depth: usize) -> Self {
        let names = self.names[..self.listings[depth].1].to_vec();
        Self { names, listings: self.listings[..depth].to_vec(), ..*self }
    }

    /// The group in whose list a header stands.
    pub fn group(&self) -> Option<&'a Node> {
        self.listings.last().map(|&(node, _)| &self.rebinder.nodes[node])
    }

    /// Makes the paths of a header mean what they do in its group's module.
    pub fn qualify(&self, syntax: &mut dyn HasPaths) -> Qualified {
        self.group().map(|group| paths::qualify(syntax, &group.listing)).unwrap_or_default()
    }

    /// Whether the generated code has a variable of this name here, be it visible to the list or not.
    pub fn has_variable(&self, name: &Name) -> bool {
        self.names.iter().any(|binding| binding.name == *name)
    }

    /// The name as a pattern of the entry's own list binds it.
    pub fn own_binding(&self, name: &Name) -> Option<&Rc<Binding>> {
        let outer = self.listings.last().map_or(0, |&(_, outer)| outer);
        self.names[outer..].iter().rfind(|binding| binding.name == *name)
    }

    /// Whether a variable in a header is the phase's time.
    pub fn is_time(&self, name: &Name) -> bool {
        name.text == "time" && self.own_binding(name).is_none()
    }

    /// The place that a header means by `variable` and `segments`. `None` if it is no name of ours.
    pub fn place(&self, variable: &Ident, mut segments: Vec<Segment>) -> Option<(Place, Spelling)> {
        let name = Name::new(variable.clone());
        let root = self.options.variable_named(&name).filter(|_| self.own_binding(&name).is_none());
        let is_free = self.group().is_some() && is_variable(variable) && !self.is_time(&name);
        if root.is_none() && !is_free && self.own_binding(&name).is_none() {
            return None;
        }
        let indices = self.indices(&mut segments);
        if root.is_none() {
            segments.insert(0, Segment::field(name));
        }
        let mut wanted = Wanted::of_header(root, segments, indices, variable.span());
        let place = self.look_up(&mut wanted);
        let is_as_written = !wanted.is_rebound && (root.is_some() || place.binding().is_some());
        Some((place, if is_as_written { Spelling::AsWritten } else { Spelling::Other }))
    }

    /// Follows `wanted` outwards, and leaves it as the last rebinding has made it.
    pub fn look_up(&self, wanted: &mut Wanted<'_>) -> Place {
        let mut names = &self.names[..];
        for (depth, &(node, outer)) in self.listings.iter().enumerate().rev() {
            if wanted.binding_among(&names[outer..]).is_some() {
                break;
            }
            names = &names[..outer];
            let is_bound = |name: &Name| self.is_bound_outside(name, depth);
            let indices = |segments: &mut [Segment]| self.outside(depth).indices(segments);
            self.rebinder.apply(node, wanted, &is_bound, &indices);
        }
        let (root, segments) = match wanted.binding_among(names) {
            Some(binding) => (Root::Binding(binding.clone()), &wanted.segments[1..]),
            None => (Root::Variable(wanted.variable), &wanted.segments[..]),
        };
        let place = Place::new(root, segments.to_vec(), wanted.indices.clone(), wanted.span);
        Place { is_in_two_methods: self.is_in_two_methods, ..place }
    }

    /// Whether `name` is a pattern's name where the listing at `depth` stands.
    fn is_bound_outside(&self, name: &Name, depth: usize) -> bool {
        let is_rebound = |&&(node, _): &&(NodeId, usize)| {
            self.rebinder.nodes[node].listing.rebindings.iter().any(|one| one.key == *name)
        };
        let hidden = self.listings[..depth].iter().rfind(is_rebound).map_or(0, |&(_, outer)| outer);
        self.names[hidden..self.listings[depth].1].iter().any(|binding| binding.name == *name)
    }

    /// A place that no rebinding reaches.
    pub fn plain_place(&self, root: Root, mut segments: Vec<Segment>, span: Span) -> Place {
        let indices = self.indices(&mut segments);
        Place::new(root, segments, indices, span)
    }

    /// Resolves the computed indices among `segments`, and gives each its resolved text.
    fn indices(&self, segments: &mut [Segment]) -> Vec<Rc<Expression>> {
        let index = |segment: &mut Segment| {
            let (SegmentKind::Computed(text), TokenTree::Group(brackets)) =
                (&mut segment.kind, &segment.token)
            else {
                return None;
            };
            let index = expression::resolve(&brackets.stream(), Usage::Operand, self);
            text.clone_from(&index.text);
            Some(Rc::new(index))
        };
        segments.iter_mut().filter_map(index).collect()
    }
}
