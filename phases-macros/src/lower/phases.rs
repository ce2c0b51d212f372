//! Phases in running order, inside the loops of `repeat` and `every`.

use std::collections::BTreeSet;

use phases_core::PhaseKind;

use super::blocks::{Lowering, Mode};
use super::{Context, pauses, scenes};
use crate::ids::{CallId, PhaseId, PhaseLoopId};
use crate::ir::{Phase, PhaseLoopRun, PhaseRun, Statement, Test, Turns};

/// The statements for `phases`, of which those without systems are left out.
pub(super) fn statements(
    context: Context<'_>,
    phases: impl Iterator<Item = PhaseId>,
    mode: Mode,
) -> Vec<Statement> {
    let orders = &context.effects.resolved.orders;
    let listed: Vec<PhaseId> = phases.filter(|&phase| !orders[phase].calls.is_empty()).collect();
    inside_loops(context, &listed, 0, mode)
}

/// `phases` have their first `depth` loops in common.
fn inside_loops(
    context: Context<'_>,
    phases: &[PhaseId],
    depth: usize,
    mode: Mode,
) -> Vec<Statement> {
    let next_loop = |phase: PhaseId| context.effects.resolved.phases[phase].loops.get(depth);
    let are_together = |&one: &PhaseId, &other: &PhaseId| {
        next_loop(one).is_some() && next_loop(one) == next_loop(other)
    };
    let lower = |run: &[PhaseId]| match next_loop(run[0]) {
        Some(&id) => phase_loop(context, id, run, depth, mode),
        None if mode == Mode::Run => run_phase(context, run[0]),
        None => phase_body(context, run[0], mode),
    };
    phases.chunk_by(are_together).flat_map(lower).collect()
}

/// While a count is zero, the readers in its phases are off.
fn phase_loop(
    context: Context<'_>,
    id: PhaseLoopId,
    phases: &[PhaseId],
    depth: usize,
    mode: Mode,
) -> Vec<Statement> {
    let resolved = context.effects.resolved;
    let body = inside_loops(context, phases, depth + 1, mode);
    let skips = || {
        let calls = phases.iter().flat_map(|&phase| &resolved.orders[phase].calls);
        let lowering = Lowering { context, mode, maybe_unentered: &BTreeSet::new() };
        lowering.off(&Vec::from_iter(calls.copied()), &BTreeSet::new(), &[], &|_| false)
    };
    let idle = match (&resolved.phase_loops[id].turns, mode) {
        (Turns::Every { .. }, Mode::Run) => inside_loops(context, phases, depth + 1, Mode::Idle),
        (Turns::Repeat(_), Mode::Run) => Vec::new(),
        (Turns::Counted(_), Mode::Run) => skips(),
        (Turns::Counted(count), _) if count.is_repeatable() => {
            return vec![Statement::either(Test::Repeats(count.clone()), body, skips())];
        }
        _ => return body,
    };
    let timers = &context.memory.timers;
    let timer = timers.ids().find(|&timer| timers[timer] == id);
    let reads_clock = depth == 0 && resolved.phases[phases[0]].kind != PhaseKind::Step;
    vec![Statement::PhaseLoop(PhaseLoopRun { id, timer, reads_clock, body, idle })]
}

/// A phase, and the checks for a pause and for a scene change that follow it.
fn run_phase(context: Context<'_>, phase: PhaseId) -> Vec<Statement> {
    let Phase { kind, loops, .. } = &context.effects.resolved.phases[phase];
    let reads_clock = *kind != PhaseKind::Step && loops.is_empty();
    let run = Statement::Phase(PhaseRun {
        phase,
        reads_clock,
        body: phase_body(context, phase, Mode::Run),
    });
    let statements = [run].into_iter().chain(scenes::check_after(context, phase));
    if *kind != PhaseKind::Frame {
        return statements.collect();
    }
    statements.flat_map(|statement| pauses::with_check(context, statement)).collect()
}

fn phase_body(context: Context<'_>, phase: PhaseId, mode: Mode) -> Vec<Statement> {
    let mut calls: Vec<CallId> = context.effects.resolved.orders[phase].calls.clone();
    let maybe_unentered = &scenes::maybe_unentered(context, phase, &calls);
    if mode != Mode::Run {
        calls.retain(|&call| !context.queues.of_call[call].is_empty());
    }
    Lowering { context, mode, maybe_unentered }.list(&calls, &[])
}
