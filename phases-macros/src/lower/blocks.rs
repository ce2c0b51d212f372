//! Puts the blocks back around a phase's calls, once those are in running order.
//!
//! A block whose calls are still side by side becomes a plain `if`, `match` or `for`. In each arm,
//! the readers of the other arms skip their events at the point where they would have read them.

use std::collections::BTreeSet;
use std::rc::Rc;

use phases_core::PhaseKind;

use super::retests::Item;
use super::{Context, queues, scenes};
use crate::effects::{AccessKind, Cause};
use crate::ids::{BlockId, CallId, FlagId};
use crate::ir::{Arm, Form, Invocation, Match, Note, QueueAction, Reader, Statement, Test};
use crate::model::{ConditionKind, Role, Variable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Run,
    /// The scene is about to exit. Only the readers for which events wait run, and none skips.
    LastRead,
    /// An `every` phase is not due. Only the readers that are off do anything.
    Idle,
    /// The same for a step phase, in an update without a step.
    Stepless,
    /// Finds out whether one reader is on for any element of a loop.
    Search,
}

impl Mode {
    pub fn runs_systems(self) -> bool {
        matches!(self, Self::Run | Self::LastRead)
    }

    /// What a reader that is off does.
    pub fn skip(self, reader: &Reader) -> QueueAction {
        if self == Self::Stepless && reader.keeps_steps {
            QueueAction::SkipSinceStep
        } else {
            QueueAction::Skip
        }
    }
}

/// Lowers calls of one phase.
#[derive(Clone, Copy)]
pub(super) struct Lowering<'a> {
    pub context: Context<'a>,
    pub mode: Mode,
    /// The `#[next]` matches whose scene may not have been entered when the phase comes to them.
    pub maybe_unentered: &'a BTreeSet<BlockId>,
}

impl<'a> Lowering<'a> {
    /// The arms around a call. A header that changes something is evaluated only in a run of its phase,
    /// and one that names `time` only where systems run.
    pub fn arms(&self, call: CallId) -> &'a [Arm] {
        let effects = self.context.effects;
        let arms = &effects.calls[call].arms;
        let is_evaluated = |arm: &&Arm| {
            let block = &effects.blocks[arm.block];
            self.mode == Mode::Run
                || !block.consumes() && (self.mode.runs_systems() || !block.names_time())
        };
        &arms[..arms.iter().take_while(is_evaluated).count()]
    }

    /// The statements for `calls`, at a point where `arms` are on. Some of the calls may be in other
    /// arms of the last block.
    pub fn list(&self, calls: &[CallId], arms: &[Arm]) -> Vec<Statement> {
        self.retested(self.items(calls, arms), arms, BTreeSet::new())
    }

    pub fn items(&self, calls: &[CallId], arms: &[Arm]) -> Vec<Item> {
        let depth = arms.len();
        let mut torn = self.torn_blocks(calls, arms);
        let is_on = |call: CallId| self.arms(call).starts_with(arms);
        let is_same_item = |&first: &CallId, &second: &CallId| {
            let next_block = |call: CallId| self.arms(call).get(depth).map(|arm| arm.block);
            match (is_on(first), is_on(second)) {
                (true, true) => {
                    next_block(first).is_some()
                        && next_block(first) == next_block(second)
                        && torn.leading_arms(self.arms(first))
                            == torn.leading_arms(self.arms(second))
                }
                (one, other) => one == other,
            }
        };
        let runs: Vec<&[CallId]> = calls.chunk_by(is_same_item).collect();

        let mut items = Vec::new();
        let mut done = 0;
        for run in runs {
            let own_arms = self.arms(run[0]);
            if !is_on(run[0]) {
                items.push(self.other_arms(run, calls, arms));
            } else if torn.leading_arms(own_arms).len() > depth {
                items.extend(self.torn_run(run, &calls[..done], &mut torn));
            } else {
                let statements = match own_arms.get(depth) {
                    Some(&arm) if self.context.effects.blocks.is_loop(arm) => {
                        self.for_loop(run, &own_arms[..=depth])
                    }
                    Some(arm) => self.block(arm.block, run, arms),
                    None => self.call(run[0]).into_iter().collect(),
                };
                items.push(Item::new(run, self.enter_flags(run, depth), statements));
            }
            done += run.len();
        }
        items
    }

    fn call(&self, id: CallId) -> Option<Statement> {
        let call = || Statement::Call(Rc::new(self.invocation(id)));
        match self.mode {
            Mode::LastRead if !self.context.effects.calls[id].takes(Role::Each) => {
                let readers =
                    self.context.queues.of_call[id].iter().filter(|one| !one.is_of_input());
                Some(Statement::when(Test::HasEvents(readers.cloned().collect()), vec![call()]))
            }
            Mode::Run | Mode::LastRead => Some(call()),
            Mode::Idle | Mode::Stepless => None,
            Mode::Search => Some(Statement::Found),
        }
    }

    fn invocation(&self, id: CallId) -> Invocation {
        let Context { effects, queues, .. } = self.context;
        let (call, accesses) = (&effects.calls[id], &effects.of_call[id]);
        let copies = accesses.iter().filter(|access| access.kind == AccessKind::Copy);
        let borrowed_copies =
            copies.filter(|copy| accesses.iter().any(|other| copy.borrow_conflicts_with(other)));
        let position = |cause: Cause| {
            if let Cause::Param(_, position) = cause { Some(position) } else { None }
        };
        let listed = call.listing.path.last();
        Invocation {
            call: id,
            readers: queues.of_call[id].clone(),
            replaced_outputs: queues.replaced_by(id, effects),
            freed_by_skips: Vec::new(),
            copied_first: borrowed_copies.filter_map(|copy| position(copy.cause)).collect(),
            scales: call
                .arms
                .iter()
                .map(|arm| arm.block)
                .filter(|&block| effects.blocks[block].is_scale())
                .collect(),
            is_in_loop: call.arms.iter().any(|&arm| effects.blocks.is_loop(arm)),
            is_callee_hidden: Variable::from_word(&listed.text)
                .is_some_and(|variable| variable <= Variable::Target)
                || effects.blocks.names_in(&call.arms).any(|binding| binding.name == *listed),
        }
    }

    fn block(&self, block: BlockId, calls: &[CallId], outer: &[Arm]) -> Vec<Statement> {
        let body = |arm: Arm| self.list(calls, &[outer, &[arm]].concat());
        let if_unentered =
            || self.off(calls, &self.enter_flags(calls, outer.len()), outer, &|_| false);
        self.choose(block, calls[0], false, &body, &if_unentered)
    }

    /// Chooses the arm of a block that is no loop. `call` is one of the block's calls in this phase.
    pub fn choose(
        &self,
        id: BlockId,
        call: CallId,
        is_torn: bool,
        body: &dyn Fn(Arm) -> Vec<Statement>,
        if_unentered: &dyn Fn() -> Vec<Statement>,
    ) -> Vec<Statement> {
        let block = &self.context.effects.blocks[id];
        let Form::Condition(condition) = &block.form else {
            let choice = match_statement(self.context, id, body);
            let test =
                self.maybe_unentered.get(&id).and_then(|&id| scenes::is_entered(self.context, id));
            return match test {
                Some(test) => vec![Statement::branch(
                    Test::IsEntered(test),
                    &block.lints,
                    choice,
                    if_unentered(),
                )],
                None => choice,
            };
        };
        let expression = condition.expression.clone();
        let is_in_step = self.context.effects.resolved.phase_of(call).kind == PhaseKind::Step;
        let test = match condition.kind {
            ConditionKind::If => Test::Condition(id, expression),
            ConditionKind::Scale => Test::Scale {
                block: id,
                factor: expression,
                span: block.span,
                is_declared: is_torn,
                is_in_step,
            },
            kind => Test::Edge {
                block: id,
                kind,
                flag: self.edge_flag(call, id),
                condition: Some(expression),
                remembers: self.mode == Mode::Run,
            },
        };
        let can_be_off = is_in_step || !block.is_scale();
        let otherwise = if can_be_off { body(Arm { block: id, position: 1 }) } else { Vec::new() };
        vec![Statement::branch(test, &block.lints, body(Arm::first(id)), otherwise)]
    }

    pub fn edge_flag(&self, call: CallId, block: BlockId) -> FlagId {
        self.context.memory.edges[&(self.context.effects.calls[call].phase, block)]
    }

    /// The flags of the `enter` blocks around `calls`, after their first `depth` arms.
    pub fn enter_flags(&self, calls: &[CallId], depth: usize) -> BTreeSet<FlagId> {
        let mut flags = BTreeSet::new();
        for &call in calls {
            let is_enter = |arm: &&Arm| {
                self.context.effects.blocks[arm.block].edge() == Some(ConditionKind::Enter)
            };
            flags.extend(
                self.arms(call)[depth..]
                    .iter()
                    .filter(is_enter)
                    .map(|arm| self.edge_flag(call, arm.block)),
            );
        }
        flags
    }

    /// The item for `calls`, which are in other arms than the last of `arms`. `all` has all the calls
    /// of that block.
    fn other_arms(&self, calls: &[CallId], all: &[CallId], arms: &[Arm]) -> Item {
        let (outer, depth) = (&arms[..arms.len() - 1], arms.len() - 1);
        let is_absent = |reader: &Reader| {
            let own = self.arms(reader.call)[depth];
            reader.place.is_through(own) && self.is_other_variant(own, arms[depth], all)
        };
        let flags = self.enter_flags(calls, arms.len());
        // While time stands, an `enter` sees no change.
        let is_frozen = self.context.effects.blocks[arms[depth].block].is_scale();
        let forgotten = if is_frozen { &BTreeSet::new() } else { &flags };
        let statements = self.off(calls, forgotten, outer, &is_absent);
        Item { can_run: false, ..Item::new(calls, flags, statements) }
    }

    /// Whether the value is certainly not the variant of `off` while `on` runs.
    fn is_other_variant(&self, off: Arm, on: Arm, calls: &[CallId]) -> bool {
        let effects = self.context.effects;
        let Some(match_block) = effects.blocks[on.block].as_match() else { return false };
        let [off_arm, on_arm] = [off, on].map(|arm| &match_block.arms[arm.position]);
        let Some(variant) = &off_arm.pattern.variant else { return false };
        let was_tried = off < on && off_arm.guard.is_none() && off_arm.pattern.tests.len() == 1;
        on_arm.pattern.variant.as_ref().map_or_else(
            || {
                was_tried
                    && !calls
                        .iter()
                        .any(|&call| effects.may_end(call, off) && self.arms(call).contains(&on))
            },
            |other| other != variant,
        )
    }

    /// What happens instead of `calls` when they are off, at a point inside the `open` arms: their
    /// `enter` blocks see no condition, and their readers skip unless their queue `is_absent`.
    pub fn off(
        &self,
        calls: &[CallId],
        enter_flags: &BTreeSet<FlagId>,
        open: &[Arm],
        is_absent: &dyn Fn(&Reader) -> bool,
    ) -> Vec<Statement> {
        if matches!(self.mode, Mode::Search | Mode::LastRead) {
            return Vec::new();
        }
        let readers = calls.iter().flat_map(|&call| &self.context.queues.of_call[call]);
        // Inside the loop that has a window for a reader, other elements may still need its events.
        let skipping = readers.filter(|reader| {
            !is_absent(reader) && reader.window_loop.is_none_or(|arm| !open.contains(&arm))
        });
        let skips = skipping.filter_map(|reader| {
            queues::operation(self.mode.skip(reader), reader, |arm| !open.contains(&arm))
        });
        self.forget(enter_flags).into_iter().chain(skips).collect()
    }

    /// Makes `enter` blocks see that their conditions do not hold.
    pub fn forget(&self, flags: &BTreeSet<FlagId>) -> Vec<Statement> {
        let flags = flags.iter().filter(|_| self.mode == Mode::Run);
        flags.map(|&flag| Statement::Note(Note::Forget(flag))).collect()
    }
}

/// A `match` with all the arms of a block.
pub(super) fn match_statement(
    context: Context<'_>,
    id: BlockId,
    body: &dyn Fn(Arm) -> Vec<Statement>,
) -> Vec<Statement> {
    let blocks = context.effects.blocks;
    let choice = blocks[id].as_match().map(|choice| Match::of(id, choice, blocks, body));
    choice.into_iter().map(Statement::Match).collect()
}
