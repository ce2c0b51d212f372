//! Which systems are declared beside each other, for a constraint that says `self::name`.
//!
//! A macro cannot ask for the module of an item. It knows the source file, and the path that the list
//! has for it.

use super::names::Names;
use crate::effects::syntax::is_variable;
use crate::ids::NodeId;
use crate::model::{ListingKind, Name};

impl<'a> Names<'a> {
    /// Whether the two may be declared in one module.
    pub fn may_be_beside(&self, first: NodeId, second: NodeId) -> bool {
        let items = self.nodes[first].item().zip(self.nodes[second].item());
        items.is_none_or(|(one, other)| (&one.package, &one.file) == (&other.package, &other.file))
            && self.module(first).zip(self.module(second)).is_none_or(|(one, other)| one == other)
    }

    /// Whether the lists say that the two are in one module.
    pub fn is_listed_beside(&self, first: NodeId, second: NodeId) -> bool {
        self.module(first) == self.module(second) && self.may_be_beside(first, second)
    }

    /// The last name of the node's module, unless it may have been imported from anywhere.
    fn module(&self, id: NodeId) -> Option<&'a Name> {
        let node = &self.nodes[id];
        let mut qualifiers = node.listing.path.qualifiers().iter().rev();
        let is_method = matches!(node.listing.kind, ListingKind::Method);
        let last = qualifiers.find(|name| !is_method || is_variable(&name.ident));
        let file = |node: NodeId| self.nodes[node].item().map(|item| &item.file);
        match (last, node.parent) {
            (Some(name), None) if name.text == "self" => Some(name),
            (Some(name), _) if !name.is_path_keyword() => Some(name),
            (Some(name), _) if name.text != "self" => None,
            (_, Some(group)) if file(group) == file(id) => self.module(group),
            _ => None,
        }
    }
}
