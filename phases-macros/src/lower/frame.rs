//! The whole of each method: its phases, the loop over the steps, and the checks for a scene change.

use std::rc::Rc;

use phases_core::PhaseKind;

use super::blocks::{Lowering, Mode};
use super::{Context, pauses, scenes};
use crate::ids::{CallId, PhaseId, TimerId};
use crate::ir::{Code, Note, PhaseRun, Routine, Statement, Steps, Test, calls_in};
use crate::model::Variable;

pub(super) fn code(context: Context<'_>) -> Code {
    let (enter_scenes, scene_changes) = (scenes::enter(context), scenes::changes(context));
    let mut code = Code { enter_scenes, scene_changes, ..Code::default() };
    let at_changes = calls_in(code.scene_statements());
    code.update = update(context, writes_clock(context, at_changes));

    let is_changing = || scenes::is_changing(context);
    for phase in of_kind(context, PhaseKind::Render) {
        let mut body = run_phase(context, phase);
        if let Some(test) = is_changing() {
            body = vec![Statement::either(test, Vec::new(), body)];
        }
        code.render.push((phase, after_startup(context, body)));
    }
    let finish =
        is_changing().map(|test| Statement::when(test, vec![Statement::FinishSceneChanges]));
    let own = once(context, PhaseKind::Shutdown, context.memory.shutdown.as_ref());
    code.shutdown = after_startup(context, finish.into_iter().chain(own).collect());
    code
}

fn update(context: Context<'_>, changes_write_clock: bool) -> Vec<Statement> {
    let has_clock_writer = writes_clock(context, context.effects.calls.ids());
    let outputs = context.queues.outputs.iter().cloned();
    let mut update: Vec<Statement> = outputs.map(Statement::MarkOutput).collect();
    update.extend(once(context, PhaseKind::Startup, context.memory.startup.as_ref()));
    update.push(Statement::BeginFrame(timers(context, PhaseKind::Frame)));
    if has_clock_writer && context.memory.startup.is_none() {
        update.push(Statement::Note(Note::Clock));
    }
    update.extend(pauses::first(context));

    let first_step = of_kind(context, PhaseKind::Step).next();
    let frame_phases = |is_early: bool| {
        let phases = of_kind(context, PhaseKind::Frame);
        let wanted = phases.filter(move |&phase| (Some(phase) < first_step) == is_early);
        wanted.flat_map(move |phase| run_phase(context, phase))
    };
    let with_pause_check = |statement: Statement| {
        let mut may_pause = writes_clock(context, calls_in([&statement]));
        statement.walk(&mut |inner| {
            may_pause |= changes_write_clock && matches!(inner, Statement::CheckScenes(_));
        });
        [statement].into_iter().chain(may_pause.then(|| pauses::check(context)).flatten())
    };
    let early = scenes::first_check(context).into_iter().chain(frame_phases(true));
    update.extend(early.flat_map(with_pause_check));
    let step_phases = || of_kind(context, PhaseKind::Step);
    update.push(Statement::Steps(Steps {
        timers: timers(context, PhaseKind::Step),
        checks_guard: has_clock_writer,
        body: step_phases().flat_map(|phase| run_phase(context, phase)).collect(),
        after: pauses::after_steps(context),
        idle: step_phases().flat_map(|phase| phase_body(context, phase, Mode::Stepless)).collect(),
    }));
    update.extend(frame_phases(false).flat_map(with_pause_check));
    let replaced = context.queues.replaced_in_blocks(context.effects);
    update.extend(replaced.into_iter().map(Statement::MarkOutput));
    update.extend(pauses::last(context));
    update
}

fn of_kind(context: Context<'_>, kind: PhaseKind) -> impl Iterator<Item = PhaseId> {
    let phases = &context.effects.resolved.phases;
    phases.ids().filter(move |&phase| phases[phase].kind == kind)
}

fn writes_clock(context: Context<'_>, calls: impl IntoIterator<Item = CallId>) -> bool {
    let mut accesses = calls.into_iter().flat_map(|call| &context.effects.of_call[call]);
    accesses.any(|access| access.writes() && access.place.starts_at(Variable::Clock))
}

fn timers(context: Context<'_>, kind: PhaseKind) -> Vec<TimerId> {
    let (timers, phases) = (&context.memory.timers, &context.effects.resolved.phases);
    timers.ids().filter(|&timer| phases[timers[timer]].kind == kind).collect()
}

/// `Startup` or `Shutdown`, if it has systems.
fn once(context: Context<'_>, kind: PhaseKind, routine: Option<&Rc<Routine>>) -> Option<Statement> {
    let routine = routine?;
    let mut body: Vec<Statement> =
        of_kind(context, kind).flat_map(|phase| run_phase(context, phase)).collect();
    body.push(Statement::Note(Note::Finish(routine.sequence)));
    if kind == PhaseKind::Startup && writes_clock(context, routine.calls.iter().copied()) {
        body.push(Statement::Note(Note::EndStartup));
    }
    Some(Statement::when(Test::Begin(routine.clone()), body))
}

fn after_startup(context: Context<'_>, body: Vec<Statement>) -> Vec<Statement> {
    match &context.memory.startup {
        Some(startup) => vec![Statement::when(Test::Flag(startup.flag), body)],
        None => body,
    }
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
        timer,
        body: phase_body(context, phase, Mode::Run),
        after_run: if runs_in_a_loop { std::mem::take(&mut check) } else { Vec::new() },
        idle: if timer.is_some() { phase_body(context, phase, Mode::Idle) } else { Vec::new() },
    };
    std::iter::once(Statement::Phase(run)).chain(check).collect()
}

fn phase_body(context: Context<'_>, phase: PhaseId, mode: Mode) -> Vec<Statement> {
    let mut calls = context.effects.resolved.orders[phase].calls.clone();
    let maybe_unentered = &scenes::maybe_unentered(context, phase, &calls);
    if mode != Mode::Run {
        calls.retain(|&call| !context.queues.of_call[call].is_empty());
    }
    Lowering { context, mode, maybe_unentered }.list(&calls, &[])
}
