//! What `PLAN` and the generated documentation say about each call.

use std::collections::BTreeSet;

use phases_core::__private::Row;

use super::lag;
use super::neighbours::Neighbours;
use crate::effects::{Access, Effects};
use crate::ids::{CallId, Id, IdVec};
use crate::ir::{Arm, Blocks, Call, Code, Form, MatchBlock, Repetition, Statement, calls_in};

/// An encoded [`Row`] for each call.
pub(super) fn describe(effects: &Effects<'_>, code: &Code) -> Vec<String> {
    let Effects { calls, blocks, resolved, .. } = effects;
    let lags = lag::find(effects);
    let neighbours = Neighbours::of(code, resolved);
    let fusings = fusings(code, effects);
    let scene_blocks: Vec<_> = effects.scene_blocks().collect();

    let describe = |(id, call): (CallId, &Call<'_>)| {
        let (writes, mut reads): (Vec<&Access>, Vec<&Access>) =
            effects.of_call[id].iter().partition(|access| access.writes());
        // That a scene is matched goes without saying.
        let is_scene =
            |access: &Access| access.cause.block().is_some_and(|id| blocks[id].next().is_some());
        let of_blocks = effects.of_blocks_around(id).filter(|access| !is_scene(access));
        reads.extend(
            of_blocks.filter(|read| {
                writes.iter().all(|write| write.place.location != read.place.location)
            }),
        );
        let arms: Vec<String> = call.arms.iter().map(|&arm| condition(arm, blocks)).collect();
        let changed = scene_blocks.iter().filter(|&&block| effects.may_ask_for_change(id, block));
        let fused = fusings[id].iter().cloned();
        let moved = call.moved.map(|phase| format!("#[order({phase})]"));
        let is_alternative = |arm: &&Arm| match &blocks[arm.block].form {
            Form::Match(match_block) => match_block.if_let.is_none(),
            form => matches!(form, Form::Loop(_)),
        };
        let reasons = call.reasons.iter().map(ToString::to_string);
        let late_writes = lags[id].iter().flat_map(|lag| {
            lag.place
                .serde_paths()
                .into_iter()
                .map(|place| format!("{} {place}", lag.writer.index()))
        });
        let arm = call.arms.first().filter(is_alternative).map(|arm| arm.block.index());
        let scenes = changed.filter_map(|&block| blocks[block].matched_place());
        let row = Row {
            phase: &resolved.phase_of(id).name.text,
            name: call.label(),
            reads: &list(reads.iter().flat_map(|access| access.place.serde_paths())),
            writes: &list(writes.iter().flat_map(|access| access.place.serde_paths())),
            follows: &list(neighbours.follows[id].texts()),
            conditions: &arms.join("\n"),
            reasons: &list(moved.into_iter().chain(fused).chain(reasons)),
            lags: &list(late_writes),
            beside: &list(neighbours.beside[id].texts()),
            arm: &list(arm.into_iter()),
            changes: &list(scenes.flat_map(|scene| scene.serde_paths())),
        };
        row.to_string()
    };
    calls.with_ids().map(describe).collect()
}

/// What fusing has done to each call: the phase that it has moved to, and the turns that it takes its
/// element through.
fn fusings(code: &Code, effects: &Effects<'_>) -> IdVec<CallId, Vec<String>> {
    let Effects { calls, resolved, .. } = effects;
    let mut notes = calls.map(|_| Vec::new());
    let mut visit = |statement: &Statement| match statement {
        Statement::Phase(run) => {
            for call in
                calls_in(&run.body).into_iter().filter(|&call| calls[call].phase != run.phase)
            {
                notes[call].push(format!("fused into {}", resolved.phases[run.phase].name));
            }
        }
        Statement::Turns(repetition, body) => {
            let note = if *repetition == Repetition::Steps {
                "through the steps"
            } else {
                "through the repeats"
            };
            calls_in(body).into_iter().for_each(|call| notes[call].push(note.into()));
        }
        _ => {}
    };
    code.update.iter().for_each(|statement| statement.walk(&mut visit));
    notes
}

/// A list of a [`Row`], without repeats.
fn list(items: impl Iterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.map(|item| item.to_string()).collect();
    if items.len() > 1 {
        let mut seen = BTreeSet::new();
        items.retain(|item| seen.insert(item.clone()));
    }
    items.join("\n")
}

fn condition(arm: Arm, blocks: &Blocks) -> String {
    let block = &blocks[arm.block];
    let keyword = |own: &'static str| if arm.is_first() { own } else { "unless" };
    match &block.form {
        Form::Condition(condition) => {
            format!("{} {}", keyword(condition.kind.word()), condition.expression.text)
        }
        Form::Match(MatchBlock { if_let: Some(text), .. }) => format!("{} {text}", keyword("if")),
        Form::Loop(loop_block) => {
            let fused = if block.is_fused() { "fused " } else { "" };
            let parallel = if block.is_parallel_loop() { "parallel " } else { "" };
            format!(
                "{fused}{parallel}for {} in {}",
                loop_block.pattern.label, loop_block.subject.text
            )
        }
        Form::Match(match_block) => {
            let written = &match_block.arms[arm.position];
            let label = &written.pattern.label;
            let guard = written.guard.as_ref().map(|guard| format!(" if {}", guard.text));
            let guard = guard.unwrap_or_default();
            // `Scene::Menu` says what is matched, but `None` and `_` do not.
            if label.contains("::") {
                format!("in {label}{guard}")
            } else {
                format!("{} is {label}{guard}", match_block.subject.text)
            }
        }
    }
}
