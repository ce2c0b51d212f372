//! Turns the statements of a `parallel` block into a tree of forks with the sequential result.
//!
//! Each statement of the block is a *task*. `tasks` works out which must wait for which, and
//! `tree` arranges them so that they do.

mod tasks;
mod tree;

use std::collections::BTreeSet;
use std::rc::Rc;

use phases_core::PhaseKind;

use self::tasks::{Task, Waits, calls_and_readers};
use crate::effects::{Access, Cause, Effects, borrows_overlap};
use crate::ids::{ParallelId, PhaseId};
use crate::ir::{Arm, Code, Lend, Local, Place, Probe, Root, Statement, calls_in};
use crate::model::Variable;

/// Returns the places that must hold no lock, because tasks share them in no fixed order.
pub(super) fn run(code: &mut Code, effects: &Effects<'_>) -> Vec<Probe> {
    let mut forker = Forker { effects, probes: Vec::new() };
    for body in code.bodies_mut() {
        forker.fork_list(body, &[]);
        forker.add_borrows(body, false);
    }
    forker.probes
}

struct Forker<'a> {
    effects: &'a Effects<'a>,
    probes: Vec<Probe>,
}

/// A `parallel` block in one phase.
type Team = (ParallelId, PhaseId);

impl Forker<'_> {
    /// `outer` has the arms around the list that bind names.
    fn fork_list(&mut self, list: &mut Vec<Statement>, outer: &[Arm]) {
        let mut open_team = None;
        let mut open_tasks = Vec::new();
        for mut statement in std::mem::take(list) {
            let arms: Vec<Option<Arm>> = (0..statement.lists().len())
                .map(|position| statement.arm_of_list(position))
                .collect();
            for (inner, arm) in statement.lists_mut().into_iter().zip(arms) {
                self.fork_list(inner, &[outer, arm.as_slice()].concat());
            }
            let team = self
                .team_of(&statement)
                .filter(|&(_, phase)| !self.ends_a_loan(&statement, outer, phase));
            if team != open_team {
                list.extend(self.arrange(std::mem::take(&mut open_tasks), open_team));
                open_team = team;
            }
            match team {
                Some(_) => open_tasks.push(statement),
                None => list.push(statement),
            }
        }
        list.extend(self.arrange(open_tasks, open_team));
    }

    /// The `parallel` block and the phase that all of a statement is in.
    fn team_of(&self, statement: &Statement) -> Option<Team> {
        let calls = calls_and_readers(statement).into_iter().map(|call| &self.effects.calls[call]);
        let mut teams: BTreeSet<Option<Team>> =
            calls.map(|call| Some((call.parallel?, call.phase))).collect();
        let team = teams.pop_first().filter(|_| teams.is_empty())??;
        (!matches!(
            statement,
            Statement::Phase(_)
                | Statement::PhaseLoop(_)
                | Statement::LastRead(..)
                | Statement::Steps(_)
        ) && !changes_outer_local(statement))
        .then_some(team)
    }

    /// Whether the statement makes the names of a pattern around it unusable, or may make the pattern
    /// fail. Nothing of that arm can then run beside it.
    fn ends_a_loan(&self, statement: &Statement, outer: &[Arm], phase: PhaseId) -> bool {
        let effects = self.effects;
        let accesses = effects.of_statement(statement);
        outer.iter().any(|&arm| {
            let Some(matched) = effects.blocks[arm.block].matched_place() else { return false };
            let touches = |access: &Access| {
                access.is_in_scope
                    && !access.place.is_through(arm)
                    && borrows_overlap(&access.place, matched)
            };
            let moves = |access: &Access| matched.index_reads().any(|read| access.replaces(read));
            let mut all = effects.resolved.orders[phase]
                .calls
                .iter()
                .flat_map(|&call| &effects.of_call[call]);
            accesses.iter().any(moves)
                || accesses.iter().any(touches)
                    && all
                        .any(|other| other.is_exclusive() && borrows_overlap(&other.place, matched))
        })
    }

    fn arrange(&mut self, statements: Vec<Statement>, team: Option<Team>) -> Vec<Statement> {
        // Skips alone are not worth a thread.
        let Some((_, phase)) =
            team.filter(|_| statements.len() > 1 && !calls_in(&statements).is_empty())
        else {
            return statements;
        };
        let tasks: Vec<Task> = statements.iter().map(|one| Task::new(one, self.effects)).collect();
        let waits = Waits::new(&tasks, &self.effects.resolved.orders[phase]);
        self.probes.extend(tasks::shared_places(&tasks, &waits));
        tree::arrange(statements, &waits)
    }

    /// Gives each outermost fork the list of what its branches borrow.
    fn add_borrows(&self, list: &mut [Statement], is_in_arm: bool) {
        for statement in list {
            if matches!(statement, Statement::Fork(_)) {
                let mut calls = calls_and_readers(statement).into_iter();
                let is_rendering = calls
                    .any(|call| self.effects.resolved.phase_of(call).kind == PhaseKind::Render);
                let borrows = self.borrows(statement, is_rendering);
                mark_forks(statement, is_in_arm);
                if let Statement::Fork(fork) = statement {
                    (fork.borrows, fork.is_rendering) = (Some(borrows), is_rendering);
                }
            } else {
                let binds_names =
                    statement.header().is_some() || matches!(statement, Statement::Lend(_));
                statement
                    .lists_mut()
                    .into_iter()
                    .for_each(|inner| self.add_borrows(inner, is_in_arm || binds_names));
            }
        }
    }

    fn borrows(&self, fork: &Statement, is_rendering: bool) -> Vec<(Rc<Place>, bool)> {
        let accesses = self.effects.of_statement(fork);
        let inner_arms: BTreeSet<Arm> = accesses
            .iter()
            .filter(|one| !one.is_in_scope)
            .filter_map(|one| one.place.arm())
            .collect();
        let calls = calls_in([fork]);
        let is_of_a_call = |access: &&Access| matches!(access.cause, Cause::Param(call, _) if calls.contains(&call));
        let mut borrows: Vec<(Rc<Place>, bool)> = Vec::new();
        for access in accesses.iter().filter(is_of_a_call) {
            // What an expression borrows is left for `join` to check.
            let mut places =
                std::iter::successors(Some(&access.place), |place| place.matched_place());
            let Some(place) =
                places.find(|place| place.arm().is_none_or(|arm| !inner_arms.contains(&arm)))
            else {
                continue;
            };
            let place = match place.root {
                Root::Variable(Variable::Clock) => continue,
                // A closure takes all that is behind a `&`, whichever part it uses.
                Root::Variable(Variable::State) if is_rendering => {
                    Place::whole(place.root.clone(), access.place.span)
                }
                _ => place.clone(),
            };
            // A window's queue is borrowed where the window is opened, if that is inside the fork.
            let is_covered = |(other, is_mutable): &(Rc<Place>, bool)| {
                *other == place && (*is_mutable || !access.is_exclusive())
            };
            if !borrows.iter().any(is_covered) {
                borrows.push((place, access.is_exclusive()));
            }
        }
        borrows
    }
}

/// Whether the statement changes a local that later statements read.
fn changes_outer_local(statement: &Statement) -> bool {
    let mut declared = BTreeSet::new();
    let mut changes = false;
    statement.walk(&mut |inner| match inner {
        Statement::Declare(local) => _ = declared.insert(local.clone()),
        Statement::Set(local) => changes |= !declared.contains(local),
        Statement::Lend(Lend { arm, names, .. }) => {
            changes |= !declared.contains(&Local::Names(*arm, names.clone()))
        }
        _ => {}
    });
    changes
}

fn mark_forks(statement: &mut Statement, is_in_arm: bool) {
    if let Statement::Fork(fork) = statement {
        fork.is_in_arm = is_in_arm;
    }
    statement.lists_mut().into_iter().flatten().for_each(|inner| mark_forks(inner, is_in_arm));
}
