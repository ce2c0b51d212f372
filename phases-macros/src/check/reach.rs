//! Finds the queues whose events can never be of use.

use std::rc::Rc;

use crate::effects::{AccessKind, Effects, PlaceMap};
use crate::errors::Errors;
use crate::ids::CallId;
use crate::ir::{Arm, Place, Probe, ProbeKind};
use crate::model::{Hazard, Moment};

/// Reports each queue of which no sender can be on together with any reader.
pub(super) fn check_readers_are_reached(
    calls: &[CallId],
    effects: &Effects<'_>,
    errors: &mut Errors,
) {
    let mut readers = PlaceMap::<Vec<CallId>>::default();
    let mut sends: Vec<(CallId, &Rc<Place>)> = Vec::new();
    for &call in calls {
        for access in &effects.of_call[call] {
            if access.receives() {
                readers.entry(&access.place.location).push(call);
            } else if access.kind == AccessKind::Send {
                sends.push((call, &access.place));
            }
        }
    }
    let readers_of = |queue: &Place| {
        Vec::from_iter(readers.overlapping(&queue.location).flat_map(|(_, calls)| calls).copied())
    };
    // The queues that are in use, or have been reported.
    let mut settled = PlaceMap::<()>::default();
    effects.resolved.outputs.iter().for_each(|output| *settled.entry(&output.location) = ());
    for &(sender, queue) in &sends {
        if readers_of(queue).into_iter().any(|reader| can_reach(sender, reader, effects)) {
            settled.entry(&queue.location);
        }
    }
    for (sender, queue) in sends {
        let Some(&reader) = readers_of(queue).first() else { continue };
        if settled.overlapping(&queue.location).next().is_none() {
            settled.entry(&queue.location);
            let [sender, reader] = [sender, reader].map(|call| effects.calls[call].label());
            let problem = format!(
                "`{sender}` sends to `{queue}` only while its reader `{reader}` is off, so every event is skipped"
            );
            let help = "list a reader outside the block; to hand something to the next scene, keep it in the state, or send it in `exit { }`";
            errors.at(queue.span, problem, help);
        }
    }
}

/// The two may stand in different arms of a block if the arm can change before the reader skips.
fn can_reach(sender: CallId, reader: CallId, effects: &Effects<'_>) -> bool {
    let (blocks, from, to) = (effects.blocks, &effects.calls[sender], &effects.calls[reader]);
    let is_other_arm = |arm: &&Arm| to.is_in(arm.block) && !to.arms.contains(arm);
    let Some(arm) = from.arms.iter().find(is_other_arm).filter(|_| from.excludes(to, blocks))
    else {
        return true;
    };
    let block = &blocks[arm.block];
    if block.next().is_some() {
        return from.transition.is_some_and(|transition| transition.moment == Moment::Exit);
    }
    from.phase != to.phase
        || reader < sender
        || block.outer.iter().any(|&outer| blocks.is_loop(outer))
}

/// A probe for each place that a system takes as `&Events<_>`, and that nothing empties. The type may
/// be another of that name.
pub(super) fn unemptied_queues(calls: &[CallId], effects: &Effects<'_>) -> Vec<Probe> {
    let arguments = calls.iter().flat_map(|&call| &effects.calls[call].arguments);
    let of_queues = arguments.filter(|argument| argument.param.hazard == Some(Hazard::Queue));
    let mut suspects: Vec<&Rc<Place>> = of_queues.filter_map(|one| one.place.as_ref()).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let accesses = effects.of_call.iter().chain(effects.of_block.iter()).flatten();
    let emptying = accesses.filter(|one| one.receives() || one.kind == AccessKind::Write);
    let mut emptied = PlaceMap::<()>::default();
    for place in emptying.map(|access| &access.place).chain(&effects.resolved.outputs) {
        emptied.entry(&place.location);
    }
    suspects.retain(|queue| emptied.overlapping(&queue.location).next().is_none());
    suspects
        .into_iter()
        .map(|queue| Probe { place: queue.clone(), kind: ProbeKind::Unemptied })
        .collect()
}
