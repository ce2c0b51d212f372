//! The whole of each method: its phases, the loop over the steps, and the checks for a scene change.

use std::rc::Rc;

use phases_core::PhaseKind;

use super::blocks::Mode;
use super::{Context, pauses, phases, scenes};
use crate::ids::{PhaseId, TimerId};
use crate::ir::{Code, Note, Routine, Statement, Steps, Test, calls_in};

pub(super) fn code(context: Context<'_>) -> Code {
    let (enter_scenes, scene_changes) = (scenes::enter(context), scenes::changes(context));
    let mut code = Code { enter_scenes, scene_changes, ..Code::default() };
    let calls_at_changes = &calls_in(code.scene_statements());
    code.update = update(Context { calls_at_changes, ..context });

    let is_changing = || scenes::is_changing(context);
    for part in render_parts(context) {
        let mut body = phases::statements(context, part.iter().copied(), Mode::Run);
        if let Some(test) = is_changing() {
            body = vec![Statement::either(test, Vec::new(), body)];
        }
        code.render.push((part[0], after_startup(context, body)));
    }
    let finish =
        is_changing().map(|test| Statement::when(test, vec![Statement::FinishSceneChanges]));
    let own = once(context, PhaseKind::Shutdown, context.memory.shutdown.as_ref());
    code.shutdown = after_startup(context, finish.into_iter().chain(own).collect());
    code
}

fn update(context: Context<'_>) -> Vec<Statement> {
    let has_clock_writer = context.effects.writes_clock(context.effects.calls.ids());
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
        phases::statements(context, wanted, Mode::Run)
    };
    let first_check = scenes::first_check(context).into_iter();
    update.extend(first_check.flat_map(|check| pauses::with_check(context, check)));
    update.extend(frame_phases(true));
    let step_phases = |mode| phases::statements(context, of_kind(context, PhaseKind::Step), mode);
    update.push(Statement::Steps(Steps {
        timers: timers(context, PhaseKind::Step),
        checks_guard: has_clock_writer,
        body: step_phases(Mode::Run),
        after: pauses::after_steps(context),
        idle: step_phases(Mode::Stepless),
    }));
    update.extend(frame_phases(false));
    let replaced = context.queues.replaced_in_blocks(context.effects);
    update.extend(replaced.into_iter().map(Statement::MarkOutput));
    update.extend(pauses::last(context));
    update
}

fn of_kind(context: Context<'_>, kind: PhaseKind) -> impl Iterator<Item = PhaseId> {
    let phases = &context.effects.resolved.phases;
    phases.ids().filter(move |&phase| phases[phase].kind == kind)
}

/// The phases of each render method. Those that repeat together have one, named after the first.
fn render_parts(context: Context<'_>) -> Vec<Vec<PhaseId>> {
    let outermost_loop = |&phase: &PhaseId| context.effects.resolved.phases[phase].loops.first();
    let phases = Vec::from_iter(of_kind(context, PhaseKind::Render));
    let parts = phases.chunk_by(|one, other| {
        outermost_loop(one).is_some() && outermost_loop(one) == outermost_loop(other)
    });
    parts.map(<[PhaseId]>::to_vec).collect()
}

fn timers(context: Context<'_>, kind: PhaseKind) -> Vec<TimerId> {
    let (timers, phases) = (&context.memory.timers, &context.effects.resolved.phases);
    let is_of_kind = |&timer: &TimerId| {
        phases.iter().any(|phase| phase.kind == kind && phase.loops.contains(&timers[timer]))
    };
    timers.ids().filter(is_of_kind).collect()
}

/// `Startup` or `Shutdown`, if it has systems.
fn once(context: Context<'_>, kind: PhaseKind, routine: Option<&Rc<Routine>>) -> Option<Statement> {
    let routine = routine?;
    let mut body = phases::statements(context, of_kind(context, kind), Mode::Run);
    body.push(Statement::Note(Note::Finish(routine.sequence)));
    if kind == PhaseKind::Startup && context.effects.writes_clock(routine.calls.iter().copied()) {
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
