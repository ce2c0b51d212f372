//! The frame around the systems: the clock, the steps, each phase's block, and the checks for a
//! change of scene.

use phases_core::PhaseKind;
use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

use super::Body;
use crate::generate::signatures::UPDATED;
use crate::generate::{constants, hidden};
use crate::ids::{PhaseId, TimerId};
use crate::ir::{PhaseRun, SceneCheck, Statement, Steps, calls_in};
use crate::model::{Name, Role, Variable};

impl Body<'_> {
    pub(super) fn begin_frame(&self, timers: &[TimerId]) -> TokenStream {
        let periods = timers.iter().map(|&timer| self.period(timer));
        code! {
            let mut frame = self.clock.advance(elapsed);
            #(self.memory.count_frame(#timers, &self.clock, &frame, #periods);)*
        }
    }

    fn period(&self, timer: TimerId) -> Option<TokenStream> {
        constants::every(&self.phases[self.timers[timer]])
    }

    pub(super) fn steps(
        &self,
        Steps { timers, checks_guard, body, after, idle }: &Steps,
    ) -> TokenStream {
        let method = hidden(if *checks_guard { "next_step_within_guard" } else { "next_step" });
        let next_step = code!(self.clock.#method(&mut frame));
        let needs_time = body
            .iter()
            .any(|one| matches!(one, Statement::Phase(run) if self.needs(run, Role::Time)));
        let header = if needs_time || self.signatures.is_observed {
            code!(let ::core::option::Option::Some(time) = #next_step)
        } else {
            code!(#next_step.is_some())
        };
        let periods = timers.iter().map(|&timer| self.period(timer));
        let body = self.statements(body);
        let mut code = code!(while #header { #(self.memory.count_step(#timers, &self.clock, #periods);)* #body });
        for (list, comparison) in [(after, code!(>)), (idle, code!(==))] {
            if !list.is_empty() {
                let statements = self.statements(list);
                code.extend(code!(if frame.report.steps #comparison 0 { #statements }));
            }
        }
        code
    }

    pub(super) fn phase(&self, run: &PhaseRun) -> TokenStream {
        let label = label(&self.phases[run.phase].name);
        let mut profile = self.phase_profile(run.phase);
        let mut body = self.statements(&run.body);
        if !run.after_run.is_empty() {
            // A measurement borrows the schedule, so it must end before each check.
            let (measurement, after_run) =
                (std::mem::take(&mut profile), self.statements(&run.after_run));
            body = if measurement.is_empty() {
                code!(#body #after_run)
            } else {
                code!({ #measurement #body } #after_run)
            };
        }
        let (locals, body) = (self.time_locals(run), self.in_loops(run, body));
        code!(#label: { #profile #locals #body })
    }

    /// `time` is that of the change of scene, and so has no delta.
    pub(super) fn last_read(&self, phase: PhaseId, body: &[Statement]) -> TokenStream {
        let phase = &self.phases[phase];
        let times = [
            (
                phase.kind == PhaseKind::Step,
                Role::Time,
                code!(let time = self.clock.last_step_time(time);),
            ),
            (true, Role::RealTime, code!(let real = self.clock.real_instant();)),
            (true, Role::Alpha, code!(let alpha = self.clock.alpha();)),
        ];
        let needed =
            times.into_iter().filter(|&(differs, role, _)| differs && self.takes(body, role));
        let locals = needed.map(|(_, _, statement)| statement);
        let (label, body) = (label(&phase.name), self.statements(body));
        code!(#label: { #(#locals)* #body })
    }

    pub fn phase_profile(&self, phase: PhaseId) -> TokenStream {
        let earlier_phases = self.listed_phases.partition_point(|&other| other < phase);
        self.profile(&self.phases[phase].name.text, self.calls.len() + earlier_phases)
    }

    /// Whether the phase needs the local for `role`.
    fn needs(&self, run: &PhaseRun, role: Role) -> bool {
        let divides_time = run.timer.is_some() || self.phases[run.phase].repeat.is_some();
        role == Role::Time && divides_time || self.takes(&run.body, role)
    }

    pub fn takes(&self, statements: &[Statement], role: Role) -> bool {
        calls_in(statements).into_iter().any(|call| self.calls[call].takes(role))
    }

    fn time_locals(&self, run: &PhaseRun) -> TokenStream {
        let times = [
            (Role::Time, code!(let time = self.clock.frame_time();)),
            (Role::RealTime, code!(let real = self.clock.real_time();)),
            (Role::Alpha, code!(let alpha = self.clock.alpha();)),
        ];
        // A step's time comes from the loop around it.
        let is_step = self.phases[run.phase].kind == PhaseKind::Step;
        let needed = times.into_iter().filter(|&(role, _)| !is_step && self.needs(run, role));
        needed.map(|(_, statement)| statement).collect()
    }

    /// Puts the loops of `repeat` and `every` around one run of a phase.
    fn in_loops(&self, run: &PhaseRun, mut body: TokenStream) -> TokenStream {
        if let Some(count) = constants::repeat(&self.phases[run.phase]) {
            body = if self.takes(&run.body, Role::RealTime) {
                code!(for (time, real) in ::core::iter::zip(time.split(#count), real.split(#count)) { #body })
            } else {
                code!(for time in time.split(#count) { #body })
            };
        }
        let Some(timer) = run.timer else { return body };
        let (period, idle) = (self.period(timer), self.statements(&run.idle));
        let idle = (!idle.is_empty()).then(|| code!(if !self.memory.is_due(#timer) { #idle }));
        code! {
            #idle
            while let ::core::option::Option::Some(time) = self.memory.next_due(#timer, &self.clock, time, #period) { #body }
        }
    }

    pub(super) fn check_scenes(&self, check: &SceneCheck) -> TokenStream {
        let state = self.signatures.arguments(&[Variable::State]);
        let mut is_due = code!(self.__is_change_asked(#state));
        if check.looks_for_replacement {
            is_due.extend(code!(|| !self.__are_scenes_entered(#state)));
        }
        let is_in_step = check.is_in_step;
        let time = code!(self.clock.instant(#is_in_step),);
        let change = self.signatures.call("__change_scenes", UPDATED, time);
        code!(if #is_due { #change; })
    }
}

fn label(phase: &Name) -> Lifetime {
    let word = phase.snake_case();
    let is_keyword = word == "gen" || syn::parse_str::<syn::Ident>(&word).is_err();
    let suffix = if is_keyword { "_phase" } else { "" };
    Lifetime::new(&format!("'{word}{suffix}"), Span::mixed_site())
}
