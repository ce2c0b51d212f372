//! `#[fused]`: makes one loop of a block's loops in several phases.
//!
//! Unfused, the block is a [`For`](crate::ir::For) in each phase, called a *pass*. Fusing has two
//! moves, and makes them from the innermost `repeat` outwards:
//!
//! - `merge` makes one pass of those that run equally often.
//! - `interchange` takes a pass out of the `repeat` or the steps around it, and puts those inside.
//!
//! Everything else stays where it is, the skips of readers that are off included. `proof` has what both
//! need to show that they change no result.

mod interchange;
mod merge;
mod proof;
mod refusals;
mod timeline;

use self::refusals::{Refusal, Refuser};
use self::timeline::{SceneChanges, Timeline};
use crate::effects::Effects;
use crate::errors::{Errors, Mistake};
use crate::ids::BlockId;
use crate::ir::{Code, Local, Probe, Statement};
use crate::model::Fusion;

/// Fuses each loop as `fusion` says. Returns what rustc must still check.
pub(super) fn run(
    code: &mut Code,
    effects: &Effects<'_>,
    fusion: &dyn Fn(BlockId) -> Option<Fusion>,
    errors: &mut Errors,
) -> Vec<Probe> {
    let blocks = effects.blocks;
    let fused = Vec::from_iter(blocks.ids().filter_map(|block| Some((block, fusion(block)?))));
    if fused.is_empty() {
        return Vec::new();
    }
    let mut fuser =
        Fuser { effects, scene_changes: SceneChanges::of(code, effects), probes: Vec::new() };
    let start = code.update.iter().position(|one| matches!(one, Statement::BeginFrame(_)));
    for mut stretch in stretches(code.update.split_off(start.unwrap_or_default())) {
        let mut refused = Vec::new();
        for &(block, fusion) in &fused {
            // A loop inside a refused one would mostly be refused for the same reason.
            if blocks[block].outer.iter().all(|arm| !refused.contains(&arm.block))
                && errors.check(fuser.fuse(&mut stretch, block, fusion)).is_none()
            {
                refused.push(block);
            }
        }
        declare_turns_first(&mut stretch);
        code.update.append(&mut stretch);
    }
    fuser.probes
}

/// The parts of a frame that one loop can cover: before the steps, the steps, and after them.
fn stretches(frame: Vec<Statement>) -> Vec<Vec<Statement>> {
    let mut stretches = vec![Vec::new()];
    for statement in frame {
        if matches!(statement, Statement::Steps(_)) {
            stretches.extend([vec![statement], Vec::new()]);
        } else if let Some(last) = stretches.last_mut() {
            last.push(statement);
        }
    }
    stretches
}

struct Fuser<'a> {
    effects: &'a Effects<'a>,
    scene_changes: SceneChanges,
    probes: Vec<Probe>,
}

impl Fuser<'_> {
    fn fuse(
        &mut self,
        stretch: &mut Vec<Statement>,
        block: BlockId,
        fusion: Fusion,
    ) -> Result<(), Mistake> {
        let blocks = self.effects.blocks;
        let is_outermost = !blocks[block].outer.iter().any(|&arm| blocks.is_loop(arm));
        loop {
            let timeline = Timeline::new(stretch, block, self.effects, &self.scene_changes);
            let refuse = |refusal: Box<Refusal>| Refuser { timeline: &timeline }.mistake(*refusal);
            let passes = timeline.deepest_passes();
            if let [_, _, ..] = passes[..] {
                let (merge, probes) = merge::prove(&timeline, &passes).map_err(refuse)?;
                self.probes.extend(probes);
                merge.apply(stretch, self.effects);
                continue;
            }
            let Some((&pass, around)) =
                passes.first().and_then(|pass| Some((pass, timeline.events[*pass].around?)))
            else {
                return Ok(());
            };
            let is_needed =
                timeline.passes.len() > 1 || fusion == Fusion::Steps && timeline.is_in_steps(pass);
            // A loop in a loop is best left innermost, where it can be vectorized.
            let is_worthwhile = is_outermost
                && matches!(timeline.events[around].statement, Statement::PhaseLoop(_));
            if !is_needed && !is_worthwhile {
                return Ok(());
            }
            match interchange::prove(&timeline, pass, around) {
                Ok((interchange, probes)) => {
                    self.probes.extend(probes);
                    interchange.apply(stretch, self.effects);
                }
                Err(refusal) if is_needed => return Err(refuse(refusal)),
                Err(_) => return Ok(()),
            }
        }
    }
}

/// While loops are moved, each holds the declarations of its turns. A count may borrow what the loop's
/// header does, so in the end they stand before it.
fn declare_turns_first(list: &mut Vec<Statement>) {
    for mut statement in std::mem::take(list) {
        if let Statement::For(pass) = &mut statement {
            let is_of_turns =
                |one: &mut Statement| matches!(one, Statement::Declare(Local::Turns(_)));
            list.extend(pass.before.extract_if(.., is_of_turns));
        }
        statement.lists_mut().into_iter().for_each(declare_turns_first);
        list.push(statement);
    }
}
