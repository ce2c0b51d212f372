//! `#[fused]`: makes one loop of a block's loops in several phases.
//!
//! Unfused, the block is a [`For`] in each phase, called a *pass*. Fusing appends the later passes to
//! the first, and leaves everything else where it is, the skips of readers that are off included.
//! `proof` shows that this changes no result.

mod proof;
mod refusals;
mod timeline;

use self::proof::Proof;
use self::timeline::{SceneChanges, Timeline, is_pass};
use crate::effects::Effects;
use crate::errors::Errors;
use crate::ids::BlockId;
use crate::ir::{Code, For, Probe, Statement};

/// Fuses the `#[fused]` loops that `is_wanted` accepts. Returns what rustc must still check.
pub(super) fn run(
    code: &mut Code,
    effects: &Effects<'_>,
    is_wanted: &dyn Fn(BlockId) -> bool,
    errors: &mut Errors,
) -> Vec<Probe> {
    let blocks = effects.blocks;
    let fused: Vec<BlockId> =
        blocks.ids().filter(|&block| blocks[block].is_fused() && is_wanted(block)).collect();
    let mut probes = Vec::new();
    if fused.is_empty() {
        return probes;
    }
    let scene_changes = SceneChanges::of(code, effects);
    for stretch in stretches(&mut code.update) {
        let mut refused = Vec::new();
        for &block in &fused {
            // A loop inside a refused one would mostly be refused for the same reason.
            if blocks[block].outer.iter().any(|arm| refused.contains(&arm.block)) {
                continue;
            }
            let timeline = Timeline::new(stretch, block, effects, &scene_changes);
            match errors.check(Proof::run(&timeline)) {
                Some(more) => probes.extend(more),
                None => refused.push(block),
            }
            if timeline.passes.len() > 1 && !refused.contains(&block) {
                merge(stretch, block);
            }
        }
    }
    probes
}

/// The parts of an update that one loop can cover: before the steps, one step, and after the steps.
fn stretches(update: &mut [Statement]) -> Vec<&mut [Statement]> {
    let start = update.iter().position(|statement| matches!(statement, Statement::BeginFrame(_)));
    let frame = &mut update[start.unwrap_or_default()..];
    let steps = frame.iter().position(|statement| matches!(statement, Statement::Steps(_)));
    match frame.split_at_mut(steps.unwrap_or_default()) {
        (before, [Statement::Steps(steps), after @ ..]) => vec![before, &mut steps.body, after],
        _ => Vec::new(),
    }
}

fn merge(stretch: &mut [Statement], block: BlockId) {
    let mut passes = Vec::new();
    collect_passes(stretch, block, &mut passes);
    let Some((first, later)) = passes.split_first_mut() else { return };
    // `prune` removes the empty loops that this leaves.
    for pass in later {
        first.before.append(&mut pass.before);
        first.body.append(&mut pass.body);
        first.after.append(&mut pass.after);
    }
}

fn collect_passes<'a>(list: &'a mut [Statement], block: BlockId, passes: &mut Vec<&'a mut For>) {
    for statement in list {
        if !is_pass(statement, block) {
            statement
                .lists_mut()
                .into_iter()
                .for_each(|inner| collect_passes(inner, block, passes));
        } else if let Statement::For(pass) = statement {
            passes.push(pass);
        }
    }
}
