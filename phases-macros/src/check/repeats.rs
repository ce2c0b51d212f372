//! Refuses a system that is listed twice in exactly the same way, unless `#[again]` says so.

use std::collections::{BTreeMap, BTreeSet};

use crate::errors::{Errors, Mistake, Part};
use crate::ids::{NodeId, PhaseId};
use crate::ir::{Arm, Blocks, Call, Form, MatchBlock, Place};
use crate::model::{ConditionKind, Found, ItemId, Nodes};

/// All that can make two calls differ.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CallKey<'a> {
    item: &'a ItemId,
    phase: PhaseId,
    type_arguments: String,
    places: Vec<&'a Place>,
    arms: Vec<ArmKey<'a>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ArmKey<'a> {
    /// Two blocks with the same condition are alike.
    Condition {
        kind: ConditionKind,
        text: &'a str,
        group: Option<&'a ItemId>,
        position: usize,
    },
    Other(Arm),
}

/// Reports the first repeat of each call. A group that is listed twice is one mistake.
pub(super) fn check(calls: &[&Call<'_>], blocks: &Blocks, nodes: &Nodes, errors: &mut Errors) {
    let mut firsts: BTreeMap<CallKey<'_>, &Call<'_>> = BTreeMap::new();
    let mut reported_calls = BTreeSet::new();
    let mut reported_entries = BTreeSet::new();
    let mut repeating_entries = BTreeSet::new();
    for &call in calls {
        let first = *firsts.entry(key(call, blocks)).or_insert(call);
        if first.node == call.node {
            continue;
        }
        repeating_entries.insert(call.entry);
        if call.again.is_none()
            && reported_calls.insert(first.node)
            && reported_entries.insert((first.entry, call.entry))
        {
            errors.add(mistake(first, call));
        }
    }
    // The entry that an `#[again]` repeats may have been left out of this build.
    let is_complete = !nodes.iter().any(|node| matches!(node.found, Found::Absent));
    if is_complete && !errors.may_have_lost(Part::Call) {
        report_needless(calls, nodes, repeating_entries, errors);
    }
}

/// Reports each `#[again]` on an entry of the schedule that repeats nothing. One in a group may be
/// there for another schedule.
fn report_needless(
    calls: &[&Call<'_>],
    nodes: &Nodes,
    mut done: BTreeSet<NodeId>,
    errors: &mut Errors,
) {
    for call in calls {
        let listing = &nodes[call.entry].listing;
        if let Some(span) = listing.again
            && done.insert(call.entry)
        {
            let problem = format!("`{}` repeats no earlier entry", listing.label);
            let help = "remove `#[again]`; it is for the same bindings, phase and conditions";
            errors.at(span, problem, help);
        }
    }
}

fn key<'a>(call: &'a Call<'_>, blocks: &'a Blocks) -> CallKey<'a> {
    let arms = call.arms.iter().map(|&arm| match &blocks[arm.block].form {
        Form::Condition(condition) => ArmKey::Condition {
            kind: condition.kind,
            text: &condition.expression.text,
            group: condition.expression.group.as_ref(),
            position: arm.position,
        },
        Form::Match(MatchBlock { if_let: Some(text), .. }) => {
            ArmKey::Condition { kind: ConditionKind::If, text, group: None, position: arm.position }
        }
        _ => ArmKey::Other(arm),
    });
    CallKey {
        item: &call.item.id,
        phase: call.phase,
        type_arguments: call.listing.type_arguments().to_string(),
        places: call.places().map(|place| &**place).collect(),
        arms: arms.collect(),
    }
}

fn mistake(first: &Call<'_>, second: &Call<'_>) -> Mistake {
    const ALIKE: &str = "with the same bindings, phase and conditions";
    let span = first.entry_span;
    let name = &second.system.name;
    let mistake = if first.label() == second.label() {
        let problem = format!("`{}` is listed twice {ALIKE}", first.label());
        Mistake::new(span, problem, "remove one; to run it twice, put `#[again]` on the second")
    } else {
        let labels = format!("as `{}` and as `{}`", first.label(), second.label());
        let help = format!("remove one, or put `#[except({name})]` on its group");
        Mistake::new(span, format!("`{name}` is listed twice, {labels}, {ALIKE}"), help)
    };
    mistake.up_to(second.entry_span)
}
