//! Finds the systems and groups that a `before` or `after` names.
//!
//! A constraint that was written in another package knows nothing of the game. So it must not take
//! one of the game's systems for the one that it means, just because the names are the same.

use super::names::Names;
use crate::effects::syntax::is_variable;
use crate::ids::NodeId;
use crate::model::{Constraint, Found, NamePath, Package};

/// A constraint where it was listed.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    pub constraint: &'a Constraint,
    pub node: NodeId,
    /// The package that wrote the constraint.
    pub author: &'a Package,
    /// The constraint stands in the system's attribute, and not on its entry.
    pub is_declared: bool,
}

pub(super) enum Lookup {
    /// Empty if the named systems were left out.
    Nodes(Vec<NodeId>),
    /// Another package wrote the constraint, and only the game has anything of that name.
    OnlyTheGames(Vec<NodeId>),
    Unknown,
}

/// Whose name a node goes by, as the author of a constraint sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Author,
    ThirdParty,
    Game,
}

impl<'a> Names<'a> {
    /// The constraints of a node: those of its `#[system]`, and those of its entry.
    pub fn constraints(&self, id: NodeId) -> Vec<Listed<'a>> {
        let node = &self.nodes[id];
        let mut listed = Vec::new();
        if let Found::System { item, system } = &node.found {
            let author = &item.package;
            listed.extend(system.constraints.iter().map(|constraint| Listed {
                constraint,
                node: id,
                author,
                is_declared: true,
            }));
        }
        let author = self.author_of_list(node.parent);
        listed.extend(node.listing.constraints.iter().map(|constraint| Listed {
            constraint,
            node: id,
            author,
            is_declared: false,
        }));
        listed
    }

    /// Who wrote the list of a group, or of the schedule if there is no group.
    fn author_of_list(&self, group: Option<NodeId>) -> &'a Package {
        let item = group.and_then(|group| self.nodes[group].item());
        item.map_or(&Package::Local, |item| &item.package)
    }

    /// Looks in the node's own group first, then in the groups around that, then in the schedule.
    ///
    /// In a system's attribute, `self::name` means only the item beside that system. So does a plain name
    /// that several items have.
    pub fn look_up(&self, listed: Listed<'_>) -> Lookup {
        let Listed { constraint, node, is_declared, .. } = listed;
        let scopes: Vec<Option<NodeId>> =
            self.nodes.groups_around(node).map(Some).chain([None]).collect();
        let (path, lookup) = match &constraint.other.0[..] {
            [first, rest @ ..]
                if is_declared
                    && first.text == "self"
                    && rest.iter().rev().skip(1).all(|name| !is_variable(&name.ident)) =>
            {
                let path = NamePath(rest.to_vec());
                let found = self
                    .search(&path, &scopes, scopes.len(), &|other| self.may_be_beside(node, other));
                (path, found.map_or(Lookup::Unknown, Lookup::Nodes))
            }
            _ => (constraint.other.clone(), self.look_up_anywhere(listed, &scopes)),
        };
        let Lookup::Nodes(mut found) = lookup else { return lookup };
        for is_beside in [Self::may_be_beside, Self::is_listed_beside] {
            let beside: Vec<NodeId> =
                found.iter().copied().filter(|&other| is_beside(self, node, other)).collect();
            if is_declared && !beside.is_empty() && self.require_one_item(&path, &found).is_err() {
                found = beside;
            }
        }
        Lookup::Nodes(found)
    }

    fn look_up_anywhere(&self, listed: Listed<'_>, scopes: &[Option<NodeId>]) -> Lookup {
        let Listed { constraint, author, .. } = listed;
        let path = &constraint.other;
        // In a list that the game did not write, no name is the game's.
        let closed =
            scopes.iter().take_while(|&&scope| self.author_of_list(scope) != &Package::Local);
        let closed = if *author == Package::Local { scopes.len() } else { closed.count() };
        if let Some(found) = self.search(path, scopes, closed, &|_| true) {
            return Lookup::Nodes(found);
        }
        for owner in [Owner::Author, Owner::ThirdParty, Owner::Game] {
            let is_owned = |other: NodeId| self.owner(other, path, author) == owner;
            match self.search(path, scopes, scopes.len(), &is_owned) {
                Some(found) if owner == Owner::Game => return Lookup::OnlyTheGames(found),
                Some(found) => return Lookup::Nodes(found),
                None => {}
            }
        }
        Lookup::Unknown
    }

    /// Finds the nearest of the first `count` scopes that has the name.
    ///
    /// If all that it has of that name was left out, the name goes on to mean those items and no
    /// others. They count only where they are listed again.
    fn search(
        &self,
        path: &NamePath,
        scopes: &[Option<NodeId>],
        count: usize,
        is_eligible: &dyn Fn(NodeId) -> bool,
    ) -> Option<Vec<NodeId>> {
        let is_in = |node: NodeId, scope: Option<NodeId>| {
            scope.is_none_or(|group| self.nodes.is_inside(node, group))
        };
        let id_of = |node: NodeId| self.nodes[node].item().map(|item| &item.id);
        for &scope in &scopes[..count] {
            let present = self
                .find(path, |node| is_in(node, scope) && is_eligible(node) && !self.left_out[node]);
            if !present.is_empty() {
                return Some(present);
            }
            let left_out = self.find(path, |node| is_in(node, scope) && is_eligible(node));
            if left_out.is_empty() {
                continue;
            }
            let items: Vec<_> = left_out.into_iter().filter_map(id_of).collect();
            let is_relisted = |node: NodeId| {
                !self.left_out[node] && id_of(node).is_some_and(|id| items.contains(&id))
            };
            let mut relistings = scopes
                .iter()
                .map(|&outer| self.find(path, |node| is_in(node, outer) && is_relisted(node)));
            return Some(relistings.find(|found| !found.is_empty()).unwrap_or_default());
        }
        None
    }

    fn owner(&self, id: NodeId, path: &NamePath, author: &Package) -> Owner {
        let node = &self.nodes[id];
        let lister = self.author_of_list(node.parent);
        let package = match node.item() {
            // `use plugin::blur as input;` makes `input` a name of the game's.
            Some(item)
                if item.name == *path.last() || !node.listing.path.qualifiers().is_empty() =>
            {
                &item.package
            }
            _ => lister,
        };
        match package {
            Package::Local => Owner::Game,
            _ if package == author => Owner::Author,
            Package::Other(_) => Owner::ThirdParty,
        }
    }

    /// Whether the game itself says how the node of `listed` and the name in it are ordered.
    pub fn is_settled_by_game(&self, listed: Listed<'_>) -> bool {
        let nodes = self.nodes.groups_around(listed.node).chain([listed.node]);
        nodes.flat_map(|node| self.constraints(node)).any(|other| {
            *other.author == Package::Local
                && other.constraint.other.last() == listed.constraint.other.last()
        })
    }
}
