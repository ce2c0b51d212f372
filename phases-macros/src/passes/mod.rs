//! From tree to tree. No pass changes what the program computes as long as no system fails, and
//! [`run`] lists them all.

mod fork;
mod fuse;
mod loans;
mod observe;
mod parts;
mod prune;
mod rematch;
mod resume;
mod skips;

use crate::effects::Effects;
use crate::errors::Errors;
use crate::ids::BlockId;
use crate::ir::{Code, Probe, Program};
use crate::model::Fusion;

/// `probes` gets what rustc must still check for the passes to be right.
pub fn run(
    program: &mut Program,
    effects: &Effects<'_>,
    probes: &mut Vec<Probe>,
    errors: &mut Errors,
) {
    let options = &effects.resolved.schedule.options;
    let unfused = options.observe.then(|| program.plain.clone());
    let plain = &mut program.plain;
    probes.extend(fuse::run(plain, effects, &|block| effects.blocks[block].fusion(), errors));

    program.observed = unfused.map(|unfused| {
        let mut code = fused_for_observer(unfused, effects).unwrap_or_else(|| plain.clone());
        prune::run(&mut code, effects, prune::Exhaustive::Never);
        loans::run(&mut code, effects);
        observe::run(&mut code, effects);
        resume::run(&mut code, effects);
        skips::run(&mut code, effects);
        parts::run(&mut code);
        rematch::run(&mut code, effects);
        code
    });

    prune::run(plain, effects, prune::Exhaustive::OneOfEachBlock);
    loans::run(plain, effects);
    resume::run(plain, effects);
    if options.join.is_some() {
        probes.extend(fork::run(plain, effects));
    }
    skips::run(plain, effects);
    parts::run(plain);
    rematch::run(plain, effects);
    prune::mark_complete_matches(plain, effects);
}

/// An observer sees each phase of a fused loop on its own, since the proof has shown that the result
/// is the same. But the proof trusts an unknown iterator to give the same elements each time, and an
/// observer must play the plain game whatever that does. So those loops stay fused, though only within
/// a step: an observer is shown the state after each.
fn fused_for_observer(mut code: Code, effects: &Effects<'_>) -> Option<Code> {
    let blocks = effects.blocks;
    let outermost = |block: BlockId| {
        blocks[block].outer.iter().find(|&&arm| blocks.is_loop(arm)).map_or(block, |arm| arm.block)
    };
    let has_unknown_header = |block: &BlockId| {
        blocks[*block].is_fused()
            && blocks[*block]
                .subject()
                .is_some_and(|subject| subject.behaviour().calls_unknown_code)
    };
    let kept: Vec<BlockId> = blocks.ids().filter(has_unknown_header).map(outermost).collect();
    let fusion = |block: BlockId| {
        (blocks[block].is_fused() && kept.contains(&outermost(block))).then_some(Fusion::Phases)
    };
    Errors::default().watch(|errors| fuse::run(&mut code, effects, &fusion, errors))?;
    Some(code)
}
