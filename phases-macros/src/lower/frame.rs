//! The whole of each method: its phases, the loop over the steps, and the checks for a scene change.

use phases_core::PhaseKind;

use super::blocks::{Lowering, Mode};
use super::{Context, scenes};
use crate::ids::{PhaseId, TimerId};
use crate::ir::{Code, PhaseRun, Statement, Steps};
use crate::model::Variable;

pub(super) fn code(context: Context<'_>) -> Code {
    let phases = &context.effects.resolved.phases;
    let of_kind = |kind: PhaseKind| phases.ids().filter(move |&phase| phases[phase].kind == kind);
    let run_all = |ids: &mut dyn Iterator<Item = PhaseId>| -> Vec<Statement> {
        ids.flat_map(|phase| run_phase(context, phase)).collect()
    };
    let first_step = of_kind(PhaseKind::Step).next();

    let mut update: Vec<Statement> =
        context.queues.outputs.iter().cloned().map(Statement::MarkOutput).collect();
    update.extend(run_all(&mut of_kind(PhaseKind::Startup)));
    update.push(Statement::BeginFrame(timers(context, PhaseKind::Frame)));
    update.extend(scenes::first_check(context));
    update
        .extend(run_all(&mut of_kind(PhaseKind::Frame).filter(|&phase| Some(phase) < first_step)));
    update.push(Statement::Steps(Steps {
        timers: timers(context, PhaseKind::Step),
        checks_guard: context
            .effects
            .of_call
            .iter()
            .flatten()
            .any(|one| one.writes() && one.place.starts_at(Variable::Clock)),
        body: run_all(&mut of_kind(PhaseKind::Step)),
        idle: of_kind(PhaseKind::Step)
            .flat_map(|phase| phase_body(context, phase, Mode::Idle))
            .collect(),
    }));
    update
        .extend(run_all(&mut of_kind(PhaseKind::Frame).filter(|&phase| Some(phase) > first_step)));
    update.extend(
        context.queues.replaced_in_blocks(context.effects).into_iter().map(Statement::MarkOutput),
    );

    Code {
        update,
        render: of_kind(PhaseKind::Render)
            .map(|phase| (phase, run_phase(context, phase)))
            .collect(),
        shutdown: run_all(&mut of_kind(PhaseKind::Shutdown)),
        enter_scenes: scenes::enter(context),
        scene_changes: scenes::changes(context),
    }
}

fn timers(context: Context<'_>, kind: PhaseKind) -> Vec<TimerId> {
    let timers = &context.memory.timers;
    timers
        .ids()
        .filter(|&timer| context.effects.resolved.phases[timers[timer]].kind == kind)
        .collect()
}

/// A phase, and any check for a scene change that follows it.
fn run_phase(context: Context<'_>, phase: PhaseId) -> Vec<Statement> {
    let resolved = context.effects.resolved;
    if resolved.orders[phase].calls.is_empty() {
        return Vec::new();
    }
    let timers = &context.memory.timers;
    let timer = timers.ids().find(|&timer| timers[timer] == phase);
    let mut check = Vec::from_iter(scenes::check_after(context, phase));
    let runs_in_a_loop = timer.is_some() || resolved.phases[phase].repeat.is_some();
    let run = PhaseRun {
        phase,
        once: context.memory.once.get(&phase).copied(),
        timer,
        body: phase_body(context, phase, Mode::Run),
        after_run: if runs_in_a_loop { std::mem::take(&mut check) } else { Vec::new() },
        idle: if timer.is_some() { phase_body(context, phase, Mode::Idle) } else { Vec::new() },
    };
    std::iter::once(Statement::Phase(run)).chain(check).collect()
}

fn phase_body(context: Context<'_>, phase: PhaseId, mode: Mode) -> Vec<Statement> {
    let mut calls = context.effects.resolved.orders[phase].calls.clone();
    let maybe_unentered = &scenes::maybe_unentered(context, phase);
    if mode == Mode::Idle {
        calls.retain(|&call| !context.queues.of_call[call].is_empty());
    }
    Lowering { context, mode, maybe_unentered }.list(&calls, &[])
}
