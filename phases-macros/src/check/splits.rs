//! Checks the loops that a constraint has split in two.
//!
//! Each piece goes through the elements anew, and checks the blocks in the loop anew. That must not
//! change what the loop means.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::effects::{Access, Effects, overlap};
use crate::errors::{Errors, Mistake};
use crate::ids::{BlockId, CallId};
use crate::ir::{Arm, Form, OrderedPair, Ownership, PhaseOrder, Place, Probe, ProbeKind, Root};

/// A block whose calls a split loop has parted.
struct Parted<'a> {
    effects: &'a Effects<'a>,
    block: BlockId,
    /// The outermost loop that is split, which may be the block itself.
    split_loop: Arm,
    /// The phase's calls from the block's first to its last.
    calls: &'a [CallId],
    /// How many of those come before the last piece.
    last_piece: usize,
}

/// Reports the first split of each loop that has a mistake.
pub(super) fn check(
    order: &PhaseOrder<'_>,
    effects: &Effects<'_>,
    probes: &mut Vec<Probe>,
    errors: &mut Errors,
) {
    let Effects { calls, blocks, .. } = effects;
    if order.pairs.is_empty() {
        return;
    }
    let mut extents: BTreeMap<BlockId, Range<usize>> = BTreeMap::new();
    // For each parted block: its split loop, and the position at which its last piece begins.
    let mut parted: BTreeMap<BlockId, (Arm, usize)> = BTreeMap::new();
    for (position, &call) in order.calls.iter().enumerate() {
        let mut split_loop = None;
        for &arm in &calls[call].arms {
            let Some(extent) = extents.get(&arm.block).cloned() else {
                extents.insert(arm.block, position..position + 1);
                continue;
            };
            let since_last = &order.calls[extent.end..position];
            let loops =
                calls[call].arms.iter().filter(|&&outer| outer <= arm && blocks.is_loop(outer));
            split_loop = split_loop.or_else(|| {
                loops
                    .copied()
                    .find(|outer| since_last.iter().any(|&other| !calls[other].is_in(outer.block)))
            });
            if let Some(split_loop) = split_loop.filter(|_| !since_last.is_empty()) {
                parted.insert(arm.block, (split_loop, position));
            }
            extents.insert(arm.block, extent.start..position + 1);
        }
    }

    let mut reported = Vec::new();
    for (block, (split_loop, position)) in parted {
        let extent = extents[&block].clone();
        let last_piece = position - extent.start;
        let parted = Parted { effects, block, split_loop, calls: &order.calls[extent], last_piece };
        // The proof of fusing refuses any split of its loop.
        if !blocks[split_loop.block].is_fused()
            && !reported.contains(&split_loop)
            && let Some(reason) = parted.objection(probes)
        {
            reported.push(split_loop);
            errors.add(parted.mistake(&reason, order));
        }
    }
}

impl Parted<'_> {
    /// Why the block cannot be evaluated once for each piece.
    fn objection(&self, probes: &mut Vec<Probe>) -> Option<String> {
        let block = &self.effects.blocks[self.block];
        if block.consumes() {
            return Some("each piece would take something else out of its header".into());
        }
        let label = |access: &Access| {
            access.cause.call().map_or("", |call| self.effects.calls[call].label())
        };
        let earlier = || self.accesses(&self.calls[..self.last_piece]);
        if let Form::Loop(loop_block) = &block.form {
            if !self.uses_element() {
                return Some("its systems take nothing of the element, so each would run all its turns at once".into());
            }
            let is_filtered = |write: &&Access| {
                loop_block.filtered.iter().any(|part| overlap(part, &write.place.location))
            };
            if let Some(write) = earlier().filter(|access| access.writes()).find(is_filtered) {
                return Some(format!(
                    "`{}` {}, so the loop's filter could give other elements",
                    label(write),
                    write.action()
                ));
            }
        } else {
            for read in &self.effects.of_block[self.block] {
                // The last piece changes only its own element, after that has been checked.
                let calls = if read.place.is_in_element(self.split_loop) {
                    &self.calls[..self.last_piece]
                } else {
                    self.calls
                };
                if let Some(write) = self.accesses(calls).find(|access| access.conflicts_with(read))
                {
                    return Some(format!(
                        "`{}` {}, so a block in the loop could choose another arm",
                        label(write),
                        write.action()
                    ));
                }
            }
        }
        for write in earlier().filter(|access| access.writes()) {
            let Some(name) = write.place.bindings().find(|name| name.arm.block == self.block)
            else {
                continue;
            };
            match name.ownership {
                Ownership::Owned => {
                    return Some(format!(
                        "`{}` changes `{}`, and the next piece would get a new one",
                        label(write),
                        name.name
                    ));
                }
                Ownership::Unknown => {
                    let place = Place::whole(Root::Binding(name.clone()), write.place.span);
                    probes.push(Probe { place, kind: ProbeKind::Lasting });
                }
                Ownership::Borrowed => {}
            }
        }
        None
    }

    fn accesses<'c>(&'c self, calls: &'c [CallId]) -> impl Iterator<Item = &'c Access> {
        calls.iter().flat_map(|&call| &self.effects.of_call[call])
    }

    fn uses_element(&self) -> bool {
        let arm = Arm::first(self.block);
        let members = self.calls.iter().filter(|&&call| self.effects.calls[call].is_in(self.block));
        members.into_iter().any(|&call| {
            let subjects = self.effects.calls[call]
                .arms
                .iter()
                .filter_map(|one| self.effects.blocks[one.block].matched_place());
            let mut places =
                self.effects.inside(call, arm).map(|access| &access.place).chain(subjects);
            places.any(|place| place.arm() == Some(arm))
        })
    }

    fn mistake(&self, reason: &str, order: &PhaseOrder<'_>) -> Mistake {
        let Effects { calls, blocks, .. } = self.effects;
        let split_loop = &blocks[self.split_loop.block];
        let header = split_loop.subject().map_or("", |subject| &subject.text);
        let is_inside = |call: CallId| calls[call].is_in(self.split_loop.block);
        let is_between = |call: CallId| !is_inside(call) && self.calls.binary_search(&call).is_ok();
        let enters = |pair: &&OrderedPair<'_>| is_between(pair.earlier) && is_inside(pair.later);
        let crosses = |pair: &&OrderedPair<'_>| is_inside(pair.earlier) != is_inside(pair.later);
        let help = "move that system into the loop, or let it run before or after all of the loop";
        let Some(pair) =
            order.pairs.iter().find(enters).or_else(|| order.pairs.iter().find(crosses))
        else {
            return Mistake::new(
                split_loop.span,
                format!("a constraint splits this loop, but {reason}"),
                help,
            );
        };
        let problem = format!(
            "`{}` is to run before `{}`, which splits the loop over `{header}`, but {reason}",
            calls[pair.earlier].label(),
            calls[pair.later].label(),
        );
        Mistake::new(pair.constraint.other.last().span(), problem, help)
    }
}
