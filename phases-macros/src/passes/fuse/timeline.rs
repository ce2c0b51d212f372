//! A stretch of the update as one sequence of events, as one loop sees it.

use crate::effects::{Access, AccessKind, Cause, Effects};
use crate::ids::{BlockId, CallId, PhaseLoopId};
use crate::ir::{Arm, Code, If, Local, Statement, Test, calls_in};

/// What a check for a scene change may do.
pub(super) struct SceneChanges {
    accesses: Vec<Access>,
    calls: Vec<CallId>,
}

impl SceneChanges {
    pub fn of(code: &Code, effects: &Effects<'_>) -> Self {
        let places = code.scene_changes.iter().flat_map(|change| [&change.scene, &change.next]);
        let writes = places.map(|place| Access::new(place, AccessKind::Write, Cause::Schedule));
        Self {
            accesses: writes.chain(effects.of_statements(code.scene_statements())).collect(),
            calls: calls_in(code.scene_statements()),
        }
    }
}

/// A pass of the loop, or any other statement without its lists.
#[derive(Clone, Copy)]
pub(super) struct Event<'a> {
    pub statement: &'a Statement,
    /// The event cannot happen while the blocks around the loop are on.
    pub is_off: bool,
    /// The position of the event that begins the phase.
    pub phase_start: usize,
    /// The innermost `repeat` or `every` around the event.
    pub phase_loop: Option<PhaseLoopId>,
}

pub(super) struct Timeline<'a> {
    pub effects: &'a Effects<'a>,
    pub block: BlockId,
    pub events: Vec<Event<'a>>,
    /// The positions of the passes among the events.
    pub passes: Vec<usize>,
    scene_changes: &'a SceneChanges,
}

/// A loop in which readers only skip is no pass.
pub(super) fn is_pass(statement: &Statement, block: BlockId) -> bool {
    matches!(statement, Statement::For(pass) if pass.hop.arm.block == block && !calls_in(&pass.body).is_empty())
}

impl<'a> Timeline<'a> {
    pub fn new(
        stretch: &'a [Statement],
        block: BlockId,
        effects: &'a Effects<'a>,
        scene_changes: &'a SceneChanges,
    ) -> Self {
        let mut timeline =
            Self { effects, block, events: Vec::new(), passes: Vec::new(), scene_changes };
        for statement in stretch {
            let phase_start = timeline.events.len();
            timeline.add(Event { statement, is_off: false, phase_start, phase_loop: None });
        }
        timeline
    }

    fn add(&mut self, mut event: Event<'a>) {
        let outer = event.statement;
        self.events.push(event);
        if is_pass(outer, self.block) {
            return self.passes.push(self.events.len() - 1);
        }
        if let Statement::PhaseLoop(run) = outer {
            event.phase_loop = Some(run.id);
        }
        for (position, list) in outer.lists().into_iter().enumerate() {
            let is_off = event.is_off || self.excludes(outer, position);
            list.iter().for_each(|statement| self.add(Event { statement, is_off, ..event }));
        }
    }

    /// Whether the list at `position` in a statement runs only while a block around the loop is off.
    fn excludes(&self, statement: &Statement, position: usize) -> bool {
        let outer = &self.effects.blocks[self.block].outer;
        let is_other_arm = |arm: Arm| outer.iter().any(|own| own.block == arm.block && *own != arm);
        match statement {
            Statement::Match(statement) => is_other_arm(statement.cases[position].arm),
            Statement::IfLet(retest) => position == 1 && outer.contains(&retest.hop.arm),
            Statement::If(If { test, .. }) => match test {
                &(Test::Condition(block, _) | Test::Scale { block, .. }) => {
                    is_other_arm(Arm { block, position })
                }
                Test::IsSet(Local::Chosen(arm)) if position == 0 => is_other_arm(*arm),
                Test::IsSet(Local::Chosen(arm)) => outer.contains(arm),
                Test::IsEntered(test) => {
                    position == 1 && outer.iter().any(|own| own.block == test.block)
                }
                _ => false,
            },
            _ => false,
        }
    }

    pub fn accesses(&self, position: usize) -> Vec<Access> {
        let statement = self.events[position].statement;
        match statement {
            Statement::CheckScenes(check) => {
                let accesses = self.scene_changes.accesses.iter().cloned();
                accesses
                    .map(|access| Access { cause: Cause::SceneChange(check.cause), ..access })
                    .collect()
            }
            _ if self.passes.contains(&position) => self.effects.of_statement(statement),
            _ => self.effects.of_head(statement),
        }
    }

    /// The systems that the event at `position` runs.
    pub fn calls(&self, position: usize) -> Vec<CallId> {
        match self.events[position].statement {
            Statement::CheckScenes(_) => self.scene_changes.calls.clone(),
            Statement::Call(invocation) => vec![invocation.call],
            pass if self.passes.contains(&position) => calls_in([pass]),
            _ => Vec::new(),
        }
    }

    /// The position of the last event before `position` that chooses the arm of `block`.
    pub fn choice_before(&self, position: usize, block: BlockId) -> usize {
        self.events[..position]
            .iter()
            .rposition(|event| event.statement.chosen_block() == Some(block))
            .unwrap_or(0)
    }
}
