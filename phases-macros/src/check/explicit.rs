//! `explicit_order`: finds the conflicts that only the list decides.

use std::collections::BTreeMap;

use crate::effects::{Access, Effects, PlaceMap};
use crate::errors::{Errors, Mistake};
use crate::ids::{BlockId, CallId};
use crate::ir::{Block, Blocks, Call, Phase, PhaseOrder, Transition};

/// One access of one call.
#[derive(Clone, Copy)]
struct Use<'a> {
    id: CallId,
    call: &'a Call<'a>,
    access: &'a Access,
}

/// The uses of each place so far, in running order.
#[derive(Default)]
struct Uses<'a> {
    reads: PlaceMap<Vec<Use<'a>>>,
    writes: PlaceMap<Vec<Use<'a>>>,
}

/// Reports each call of a phase that conflicts with an earlier one, if no constraint orders them.
pub(super) fn check_calls(
    effects: &Effects<'_>,
    order: &PhaseOrder<'_>,
    phase: &Phase,
    errors: &mut Errors,
) {
    let Effects { calls, blocks, .. } = effects;
    // Each `enter { }` and `exit { }` has its fixed turn, and so a history of its own.
    let mut histories: BTreeMap<Option<Transition>, Uses<'_>> = BTreeMap::new();
    for &id in &order.calls {
        let call = &calls[id];
        let history = histories.entry(call.transition).or_default();
        let uses: Vec<Use<'_>> =
            effects.of_call[id].iter().map(|access| Use { id, call, access }).collect();
        for &later in &uses {
            if let Some(earlier) = history.unordered_conflict(later, order, blocks) {
                errors.add(mistake(earlier, later, phase));
                break;
            }
        }
        uses.into_iter().for_each(|one| history.add(one));
    }
}

impl<'a> Uses<'a> {
    fn unordered_conflict(
        &self,
        later: Use<'_>,
        order: &PhaseOrder<'_>,
        blocks: &Blocks,
    ) -> Option<Use<'a>> {
        let find = |uses: &PlaceMap<Vec<Use<'a>>>| {
            let lists = uses.overlapping(&later.access.place.location);
            lists.flat_map(|(_, list)| list.iter().rev().copied()).find(|earlier| {
                !order.demands(earlier.id, later.id) && !later.call.excludes(earlier.call, blocks)
            })
        };
        let write = find(&self.writes);
        if later.access.writes() { write.or_else(|| find(&self.reads)) } else { write }
    }

    fn add(&mut self, new: Use<'a>) {
        let place = &new.access.place.location;
        if !new.access.writes() {
            return self.reads.entry(place).push(new);
        }
        // Whatever conflicts with an earlier use of this place also conflicts with this write,
        // unless it is in another arm than the write. Forgetting the uses that the write stands
        // for keeps a long chain from taking quadratic time.
        let is_still_needed = |old: &Use<'_>| !old.call.arms.starts_with(&new.call.arms);
        self.reads.entry(place).retain(is_still_needed);
        self.writes.entry(place).retain(is_still_needed);
        self.writes.entry(place).push(new);
    }
}

fn action(Use { call, access, .. }: Use<'_>) -> String {
    format!("`{}` {}", call.label(), access.action())
}

fn mistake(earlier: Use<'_>, later: Use<'_>, phase: &Phase) -> Mistake {
    let problem = format!(
        "{} and {}, and only the list orders them in `{}`",
        action(earlier),
        action(later),
        phase.name,
    );
    let help = format!(
        "`explicit_order` is on; put `#[after({})]` on this entry, or `after` in its `#[system]`",
        earlier.call.label()
    );
    Mistake::new(later.call.entry_span, problem, help)
}

/// Reports each condition that reads what a system outside its block writes, if no constraint
/// says which comes first. A condition is checked just before its block's first call.
pub(super) fn check_conditions(
    effects: &Effects<'_>,
    order: &PhaseOrder<'_>,
    phase: &Phase,
    errors: &mut Errors,
) {
    let calls = effects.calls;
    let mut writes = PlaceMap::<Vec<Use<'_>>>::default();
    let mut blocks: BTreeMap<BlockId, Vec<CallId>> = BTreeMap::new();
    for &id in &order.calls {
        let call = &calls[id];
        for access in effects.of_call[id].iter().filter(|access| access.writes()) {
            writes.entry(&access.place.location).push(Use { id, call, access });
        }
        for arm in
            call.arms.iter().filter(|arm| call.transition.is_none_or(|one| one.scene < **arm))
        {
            blocks.entry(arm.block).or_default().push(id);
        }
    }
    // What a loop's header reads is what its systems take, and those have been checked.
    blocks.retain(|&block, _| effects.blocks[block].as_loop().is_none());
    for (block, members) in blocks {
        let first = members[0];
        let is_unordered = |write: &&Use<'_>| {
            let is_ordered = if write.id < first {
                members.iter().all(|&member| order.demands(write.id, member))
            } else {
                members.iter().any(|&member| member == write.id || order.demands(member, write.id))
            };
            !is_ordered
                && !calls[first].excludes(write.call, effects.blocks)
                && calls[first].transition == write.call.transition
        };
        for read in &effects.of_block[block] {
            if let Some(write) = writes
                .overlapping(&read.place.location)
                .flat_map(|(_, uses)| uses)
                .find(is_unordered)
            {
                let block = &effects.blocks[block];
                let read = Use { id: first, call: &calls[first], access: read };
                errors.add(condition_mistake(block, read, *write, phase));
                break;
            }
        }
    }
}

fn condition_mistake(block: &Block, read: Use<'_>, write: Use<'_>, phase: &Phase) -> Mistake {
    let problem = format!(
        "{} and the condition of `{}` reads `{}`, and only the list orders them in `{}`",
        action(write),
        read.call.label(),
        read.access.place,
        phase.name,
    );
    let side = if write.id < read.id { "after" } else { "before" };
    let help =
        format!("`explicit_order` is on; put `#[{side}({})]` on this block", write.call.label());
    Mistake::new(block.span, problem, help)
}
