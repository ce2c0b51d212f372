//! From templates to a complete schedule: splices the groups in, gives headers and parameters their
//! places, and sorts the calls. [`Resolved`] documents the result.
//!
//! A part with a mistake is reported and left out, so that the rest can still be checked.

mod arguments;
mod constraints;
mod counts;
mod declarations;
mod except;
mod expression;
mod graph;
mod headers;
mod lookup;
mod loop_order;
mod names;
mod neighbours;
mod operands;
mod outputs;
mod pattern;
mod pattern_tokens;
mod phases;
mod rebind;
mod scope;
mod serde_path;
mod splice;
mod subject;

use std::collections::BTreeSet;

use self::rebind::Rebinder;
use self::scope::Scope;
use self::splice::{Position, Spliced};
use crate::errors::{Errors, Part};
use crate::ids::NodeId;
use crate::ir::{Blocks, Call, Resolved};
use crate::model::{Nodes, Schedule};

pub fn resolve<'a>(schedule: &'a Schedule, nodes: &'a Nodes, errors: &mut Errors) -> Resolved<'a> {
    let mut names = names::Names::new(nodes);
    names.left_out = except::left_out(&names, errors);
    let declarations = declarations::collect(schedule, &names, errors);
    let (phases, written_loops) = phases::arrange(&declarations, errors);

    let mut spliced = splice::splice(schedule, &names, &phases, errors);
    let rebinder = Rebinder::new(&schedule.options, nodes);
    let mut blocks = headers::resolve(&spliced, &phases, &rebinder, errors);
    arguments::resolve(&mut spliced.calls, &blocks, &phases, &rebinder);
    let phase_loops = counts::resolve(&written_loops, &spliced, &blocks, &rebinder, errors);
    let calls = without_mistakes(&mut spliced, &mut blocks, &rebinder, errors);

    let (calls, orders) = constraints::sort(calls, &names, &phases, &blocks, errors);
    let outputs =
        outputs::resolve(&Scope::at(&Position::default(), &blocks, &rebinder), &blocks, &calls);
    let parallels = spliced.parallels;
    Resolved { schedule, nodes, phases, phase_loops, blocks, parallels, calls, orders, outputs }
}

/// Checks the rebindings. Returns the calls that stand in no listing and no block with a mistake.
fn without_mistakes<'a>(
    spliced: &mut Spliced<'a>,
    blocks: &mut Blocks,
    rebinder: &Rebinder<'_>,
    errors: &mut Errors,
) -> Vec<Call<'a>> {
    let mut wrong: BTreeSet<NodeId> = BTreeSet::new();
    for &(node, is_complete) in &spliced.rebound {
        let is_complete =
            is_complete && !wrong.iter().any(|&one| rebinder.nodes.is_inside(one, node));
        if errors.watch(|errors| rebinder.check(node, is_complete, errors)).is_none() {
            wrong.insert(node);
        }
    }
    let is_in_wrong =
        |position: &Position| position.listings.iter().any(|(node, _)| wrong.contains(node));
    for (id, block) in spliced.blocks.with_ids() {
        blocks[id].is_broken |= is_in_wrong(&block.position);
    }
    let (right, dropped): (Vec<_>, Vec<_>) =
        spliced.calls.drain(..).partition(|(call, position)| {
            !is_in_wrong(position) && !call.arms.iter().any(|arm| blocks[arm.block].is_broken)
        });
    if !dropped.is_empty() {
        errors.lose(Part::Call);
    }
    right.into_iter().map(|(call, _)| call).collect()
}
