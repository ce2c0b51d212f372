//! The tree of a schedule's systems and groups, once their names have been looked up.

use super::{GroupBody, Lints, Listing, Name, System};
use crate::ids::{IdVec, NodeId};

/// A group always comes before its members.
pub type Nodes = IdVec<NodeId, Node>;

/// An entry of the schedule or a member of a group, with what its path turned out to name.
#[derive(Debug)]
pub struct Node {
    pub listing: Listing,
    /// The group that it is a member of.
    pub parent: Option<NodeId>,
    pub found: Found,
}

#[derive(Debug)]
pub enum Found {
    System {
        item: Item,
        system: System,
    },
    Group {
        item: Item,
        members: Vec<NodeId>,
        body: GroupBody,
        /// The lint attributes on the `group!`.
        lints: Lints,
    },
    /// An entry whose `#[cfg]` is off.
    Absent,
    /// A marker whose `#[cfg]` is on.
    Present,
    /// An item that has no companion.
    Unmarked,
    /// A function with a mistake that has been reported.
    Broken,
    /// A group with such a mistake, so that any name may be a member's.
    Unknown,
}

/// A system or group where it was declared, however it was imported and listed.
#[derive(Clone, Debug)]
pub struct Item {
    pub id: ItemId,
    pub name: Name,
    /// The type of a method.
    pub owner: Option<Name>,
    pub package: Package,
    /// The source file that declares it.
    pub file: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Package {
    /// The one that is being compiled, with its library, binaries and tests.
    Local,
    Other(String),
}

/// Differs between any two systems or groups, even those of one name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemId(pub Name);

impl Node {
    pub fn item(&self) -> Option<&Item> {
        match &self.found {
            Found::System { item, .. } | Found::Group { item, .. } => Some(item),
            _ => None,
        }
    }
}

impl Nodes {
    /// The groups around a node, innermost first.
    pub fn groups_around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[node].parent, |&group| self[group].parent)
    }

    /// The schedule's own entry that a node came in by.
    pub fn entry_of(&self, node: NodeId) -> NodeId {
        self.groups_around(node).last().unwrap_or(node)
    }

    pub fn is_inside(&self, node: NodeId, group: NodeId) -> bool {
        self.groups_around(node).any(|outer| outer == group)
    }
}
