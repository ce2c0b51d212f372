//! Numbers the flags and the timers that a schedule remembers.

use std::collections::BTreeMap;
use std::ops::Range;

use phases_core::PhaseKind;

use crate::effects::Effects;
use crate::ids::{BlockId, FlagId, IdVec, PhaseId, TimerId};
use crate::ir::{Arm, Flag, Resolved};

#[derive(Default)]
pub(super) struct Memory {
    pub flags: IdVec<FlagId, Flag>,
    pub timers: IdVec<TimerId, PhaseId>,
    pub once: BTreeMap<PhaseId, FlagId>,
    pub edges: BTreeMap<(PhaseId, BlockId), FlagId>,
    pub scenes: BTreeMap<Arm, FlagId>,
    /// The flags of each `#[next]` match. Those of the matches inside it follow its own, so that one
    /// range covers all that a change leaves.
    pub scene_ranges: BTreeMap<BlockId, Range<usize>>,
}

impl Memory {
    pub fn new(effects: &Effects<'_>) -> Self {
        let Resolved { phases, orders, calls, blocks, .. } = effects.resolved;
        let mut memory = Self::default();
        for (phase, order) in orders.with_ids().filter(|(_, order)| !order.calls.is_empty()) {
            let once = match phases[phase].kind {
                PhaseKind::Startup => Some(Flag::Startup),
                PhaseKind::Shutdown => Some(Flag::Shutdown),
                _ => None,
            };
            memory.once.extend(once.map(|flag| (phase, memory.flags.push(flag))));
            if phases[phase].every.is_some() {
                memory.timers.push(phase);
            }
            let arms = order.calls.iter().flat_map(|&call| &calls[call].arms);
            for &Arm { block, .. } in arms.filter(|arm| blocks[arm.block].edge().is_some()) {
                memory
                    .edges
                    .entry((phase, block))
                    .or_insert_with(|| memory.flags.push(Flag::Edge { block, phase }));
            }
        }
        for block in effects.scene_blocks() {
            let start = memory.flags.len();
            memory
                .scenes
                .extend(blocks.arms(block).map(|arm| (arm, memory.flags.push(Flag::Scene(arm)))));
            let end = memory.flags.len();
            for outer in blocks[block].outer.iter().map(|arm| arm.block).chain([block]) {
                memory.scene_ranges.entry(outer).or_insert(start..end).end = end;
            }
        }
        memory
    }
}
