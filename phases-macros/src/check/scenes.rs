//! Checks that a scene changes only through its `#[next]` place, with its `exit` and `enter`.

use crate::effects::{Access, AccessKind, Alias, Effects, borrows_overlap, compare, overlap};
use crate::errors::Mistake;
use crate::ids::{BlockId, CallId};
use crate::ir::{Block, Location, Place};

pub(super) fn check_block(id: BlockId, effects: &Effects<'_>) -> Result<(), Mistake> {
    let block = &effects.blocks[id];
    let Some(next) = block.next() else { return Ok(()) };
    let Some(scene) = block.matched_place().filter(|place| place.is_fixed_in_state()) else {
        let help = "a change assigns to it; match a field, such as `state.scene`";
        return Err(Mistake::new(
            block.span,
            "a `#[next]` match needs a fixed place of the state",
            help,
        ));
    };
    if borrows_overlap(next, scene) {
        let problem = format!("`{}` overlaps the matched place", next.as_expression());
        return Err(Mistake::new(
            next.span,
            problem,
            "keep the next scene in a field beside the current one",
        ));
    }
    let earlier = effects.scene_blocks().take_while(|&other| other < id);
    let mut rivals =
        earlier.map(|other| &effects.blocks[other]).filter(|other| !are_exclusive(block, other));
    let shared = rivals.find_map(|other| {
        let is_same =
            |ours: &Place, theirs: &Place| compare(&ours.location, &theirs.location) == Alias::Same;
        let pairs = [(scene, other.matched_place()?), (next, other.next()?)];
        pairs.into_iter().find(|(ours, theirs)| is_same(ours, theirs))
    });
    let Some((place, _)) = shared else { return Ok(()) };
    let problem = format!("an earlier `#[next]` match already has `{}`", place.as_expression());
    let help = "only one match can make each change; list these systems in its arms";
    Err(Mistake::new(place.span, problem, help))
}

/// Whether the two blocks stand in different arms of one `match`.
fn are_exclusive(first: &Block, second: &Block) -> bool {
    let mut pairs = first.outer.iter().zip(&second.outer);
    pairs.any(|(ours, theirs)| ours.block == theirs.block && ours.position != theirs.position)
}

/// Refuses a system that could leave a scene by writing to it. Replacing something that holds the
/// scene, such as the whole state, is no change of scene.
pub(super) fn check_call(
    id: CallId,
    scene_blocks: &[BlockId],
    effects: &Effects<'_>,
) -> Result<(), Mistake> {
    let call = &effects.calls[id];
    for write in effects.of_call[id].iter().filter(|access| access.kind == AccessKind::Write) {
        for &block in scene_blocks {
            let (Some(scene), Some(next)) =
                (effects.blocks[block].matched_place(), effects.blocks[block].next())
            else {
                continue;
            };
            let (label, next) = (call.label(), next.as_expression());
            let (problem, help) = if compare(&scene.location, &write.place.location) == Alias::Same
            {
                let scene = scene.as_expression();
                (
                    format!(
                        "`{label}` takes `{scene}` by `&mut`, so it could change the scene without `exit` and `enter`"
                    ),
                    format!("put the new scene in `{next}` instead"),
                )
            } else if effects.of_block[block]
                .iter()
                .any(|test| changes_test(write, test, &scene.location))
            {
                (
                    format!(
                        "`{label}` writes `{}`, which a pattern of `{}` tests, so it could change the scene without `exit` and `enter`",
                        write.place,
                        scene.as_expression()
                    ),
                    format!(
                        "let the patterns test only the variant; ask for a change in `{next}`, or use `if` in the arm"
                    ),
                )
            } else {
                continue;
            };
            return Err(Mistake::new(call.entry_span, problem, help));
        }
    }
    Ok(())
}

/// Whether a write to a part of the scene's data changes what a pattern tests.
fn changes_test(write: &Access, test: &Access, scene: &Location) -> bool {
    let (written, tested) = (&write.place.location, &test.place.location);
    let Some(step) =
        written.steps.get(scene.steps.len()).filter(|_| written.origin == scene.origin)
    else {
        return false;
    };
    // A variant in capitals looks like a constant, which would test the data of the others too.
    let is_other_variant = tested == scene && !step.variants.is_empty();
    test.kind == AccessKind::Test && !is_other_variant && overlap(written, tested)
}
