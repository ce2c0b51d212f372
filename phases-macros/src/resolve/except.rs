//! Which nodes `#[except]` and `#[cfg]` leave out.

use super::names::Names;
use crate::errors::{Errors, Part};
use crate::ids::{IdVec, NodeId};
use crate::model::{Found, NamePath};

pub(super) fn left_out(names: &Names<'_>, errors: &mut Errors) -> IdVec<NodeId, bool> {
    let mut left_out = names.nodes.map(|node| matches!(node.found, Found::Absent));
    for (id, node) in names.nodes.with_ids() {
        if node.parent.is_some_and(|group| left_out[group]) {
            left_out[id] = true;
        }
        let except = &node.listing.except;
        if let Found::System { .. } = node.found
            && let Some(first) = except.first()
        {
            let label = &node.listing.label;
            let problem = format!("`{label}` is a system, so it has no members to leave out");
            errors.at(first.last().span(), problem, "remove `#[except]`");
        } else if let Found::Group { .. } = node.found {
            for member in except.iter().flat_map(|path| members(id, path, names, errors)) {
                left_out[member] = true;
            }
        }
    }
    left_out
}

/// The members of `group`, at any depth, that `path` names.
fn members(group: NodeId, path: &NamePath, names: &Names<'_>, errors: &mut Errors) -> Vec<NodeId> {
    let is_member = |node: NodeId| names.nodes.is_inside(node, group);
    let found = names.find(path, is_member);
    if found.is_empty() && !errors.may_have_lost(Part::Entry) {
        let label = &names.nodes[group].listing.label;
        let help = match names.nearest(path, is_member) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "remove it from `#[except]`".into(),
        };
        errors.at(path.last().span(), format!("the group `{label}` has no member `{path}`"), help);
    }
    if errors.check(names.require_one_item(path, &found)).is_none() {
        return Vec::new();
    }
    found
}
