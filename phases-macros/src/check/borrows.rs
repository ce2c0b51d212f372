//! What a system may take at once. These say what the borrow checker would, in terms of systems.

use crate::effects::{self, Access, Cause, Effects, borrows_overlap};
use crate::errors::{Errors, Mistake};
use crate::ids::CallId;
use crate::ir::{Arm, Call};
use crate::model::Param;

pub(super) fn check(id: CallId, effects: &Effects<'_>) -> Result<(), Mistake> {
    let (call, accesses) = (&effects.calls[id], &effects.of_call[id]);
    check_matched_places(call, accesses)?;
    check_overlaps(call, accesses)
}

/// While a system uses a name of a pattern, all of the matched place is borrowed.
fn check_matched_places(call: &Call<'_>, accesses: &[Access]) -> Result<(), Mistake> {
    for named in accesses {
        for inner in named.place.and_matched_places() {
            let (Some(binding), Some(matched)) = (inner.binding(), inner.matched_place()) else {
                break;
            };
            let conflicts = |other: &&Access| {
                !other.place.is_through(binding.arm) && other.borrow_conflicts_with(named)
            };
            let Some(other) = accesses.iter().find(conflicts) else { continue };
            if !borrows_overlap(&other.place, matched) {
                continue;
            }
            let problem = format!(
                "`{}` takes `{}` beside `{}`, which keeps `{}` borrowed",
                call.label(),
                other.place,
                binding.name,
                matched.as_expression(),
            );
            let help = "take only names of the pattern and other fields, or only the larger place";
            return Err(Mistake::new(call.entry_span, problem, help));
        }
    }
    Ok(())
}

fn check_overlaps(call: &Call<'_>, accesses: &[Access]) -> Result<(), Mistake> {
    let with_param = |access| match access {
        &Access { cause: Cause::Param(_, position), .. } => {
            Some((call.arguments[position].param, access))
        }
        _ => None,
    };
    let held: Vec<(&Param, &Access)> =
        accesses.iter().filter(|access| access.is_held()).filter_map(with_param).collect();
    for (position, &second) in held.iter().enumerate() {
        let conflicts = |(_, earlier): &&(&Param, &Access)| earlier.borrow_conflicts_with(second.1);
        if let Some(&first) = held[..position].iter().find(conflicts) {
            return Err(overlap(call, first, second));
        }
    }
    Ok(())
}

fn overlap(
    call: &Call<'_>,
    (first, first_access): (&Param, &Access),
    (second, second_access): (&Param, &Access),
) -> Mistake {
    let first_place = &first_access.place;
    let second_place = &second_access.place;
    let help = if first.role.reads_events() || second.role.reads_events() {
        "a callback that takes its event by value, as in `#[each(hits)] hit: Hit`, leaves the queue free"
    } else if effects::overlap(&first_place.location, &second_place.location) {
        "take only the larger one, or take one of them by value to get a copy"
    } else {
        "Rust cannot borrow two elements at once; take the whole collection, or one element by value"
    };
    let borrows = if first_place == second_place {
        format!("both borrow `{first_place}`")
    } else {
        format!("borrow `{first_place}` and `{second_place}`")
    };
    let problem = format!(
        "the parameters `{}` and `{}` of `{}` overlap: they {borrows}",
        first.name,
        second.name,
        call.label(),
    );
    let is_rebound = !call.listing.rebindings.is_empty();
    Mistake::new(if is_rebound { call.listing.span() } else { second_place.span }, problem, help)
}

/// Checks what the systems of each loop take beside its elements. `calls` are those of one phase, in
/// running order, and share their first `depth` arms. Returns the calls of the loops with a mistake.
pub(super) fn check_loops(
    calls: &[CallId],
    depth: usize,
    effects: &Effects<'_>,
    errors: &mut Errors,
) -> Vec<CallId> {
    let arm_of = |&call: &CallId| effects.calls[call].arms.get(depth).copied();
    let mut rejected = Vec::new();
    for run in calls.chunk_by(|first, second| arm_of(first) == arm_of(second)) {
        let Some(arm) = arm_of(&run[0]) else { continue };
        match errors.check(check_loop(run, arm, effects)) {
            Some(()) => rejected.extend(check_loops(run, depth + 1, effects, errors)),
            None => rejected.extend(run),
        }
    }
    rejected
}

fn check_loop(calls: &[CallId], arm: Arm, effects: &Effects<'_>) -> Result<(), Mistake> {
    let Some(collection) =
        effects.blocks[arm.block].matched_place().filter(|_| effects.blocks.is_loop(arm))
    else {
        return Ok(());
    };
    let accesses = || {
        calls.iter().flat_map(|&call| effects.inside(call, arm).map(move |access| (call, access)))
    };
    let is_lent =
        accesses().any(|(_, access)| access.is_exclusive() && access.place.is_through(arm));
    let conflicts = |(_, access): &(CallId, &Access)| {
        (is_lent || access.is_exclusive())
            && !access.place.is_through(arm)
            && borrows_overlap(&access.place, collection)
    };
    let Some((call, access)) = accesses().find(conflicts) else { return Ok(()) };
    let call = &effects.calls[call];
    let problem = format!(
        "`{}` needs `{}` while its loop has `{}` borrowed",
        call.label(),
        access.place,
        collection.as_expression(),
    );
    let help =
        "list it outside the loop, or keep what it needs of the other elements in another field";
    Err(Mistake::new(call.entry_span, problem, help))
}
