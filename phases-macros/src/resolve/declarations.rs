//! The phases that the schedule and its groups declare, each once.

use std::collections::BTreeMap;

use super::names::Names;
use crate::errors::{Errors, Mistake, Part};
use crate::ids::NodeId;
use crate::ir::BuiltIn;
use crate::limits;
use crate::model::{Found, Name, Nodes, OwnPhases, Schedule};

pub(super) struct Declaration {
    pub phases: OwnPhases,
    /// The listings of the groups that declare it. Empty for the schedule's own.
    pub groups: Vec<NodeId>,
}

/// The schedule's own come first, and then those of the groups in list order. A phase with a mistake is
/// left out.
pub(super) fn collect(
    schedule: &Schedule,
    names: &Names<'_>,
    errors: &mut Errors,
) -> Vec<Declaration> {
    let own = &schedule.options.phases;
    let mut all: Vec<Declaration> = own
        .iter()
        .map(|phases| Declaration { phases: phases.clone(), groups: Vec::new() })
        .collect();
    let own_names: Vec<&Name> = own.iter().flat_map(|phases| phases.item.names()).collect();
    for (group, declared) in of_groups(names) {
        let Some(item) = declared.item.filtered(&mut |name| !own_names.contains(&name)) else {
            continue;
        };
        let phases = OwnPhases { item, ..declared.clone() };
        let is_equal =
            |known: &&mut Declaration| known.phases == phases && !known.groups.contains(&group);
        match all.iter_mut().find(is_equal) {
            Some(known) => known.groups.push(group),
            None => all.push(Declaration { phases, groups: vec![group] }),
        }
    }
    without_taken_names(all, names.nodes, errors)
}

fn of_groups<'a>(names: &Names<'a>) -> Vec<(NodeId, &'a OwnPhases)> {
    let nodes = names.nodes;
    let mut declared = Vec::new();
    for (id, node) in nodes.with_ids().filter(|&(id, _)| !names.left_out[id]) {
        if let Found::Group { body, .. } = &node.found {
            declared.extend(body.phases.iter().map(|phases| (id, phases)));
        }
    }
    declared.sort_by_cached_key(|&(id, _)| {
        let mut way: Vec<NodeId> = [id].into_iter().chain(nodes.groups_around(id)).collect();
        way.reverse();
        way
    });
    declared
}

/// Labels and methods are named after phases in snake case, so those forms must differ too.
fn without_taken_names(
    all: Vec<Declaration>,
    nodes: &Nodes,
    errors: &mut Errors,
) -> Vec<Declaration> {
    let built_in = BuiltIn::ALL.iter().map(|phase| phase.phase().name);
    let mut taken: BTreeMap<String, (Name, Option<NodeId>)> =
        built_in.map(|name| (name.snake_case(), (name, None))).collect();
    let mut kept = Vec::new();
    for Declaration { phases, groups } in all {
        let group = groups.first().copied();
        let mut mistakes = Vec::new();
        let mut is_free = |name: &Name| {
            if let Some((other, owner)) = taken.get(&name.snake_case()) {
                mistakes.push(clash(name, group, other, *owner, nodes));
                return false;
            }
            taken.insert(name.snake_case(), (name.clone(), group));
            true
        };
        let item = phases.item.filtered(&mut is_free);
        mistakes.into_iter().take(1).for_each(|mistake| errors.add(mistake));
        if taken.len() > BuiltIn::ALL.len() + limits::OWN_PHASES {
            let problem = format!("a schedule can declare at most {} phases", limits::OWN_PHASES);
            let help = "order systems within a phase with `before` and `after`";
            errors.at(phases.item.first_name().span(), problem, help);
            errors.lose(Part::Key);
            break;
        }
        kept.extend(item.map(|item| Declaration { phases: OwnPhases { item, ..phases }, groups }));
    }
    kept
}

fn clash(
    name: &Name,
    group: Option<NodeId>,
    other: &Name,
    owner: Option<NodeId>,
    nodes: &Nodes,
) -> Mistake {
    let Some((later, earlier)) =
        group.zip(owner).filter(|(later, earlier)| later != earlier && name == other)
    else {
        let problem = format!("there is already a phase `{other}`");
        return Mistake::new(name.span(), problem, "choose another name");
    };
    let [first, second] = [earlier, later].map(|group| &nodes[group].listing.label);
    let problem = format!("`{first}` and `{second}` declare the phase `{name}` differently");
    let help = "declare it in the schedule's own `phases`, which wins over both";
    Mistake::new(nodes[nodes.entry_of(later)].listing.span(), problem, help)
}
