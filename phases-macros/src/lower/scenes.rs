//! `#[next]` matches: what a change of scene runs, and where a frame must look for one.

use std::collections::BTreeSet;
use std::rc::Rc;

use phases_core::PhaseKind;

use super::blocks::{Lowering, Mode, match_statement};
use super::retests::Item;
use super::{Context, last_reads, pauses};
use crate::ids::{BlockId, CallId, PhaseId};
use crate::ir::{
    Arm, Block, Hop, Loan, Note, Place, Reader, SceneChange, SceneCheck, SceneTest, Statement,
    Test, Transition, calls_in,
};
use crate::model::{ConditionKind, Moment};

/// The check that an update begins with. The caller may have asked for a change, or replaced the state.
pub(super) fn first_check(context: Context<'_>) -> Option<Statement> {
    let check = SceneCheck { looks_for_replacement: true, is_in_step: false, cause: None };
    context.effects.scene_blocks().next().map(|_| Statement::CheckScenes(check))
}

/// The check after a phase whose systems could ask for a change, or replace a scene.
pub(super) fn check_after(context: Context<'_>, phase: PhaseId) -> Option<Statement> {
    let effects = context.effects;
    let kind = effects.resolved.phases[phase].kind;
    let scenes: Vec<BlockId> = effects
        .scene_blocks()
        .filter(|_| matches!(kind, PhaseKind::Frame | PhaseKind::Step))
        .collect();
    let calls = || effects.resolved.orders[phase].calls.iter().copied();
    let replacing =
        calls().find(|&call| scenes.iter().any(|&block| effects.may_replace_scene(call, block)));
    let asking = || {
        calls().find(|&call| scenes.iter().any(|&block| effects.may_ask_for_change(call, block)))
    };
    Some(Statement::CheckScenes(SceneCheck {
        looks_for_replacement: replacing.is_some(),
        is_in_step: kind == PhaseKind::Step,
        cause: Some(replacing.or_else(asking)?),
    }))
}

/// The matches whose scene may not have been entered when a phase comes to them, among `calls`.
pub(super) fn maybe_unentered(
    context: Context<'_>,
    phase: PhaseId,
    calls: &[CallId],
) -> BTreeSet<BlockId> {
    let effects = context.effects;
    let resolved = effects.resolved;
    // What an `exit { }` replaces is entered right after it.
    let entering = resolved.phases.of_moment(Moment::Enter).into_iter();
    let suspects = entering.flat_map(|phase| &resolved.orders[phase].calls).chain(calls);
    let may_be_unentered = |&block: &BlockId| {
        resolved.phases[phase].kind == PhaseKind::Render
            || suspects.clone().any(|&call| effects.may_replace_scene(call, block))
    };
    effects.scene_blocks().filter(may_be_unentered).collect()
}

pub(super) fn is_entered(context: Context<'_>, block: BlockId) -> Option<Rc<SceneTest>> {
    let blocks = context.effects.blocks;
    let case = |arm: Arm| Some((blocks.pattern(arm)?.clone(), context.memory.scene_flag(arm)));
    let arms = blocks.arms(block).filter_map(case).collect();
    Some(Rc::new(SceneTest { block, subject: blocks[block].subject()?.clone(), arms }))
}

/// `None` if the schedule has no scenes.
pub(super) fn is_changing(context: Context<'_>) -> Option<Test> {
    let count = context.memory.matches.len();
    (count > 0).then_some(Test::IsChangingScene(count))
}

/// Enters the scenes that are not entered, outer ones first.
pub(super) fn enter(context: Context<'_>) -> Vec<Statement> {
    let items = Transitions::new(context, None).inner_matches(&[]);
    let statements = items.into_iter().flat_map(|item| item.statements);
    statements.chain(pauses::after_entering(context)).collect()
}

pub(super) fn changes(context: Context<'_>) -> Vec<SceneChange> {
    let (blocks, memory) = (context.effects.blocks, context.memory);
    let change = |id: BlockId| {
        let block = &blocks[id];
        let hops = block.outer.iter().filter_map(|&arm| Hop::testing(arm, blocks));
        let route = hops.map(|hop| Hop { loan: Loan::of_all(&hop.names), ..hop }).collect();
        Some(SceneChange {
            scene: block.matched_place()?.clone(),
            next: block.next()?.clone(),
            outer: block.outer.last().map(|&parent| (memory.scene_flag(parent), route)),
            is_entered: is_entered(context, id)?,
            sequence: memory.matches[&id].sequence,
            last_reads: last_reads::statements(context, id),
            exit: Transitions::new(context, Some(id)).exit_statements(id),
        })
    };
    context.effects.scene_blocks().filter_map(change).collect()
}

/// Lowers one half of the changes: all `enter { }` blocks, or the `exit { }` blocks in one match.
struct Transitions<'a> {
    lowering: Lowering<'a>,
    /// The match whose scene exits.
    exiting: Option<BlockId>,
    moment: Moment,
}

impl<'a> Transitions<'a> {
    fn new(context: Context<'a>, exiting: Option<BlockId>) -> Self {
        let maybe_unentered = const { &BTreeSet::new() };
        let moment = if exiting.is_some() { Moment::Exit } else { Moment::Enter };
        Self { lowering: Lowering { context, mode: Mode::Run, maybe_unentered }, exiting, moment }
    }

    /// The match's readers skip, its scene exits, and the schedule forgets what the scene held.
    fn exit_statements(&self, block: BlockId) -> Vec<Statement> {
        let Context { effects, memory, .. } = self.lowering.context;
        let (outer, own) = (&effects.blocks[block].outer, &memory.matches[&block]);
        let inside = effects.resolved.listed_calls().filter(|(_, call)| call.is_in(block));
        let inside: Vec<CallId> = inside.map(|(id, _)| id).collect();
        // A queue in the scene's own data is about to be replaced.
        let is_in_scene = |reader: &Reader| self.ends_with_scene(&reader.place);
        let skips = self.lowering.off(&inside, &BTreeSet::new(), outer, &is_in_scene);
        // What an interrupted `exit { }` has sent is for the next scene.
        let mut body = vec![Statement::either(Test::IsExiting(own.sequence), Vec::new(), skips)];
        body.extend(self.match_item(block).statements);
        let mut statements =
            outer.iter().rfold(body, |body, &arm| self.lowering.retest(arm, body, Vec::new()));

        statements.push(Statement::Note(Note::LeaveScenes(own.flags.clone())));
        let is_enter_inside = |edge: &Block| {
            edge.edge() == Some(ConditionKind::Enter)
                && edge.outer.iter().any(|arm| arm.block == block)
        };
        let edges =
            memory.edges.iter().filter(|((_, edge), _)| is_enter_inside(&effects.blocks[*edge]));
        statements.extend(self.lowering.forget(&edges.map(|(_, &flag)| flag).collect()));
        statements
    }

    fn ends_with_scene(&self, place: &Place) -> bool {
        place.bindings().any(|name| Some(name.arm.block) == self.exiting)
    }

    /// An item for each match that stands directly in the last of `arms`.
    fn inner_matches(&self, arms: &[Arm]) -> Vec<Item> {
        let Context { effects, memory, .. } = self.lowering.context;
        let is_child = |block: &&BlockId| effects.blocks[**block].outer.last() == arms.last();
        let item = |&block: &BlockId| {
            let mut item = self.match_item(block);
            let request = effects.blocks[block].next().filter(|_| self.moment == Moment::Exit);
            let request = request.filter(|next| !self.ends_with_scene(next));
            item.statements.extend(request.cloned().map(Statement::DropRequest));
            item
        };
        memory.matches.keys().filter(is_child).map(item).collect()
    }

    fn match_item(&self, block: BlockId) -> Item {
        let statements = match_statement(self.lowering.context, block, &|scene| self.scene(scene));
        Item::new(&calls_in(&statements), BTreeSet::new(), statements)
    }

    /// An inner scene enters after this one has, and exits as the first part of this one's exit.
    fn scene(&self, scene: Arm) -> Vec<Statement> {
        let Context { effects, memory, .. } = self.lowering.context;
        let arms = [&effects.blocks[scene.block].outer[..], &[scene]].concat();
        let routine = &memory.transitions[&Transition { moment: self.moment, scene }];
        let as_routine = |mut body: Vec<Statement>| {
            body.push(Statement::Note(Note::Finish(routine.sequence)));
            vec![Statement::when(Test::Begin(routine.clone()), body)]
        };
        let own = self.lowering.list(&routine.calls, &arms);
        let mut items = self.inner_matches(&arms);
        if self.moment == Moment::Enter {
            items.insert(0, Item::new(&routine.calls, BTreeSet::new(), as_routine(own)));
            return self.lowering.retested(items, &arms, BTreeSet::new());
        }
        items.push(Item::new(&routine.calls, BTreeSet::new(), own));
        as_routine(self.lowering.retested(items, &arms, BTreeSet::new()))
    }
}
