//! `#[next]` matches: what a change of scene runs, and where a frame must look for one.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use phases_core::PhaseKind;

use super::Context;
use super::blocks::{Lowering, Mode, match_statement};
use super::retests::Item;
use crate::ids::{BlockId, CallId, PhaseId};
use crate::ir::{
    Arm, Hop, Loan, Reader, SceneChange, SceneCheck, SceneTest, Statement, Test, Transition,
};
use crate::model::{Lints, Moment};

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

/// The matches whose scene may not have been entered when a phase comes to them.
pub(super) fn maybe_unentered(context: Context<'_>, phase: PhaseId) -> BTreeSet<BlockId> {
    let effects = context.effects;
    let resolved = effects.resolved;
    // What an `exit { }` replaces is entered right after it.
    let phases = resolved.phases.of_moment(Moment::Enter).into_iter().chain([phase]);
    let suspects = phases.flat_map(|phase| &resolved.orders[phase].calls);
    let may_be_unentered = |&block: &BlockId| {
        resolved.phases[phase].kind == PhaseKind::Render
            || suspects.clone().any(|&call| effects.may_replace_scene(call, block))
    };
    effects.scene_blocks().filter(may_be_unentered).collect()
}

pub(super) fn is_entered(context: Context<'_>, block: BlockId) -> Option<Rc<SceneTest>> {
    let blocks = context.effects.blocks;
    let case = |arm: Arm| Some((blocks.pattern(arm)?.clone(), context.memory.scenes[&arm]));
    let arms = blocks.arms(block).filter_map(case).collect();
    Some(Rc::new(SceneTest { block, subject: blocks[block].subject()?.clone(), arms }))
}

/// Enters the scenes that are not entered, outer ones first.
pub(super) fn enter(context: Context<'_>) -> Vec<Statement> {
    let transitions = Transitions::new(context, Moment::Enter);
    transitions.inner_matches(&[]).into_iter().flat_map(|item| item.statements).collect()
}

pub(super) fn changes(context: Context<'_>) -> Vec<SceneChange> {
    let blocks = context.effects.blocks;
    let transitions = Transitions::new(context, Moment::Exit);
    let change = |id: BlockId| {
        let block = &blocks[id];
        let hops = block.outer.iter().filter_map(|&arm| Hop::testing(arm, blocks));
        let route = hops.map(|hop| Hop { loan: Loan::of_all(&hop.names), ..hop }).collect();
        Some(SceneChange {
            scene: block.matched_place()?.clone(),
            next: block.next()?.clone(),
            outer: block.outer.last().map(|parent| (context.memory.scenes[parent], route)),
            is_entered: is_entered(context, id)?,
            flags: context.memory.scene_ranges[&id].clone(),
            exit: transitions.exit_statements(id),
        })
    };
    context.effects.scene_blocks().filter_map(change).collect()
}

/// Lowers one half of the changes: all `enter { }` blocks, or all `exit { }` blocks.
struct Transitions<'a> {
    lowering: Lowering<'a>,
    moment: Moment,
    /// The calls of each scene's block, in running order.
    bodies: BTreeMap<Arm, Vec<CallId>>,
    scene_blocks: Vec<BlockId>,
}

impl<'a> Transitions<'a> {
    fn new(context: Context<'a>, moment: Moment) -> Self {
        let mut bodies: BTreeMap<Arm, Vec<CallId>> = BTreeMap::new();
        for (id, call) in context.effects.resolved.listed_calls() {
            if let Some(Transition { scene, .. }) =
                call.transition.filter(|one| one.moment == moment)
            {
                bodies.entry(scene).or_default().push(id);
            }
        }
        let lowering =
            Lowering { context, mode: Mode::Run, maybe_unentered: const { &BTreeSet::new() } };
        Self { lowering, moment, bodies, scene_blocks: context.effects.scene_blocks().collect() }
    }

    /// The match's readers skip, and then its scene exits.
    fn exit_statements(&self, block: BlockId) -> Vec<Statement> {
        let effects = self.lowering.context.effects;
        let outer = &effects.blocks[block].outer;
        let inside: Vec<CallId> = effects
            .resolved
            .listed_calls()
            .filter(|(_, call)| call.is_in(block))
            .map(|(id, _)| id)
            .collect();
        // A queue in the scene's own data is about to be replaced.
        let is_in_scene =
            |reader: &Reader| reader.place.bindings().any(|name| name.arm.block == block);
        let mut body = self.lowering.off(&inside, &BTreeSet::new(), outer, &is_in_scene);
        body.extend(self.match_item(block).statements);
        outer.iter().rfold(body, |body, &arm| self.lowering.retest(arm, body, Vec::new()))
    }

    /// An item for each match that stands directly in the last of `arms`.
    fn inner_matches(&self, arms: &[Arm]) -> Vec<Item> {
        let blocks = self.lowering.context.effects.blocks;
        let children =
            self.scene_blocks.iter().filter(|&&block| blocks[block].outer.last() == arms.last());
        children.map(|&block| self.match_item(block)).collect()
    }

    fn match_item(&self, block: BlockId) -> Item {
        let context = self.lowering.context;
        let is_inside = |call: &CallId| context.effects.calls[*call].is_in(block);
        let calls: Vec<CallId> =
            self.bodies.values().flatten().copied().filter(is_inside).collect();
        Item::new(
            &calls,
            BTreeSet::new(),
            match_statement(context, block, &|scene| self.scene(scene)),
        )
    }

    fn scene(&self, scene: Arm) -> Vec<Statement> {
        let Context { effects, memory, .. } = self.lowering.context;
        let arms = [&effects.blocks[scene.block].outer[..], &[scene]].concat();
        let calls = self.bodies.get(&scene).map_or(&[][..], Vec::as_slice);
        let flag = memory.scenes[&scene];
        let test = match self.moment {
            Moment::Enter => Test::EnterScene(flag, memory.scene_ranges[&scene.block].clone()),
            Moment::Exit => Test::ExitScene(flag),
        };
        let own = Statement::branch(
            test,
            &Lints::default(),
            self.lowering.list(calls, &arms),
            Vec::new(),
        );
        let mut items = self.inner_matches(&arms);
        // An inner scene exits first, and enters last.
        let position = if self.moment == Moment::Enter { 0 } else { items.len() };
        items.insert(position, Item::new(calls, BTreeSet::new(), vec![own]));
        self.lowering.retested(items, &arms, BTreeSet::new())
    }
}
