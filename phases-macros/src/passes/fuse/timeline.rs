//! A stretch of the update as one sequence of events, as one loop sees it.

use crate::effects::{Access, AccessKind, Cause, Effects};
use crate::ids::{BlockId, CallId};
use crate::ir::{Arm, Code, For, If, Local, Repetition, Statement, Test, calls_in};
use crate::model::Variable;

/// What a check for a scene change may do.
pub(super) struct SceneChanges {
    accesses: Vec<Access>,
    calls: Vec<CallId>,
}

impl SceneChanges {
    pub fn of(code: &Code, effects: &Effects<'_>) -> Self {
        let places = code.scene_changes.iter().flat_map(|change| [&change.scene, &change.next]);
        let writes = places.map(|place| Access::new(place, AccessKind::Write, Cause::Schedule));
        let instant = Access::of_variable(Variable::Clock, AccessKind::Copy, Cause::Schedule);
        Self {
            accesses: writes
                .chain([instant])
                .chain(effects.of_statements(code.scene_statements()))
                .collect(),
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
    /// The position of the innermost event that repeats this one: a `repeat`, an `every` or the steps.
    pub around: Option<usize>,
    /// How many of the blocks around the loop are open here. `None` outside a phase, and in any other
    /// block.
    pub open_arms: Option<usize>,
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
fn is_pass(statement: &Statement, block: BlockId) -> bool {
    matches!(statement, Statement::For(pass) if pass.hop.arm.block == block && !calls_in(&pass.body).is_empty())
}

/// Lets `edit` replace each statement, with its position in the timeline of `block`.
pub(super) fn rewrite(
    list: &mut Vec<Statement>,
    block: BlockId,
    next_position: &mut usize,
    edit: &mut dyn FnMut(usize, Statement) -> Vec<Statement>,
) {
    for mut statement in std::mem::take(list) {
        let position = *next_position;
        *next_position += 1;
        if !is_pass(&statement, block) {
            let lists = statement.lists_mut().into_iter();
            lists.for_each(|inner| rewrite(inner, block, next_position, edit));
        }
        list.extend(edit(position, statement));
    }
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
            timeline.add(Event {
                statement,
                is_off: false,
                phase_start,
                around: None,
                open_arms: None,
            });
        }
        timeline
    }

    fn add(&mut self, event: Event<'a>) {
        let (outer, own) = (event.statement, self.events.len());
        self.events.push(event);
        if is_pass(outer, self.block) {
            return self.passes.push(own);
        }
        for (position, list) in outer.lists().into_iter().enumerate() {
            let is_repeated = outer.repeated_list().is_some_and(|body| std::ptr::eq(body, list));
            let inner = Event {
                is_off: event.is_off || self.excludes(outer, position),
                around: if is_repeated { Some(own) } else { event.around },
                open_arms: self.open_arms_inside(event, position),
                ..event
            };
            list.iter().for_each(|statement| self.add(Event { statement, ..inner }));
        }
    }

    /// The `open_arms` of the list at `position` in an event's statement.
    fn open_arms_inside(&self, event: Event<'_>, position: usize) -> Option<usize> {
        let outer = &self.effects.blocks[self.block].outer;
        let arm = match event.statement {
            Statement::Phase(_) => return Some(0),
            Statement::Turns(..) => return event.open_arms,
            &Statement::If(If {
                test: Test::Condition(block, _) | Test::Scale { block, .. },
                ..
            }) => Arm { block, position },
            other => other.arm_of_list(position)?,
        };
        let depth = outer.iter().position(|&own| own == arm)?;
        // The names of a loop are in scope in its body, however it was reached.
        let open = if self.effects.blocks.is_loop(arm) { depth } else { event.open_arms? };
        (depth <= open).then_some(open.max(depth + 1))
    }

    /// The events that repeat the one at `position`, innermost first.
    pub fn all_around(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.events[position].around, |&outer| self.events[outer].around)
    }

    pub fn is_in_steps(&self, position: usize) -> bool {
        self.all_around(position).any(|outer| {
            let outer = self.events[outer].statement;
            matches!(outer, Statement::Steps(_) | Statement::Turns(Repetition::Steps, _))
        })
    }

    /// The passes of one innermost `repeat`, or all if they are in none.
    pub fn deepest_passes(&self) -> Vec<usize> {
        let deepest = self.passes.iter().max_by_key(|&&pass| self.all_around(pass).count());
        let around = deepest.map(|&pass| self.events[pass].around);
        self.passes
            .iter()
            .copied()
            .filter(|&pass| Some(self.events[pass].around) == around)
            .collect()
    }

    /// The blocks around the loop that stand inside any outer loop. The others are left to the proof of
    /// that loop.
    pub fn outer_arms(&self) -> &'a [Arm] {
        let blocks = self.effects.blocks;
        let outer = &blocks[self.block].outer;
        &outer[outer.iter().rposition(|&arm| blocks.is_loop(arm)).map_or(0, |last| last + 1)..]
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
            _ if self.passes.binary_search(&position).is_ok() => {
                self.effects.of_statement(statement)
            }
            _ => self.effects.of_head(statement),
        }
    }

    /// The systems that the event at `position` runs.
    pub fn calls(&self, position: usize) -> Vec<CallId> {
        match self.events[position].statement {
            Statement::CheckScenes(_) => self.scene_changes.calls.clone(),
            Statement::Call(invocation) => vec![invocation.call],
            pass if self.passes.binary_search(&position).is_ok() => calls_in([pass]),
            _ => Vec::new(),
        }
    }

    /// One loop with all that the passes hold.
    pub fn joined(&self, passes: &[usize]) -> For {
        let loops = passes.iter().filter_map(|&pass| match self.events[pass].statement {
            Statement::For(for_loop) => Some(for_loop.clone()),
            _ => None,
        });
        let mut loops = Vec::from_iter(loops);
        let mut joined = loops.remove(0);
        for later in loops {
            joined.before.extend(later.before);
            joined.body.extend(later.body);
            joined.after.extend(later.after);
        }
        joined
    }

    /// The first system of a pass.
    pub fn first_call(&self, pass: usize) -> CallId {
        self.calls(pass)[0]
    }

    /// The position of the last event before `position` that chooses the arm of `block`.
    pub fn choice_before(&self, position: usize, block: BlockId) -> usize {
        self.events[..position]
            .iter()
            .rposition(|event| event.statement.chosen_block() == Some(block))
            .unwrap_or(0)
    }
}
