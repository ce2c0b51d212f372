//! What the names in `before`, `after` and `except` mean.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::errors::Mistake;
use crate::ids::{IdVec, NodeId};
use crate::model::{ItemId, Name, NamePath, Nodes};
use crate::suggest;

pub(super) struct Names<'a> {
    pub nodes: &'a Nodes,
    /// By `#[cfg]` or `#[except]`.
    pub left_out: IdVec<NodeId, bool>,
    /// Nodes by declared name, and by listed name where `use … as` made that differ. A schedule
    /// that names nothing does not pay for it.
    index: OnceCell<BTreeMap<&'a Name, Vec<NodeId>>>,
}

impl<'a> Names<'a> {
    pub fn new(nodes: &'a Nodes) -> Self {
        Self { nodes, left_out: IdVec::default(), index: OnceCell::new() }
    }

    fn index(&self) -> &BTreeMap<&'a Name, Vec<NodeId>> {
        self.index.get_or_init(|| {
            let mut index: BTreeMap<&Name, Vec<NodeId>> = BTreeMap::new();
            for (id, node) in self.nodes.with_ids() {
                let listed = node.listing.path.last();
                index.entry(listed).or_default().push(id);
                if let Some(item) = node.item().filter(|item| item.name != *listed) {
                    index.entry(&item.name).or_default().push(id);
                }
            }
            index
        })
    }

    /// The nodes that `path` names among those that `is_eligible` accepts.
    ///
    /// Qualifiers that end a node's path win over ones that only occur in it. So `physics::gravity`
    /// finds `physics::all::gravity`, unless `physics::gravity` itself is listed.
    pub fn find(&self, path: &NamePath, is_eligible: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let named = self.index().get(path.last()).into_iter().flatten().copied();
        let candidates: Vec<NodeId> = named.filter(|&node| is_eligible(node)).collect();
        if path.qualifiers().is_empty() {
            return candidates;
        }
        let written: Vec<&Name> = path.qualifiers().iter().collect();
        let modules: Vec<&Name> =
            written.iter().copied().filter(|name| !name.is_path_keyword()).collect();
        type Test<'t> = &'t dyn Fn(&[&Name]) -> bool;
        let tests: [Test<'_>; 3] = [
            &|listed| listed.ends_with(&written),
            &|listed| listed.ends_with(&modules),
            &|listed| occur_in_order(&modules, listed),
        ];
        for fits in tests {
            let mut found = candidates.clone();
            found.retain(|&node| fits(&self.qualifiers(node)));
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The paths of the groups around a node, outermost first, and then its own qualifiers.
    fn qualifiers(&self, node: NodeId) -> Vec<&'a Name> {
        let nodes = self.nodes;
        let groups: Vec<NodeId> = nodes.groups_around(node).collect();
        let outer = groups.into_iter().rev().flat_map(|group| &nodes[group].listing.path.0);
        let mut qualifiers: Vec<&Name> =
            outer.chain(nodes[node].listing.path.qualifiers()).collect();
        // A method also goes by its type's declared name, if that was imported under another.
        let owner = nodes[node].item().and_then(|item| item.owner.as_ref());
        qualifiers.extend(owner.filter(|owner| qualifiers.last() != Some(owner)));
        qualifiers
    }

    /// Fails unless all that `path` found are listings of one item.
    pub fn require_one_item(&self, path: &NamePath, found: &[NodeId]) -> Result<(), Mistake> {
        const MOST_SHOWN: usize = 4;
        let mut items: Vec<&ItemId> = Vec::new();
        let mut labels: Vec<&str> = Vec::new();
        for node in found.iter().map(|&node| &self.nodes[node]) {
            if let Some(item) = node.item()
                && items.len() < MOST_SHOWN
                && !items.contains(&&item.id)
            {
                items.push(&item.id);
                labels.push(&node.listing.label);
            }
        }
        if items.len() <= 1 {
            return Ok(());
        }
        let help = match labels.iter().find(|label| !label.contains("::")) {
            Some(bare) => format!(
                "write more of its path; to mean `{bare}`, list and name it as `self::{bare}`"
            ),
            None => format!("write more of its path, as in `{}`", labels[0]),
        };
        let problem =
            format!("`{path}` is ambiguous: the schedule has {}", suggest::listed(&labels));
        Err(Mistake::new(path.last().span(), problem, help))
    }

    /// The name or label of an eligible node that `path` may be a typo for.
    pub fn nearest(&self, path: &NamePath, is_eligible: impl Fn(NodeId) -> bool) -> Option<&str> {
        let mut eligible: BTreeMap<&str, NodeId> = BTreeMap::new();
        for (name, nodes) in self.index() {
            if let Some(&node) = nodes.iter().find(|&&node| is_eligible(node)) {
                eligible.insert(&name.text, node);
            }
        }
        let name = suggest::nearest(&path.last().text, eligible.keys().copied())?;
        // If the name is right, the typo is in the qualifiers.
        Some(if name == path.last().text {
            &self.nodes[eligible[name]].listing.label
        } else {
            name
        })
    }
}

fn occur_in_order(wanted: &[&Name], path: &[&Name]) -> bool {
    let mut rest = path.iter();
    wanted.iter().all(|name| rest.any(|segment| segment == name))
}
