//! Where each kind of block may stand, and which systems it may hold.

use phases_core::PhaseKind;

use crate::effects::Effects;
use crate::errors::{Errors, Mistake, Part};
use crate::ids::{BlockId, CallId};
use crate::ir::{Arm, Block, Blocks, Form, LoopBlock, Resolved};
use crate::model::{Found, Fusion, Name, Node};

pub(super) fn check_block(id: BlockId, effects: &Effects<'_>) -> Result<(), Mistake> {
    let blocks = effects.blocks;
    let block = &blocks[id];
    let options = &effects.resolved.schedule.options;
    for name in blocks.arms(id).flat_map(|arm| blocks.names(arm)).map(|binding| &binding.name) {
        if options.variable_named(name).is_some() {
            let problem = format!("this `{name}` would hide the schedule's own `{name}`");
            let help = format!("choose another name; for a field, write `{name}: other`");
            return Err(Mistake::new(name.span(), problem, help));
        }
    }
    match &block.form {
        Form::Condition(_) => check_edge(block, blocks),
        Form::Loop(loop_block) => check_loop(block, loop_block, blocks),
        Form::Match(_) => Ok(()),
    }
}

fn check_edge(block: &Block, blocks: &Blocks) -> Result<(), Mistake> {
    let Some(kind) = block.edge() else { return Ok(()) };
    if let Some(moment) = block.moment {
        let problem = format!("`{kind}` with a condition cannot stand in `{moment} {{ }}`");
        return Err(Mistake::new(
            block.span,
            problem,
            "these systems run once for each change; use `if`",
        ));
    }
    if block.outer.iter().any(|&arm| blocks.is_loop(arm)) {
        let help = "one flag cannot serve many elements; keep it in the element, and use `if`";
        return Err(Mistake::new(block.span, format!("`{kind}` cannot stand in a `for`"), help));
    }
    Ok(())
}

fn check_loop(block: &Block, loop_block: &LoopBlock, blocks: &Blocks) -> Result<(), Mistake> {
    if block.is_parallel_loop() && block.matched_place().is_some() {
        let help = format!(
            "write `{}.par_iter_mut()`, with rayon's prelude in scope",
            loop_block.subject.text
        );
        return Err(Mistake::new(block.span, "`parallel for` needs a parallel iterator", help));
    }
    let Some((fusion, span)) = loop_block.fused else { return Ok(()) };
    for outer in block.outer.iter().map(|arm| &blocks[arm.block]) {
        if let Some(edge) = outer.edge() {
            let help = "that remembers a value for each phase; remove `#[fused]`, or use `if`";
            return Err(Mistake::new(span, format!("a loop under `{edge}` cannot be fused"), help));
        }
        if outer.as_loop().is_some() && !outer.is_fused() {
            let help = "the outer loop runs once for each phase; put `#[fused]` on it too";
            return Err(Mistake::new(span, "a loop cannot be fused inside one that is not", help));
        }
        let outer_fusion = outer.as_loop().and_then(|outer| outer.fused);
        if fusion == Fusion::Steps && outer_fusion.is_some_and(|(outer, _)| outer != fusion) {
            let problem = "a loop cannot be fused through the steps inside one that is not";
            let help = "the outer loop runs once for each step; put `steps` on it too";
            return Err(Mistake::new(span, problem, help));
        }
    }
    Ok(())
}

/// Reports a `simd` or a `steps` that does nothing, unless another build may have more entries.
pub(super) fn check_fusing_is_used(effects: &Effects<'_>, errors: &mut Errors) {
    let Resolved { schedule, nodes, blocks, calls, .. } = effects.resolved;
    let may_lack_entries =
        |node: &Node| matches!(node.found, Found::Absent) || !node.listing.except.is_empty();
    if errors.may_have_lost(Part::Entry) || nodes.iter().any(may_lack_entries) {
        return;
    }
    if let Some(simd) =
        schedule.options.simd.as_ref().filter(|_| !blocks.iter().any(Block::is_fused))
    {
        let help = "put `#[fused]` on a `for`, or remove `simd`";
        errors.at(simd.key.span(), "`simd` does nothing without a `#[fused]` loop", help);
    }
    for (id, block) in blocks.with_ids() {
        let Some((Fusion::Steps, span)) = block.as_loop().and_then(|one| one.fused) else {
            continue;
        };
        let is_of_steps = |call: CallId| {
            calls[call].is_in(id) && effects.resolved.phase_of(call).kind == PhaseKind::Step
        };
        if !calls.ids().any(is_of_steps) {
            let help = "give them a step phase, such as `order = Movement`, or remove `steps`";
            errors.at(span, "no system of this loop runs in the steps", help);
        }
    }
}

pub(super) fn check_call(id: CallId, effects: &Effects<'_>) -> Result<(), Mistake> {
    let blocks = effects.blocks;
    let call = &effects.calls[id];
    let phase = effects.resolved.phase_of(id);
    let refuse = |problem: String, help: &str| Err(Mistake::new(call.entry_span, problem, help));
    let label = call.label();
    let name = &phase.name;
    if matches!(phase.kind, PhaseKind::Startup | PhaseKind::Shutdown)
        && call.arms.iter().any(|&arm| can_be_off(arm, blocks))
    {
        let problem = format!("`{label}` is a `{name}` system, so it cannot be under a condition");
        let help =
            "it could be missed for good; list it outside the block, or give it another phase";
        return refuse(problem, help);
    }
    if phase.kind == PhaseKind::Render
        && let Some(edge) = call.arms.iter().find_map(|arm| blocks[arm.block].edge())
    {
        let problem = format!("`{label}` runs in `{name}`, where `{edge}` cannot be used");
        return refuse(problem, "rendering remembers nothing between calls; use `if`");
    }
    if let Some(name) = name_from_outside_exit(id, effects) {
        let problem = format!("`{label}` is under an `exit`, so it cannot use `{name}`");
        let help = "it also runs when the arm is left, and that name is then gone; use `exit { }` in a `#[next]` match";
        return refuse(problem, help);
    }
    Ok(())
}

/// rustc checks that the only arm of a `match` covers every value.
fn can_be_off(arm: Arm, blocks: &Blocks) -> bool {
    match &blocks[arm.block].form {
        Form::Condition(_) => !blocks[arm.block].is_scale(),
        Form::Match(match_block) => match_block.arms.len() > 1 || match_block.next.is_some(),
        Form::Loop(_) => false,
    }
}

/// A name that a pattern outside an `exit condition` binds, and that is used inside it.
fn name_from_outside_exit<'a>(id: CallId, effects: &'a Effects<'_>) -> Option<&'a Name> {
    let arms = &effects.calls[id].arms;
    let (outside, inside) = arms.split_at(effects.blocks.first_required(arms));
    let exit = *inside.first().filter(|_| !outside.is_empty())?;
    let subjects = inside.iter().filter_map(|arm| effects.blocks[arm.block].matched_place());
    let places = effects.inside(id, exit).map(|access| &access.place).chain(subjects);
    let mut names = places.filter_map(|place| place.binding());
    names.find(|binding| outside.contains(&binding.arm)).map(|binding| &binding.name)
}
