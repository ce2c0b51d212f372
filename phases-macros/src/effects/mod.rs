//! What code touches, and whether the order of two pieces of code can matter. Every check and every
//! pass asks here, so that they cannot disagree.
//!
//! | Question | File |
//! |---|---|
//! | What does a user's expression do? | `syntax` |
//! | Are two places the same, disjoint, or maybe the same? | `alias`, and `place_map` for many |
//! | What does a call or a block's header touch? Do two accesses commute? | `access` |
//! | What does a statement of the tree touch? | `statements` |
//! | Can loops over the same elements be one loop, or one loop be several? | `interleaving` |

mod access;
mod alias;
mod interleaving;
mod place_map;
mod statements;
pub mod syntax;

pub use access::{Access, AccessKind, Cause};
pub use alias::{Alias, borrows_overlap, compare, differing_indices, overlap};
pub use interleaving::{Doubt, Hindrance, History, Interleaving};
pub use place_map::PlaceMap;

use crate::ids::{BlockId, CallId, Id, IdVec};
use crate::ir::{Arm, Blocks, Calls, Resolved};
use crate::model::Variable;

/// The accesses of each call and each block of a schedule.
pub struct Effects<'a> {
    pub resolved: &'a Resolved<'a>,
    pub blocks: &'a Blocks,
    pub calls: &'a Calls<'a>,
    /// The accesses of each call's arguments. The blocks around a call have their own.
    pub of_call: IdVec<CallId, Vec<Access>>,
    /// The accesses of choosing each block's arm, or of finding a loop's elements.
    pub of_block: IdVec<BlockId, Vec<Access>>,
}

impl<'a> Effects<'a> {
    pub fn new(resolved: &'a Resolved<'a>) -> Self {
        let Resolved { blocks, calls, .. } = resolved;
        let of_call = calls.with_ids().map(|(id, call)| access::of_call(id, call)).collect();
        let of_block = blocks.ids().map(|id| access::of_block(id, blocks)).collect();
        Self { resolved, blocks, calls, of_call, of_block }
    }

    /// The accesses of the blocks around a call, outermost first. The guards of later arms have no
    /// say in whether the call runs.
    pub fn of_blocks_around(&self, call: CallId) -> impl Iterator<Item = &Access> {
        self.calls[call].arms.iter().flat_map(|&arm| {
            let is_later = move |cause: Cause| matches!(cause, Cause::Guard(other) if other > arm);
            self.of_block[arm.block].iter().filter(move |access| !is_later(access.cause))
        })
    }

    /// The accesses of a call, and of the blocks around it that are inside `arm`.
    pub fn inside(&self, call: CallId, arm: Arm) -> impl Iterator<Item = &Access> {
        let inner_arms = self.calls[call].arms.iter().filter(move |inner| **inner > arm);
        self.of_call[call].iter().chain(inner_arms.flat_map(|inner| &self.of_block[inner.block]))
    }

    /// The `#[next]` matches that have no mistake, outer ones first.
    pub fn scene_blocks(&self) -> impl Iterator<Item = BlockId> + Clone {
        let is_scene = |id: BlockId| self.blocks[id].next().is_some() && !self.blocks[id].is_broken;
        let ids = (0..self.blocks.len()).map(BlockId::from_index);
        ids.filter(move |&id| {
            is_scene(id) && self.blocks[id].outer.iter().all(|arm| is_scene(arm.block))
        })
    }

    pub fn writes_clock(&self, calls: impl IntoIterator<Item = CallId>) -> bool {
        let mut accesses = calls.into_iter().flat_map(|call| &self.of_call[call]);
        accesses.any(|access| access.writes() && access.place.starts_at(Variable::Clock))
    }

    /// Whether `call` may write the `next` place of a block.
    pub fn may_ask_for_change(&self, call: CallId, block: BlockId) -> bool {
        self.blocks[block]
            .next()
            .is_some_and(|next| self.of_call[call].iter().any(|one| one.replaces(next)))
    }

    /// Whether a block may choose another arm after `call`, with no change of scene having been made.
    pub fn may_replace_scene(&self, call: CallId, block: BlockId) -> bool {
        let mut tests = self.of_block[block].iter().filter(|test| test.kind == AccessKind::Test);
        tests.any(|test| self.of_call[call].iter().any(|access| access.replaces(&test.place)))
    }

    /// Whether `call` may make the pattern of `arm` fail, or its header mean another element.
    ///
    /// A change through the arm's own names does not count, because they stay valid.
    pub fn may_end(&self, call: CallId, arm: Arm) -> bool {
        let block = &self.blocks[arm.block];
        let (Some(_), Some(matched), Some(pattern)) =
            (block.as_match(), block.matched_place(), self.blocks.pattern(arm))
        else {
            return false;
        };
        let mut writes =
            self.of_call[call].iter().filter(|access| access.kind == AccessKind::Write);
        writes.any(|write| {
            let indices = matched.index_reads().map(|read| &read.location);
            let mut deciding = pattern.tests.iter().chain(indices);
            (pattern.tests_its_names || !write.place.is_through(arm))
                && deciding.any(|location| overlap(location, &write.place.location))
        })
    }
}
