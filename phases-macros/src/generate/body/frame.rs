//! The frame around the systems: the clock, the steps, each phase's block, and the checks for a
//! change of scene.

use phases_core::PhaseKind;
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::Lifetime;

use super::Body;
use crate::generate::signatures::UPDATED;
use crate::generate::{constants, hidden, support};
use crate::ids::{PhaseId, TimerId};
use crate::ir::{Count, PhaseLoopRun, PhaseRun, SceneCheck, Statement, Steps, calls_in};
use crate::model::{Name, Role, Variable};

impl Body<'_> {
    pub(super) fn begin_frame(&self, timers: &[TimerId]) -> TokenStream {
        let periods = timers.iter().map(|&timer| self.period(timer));
        let timers = timers.iter().map(|&timer| &self.names.timers[timer]);
        code! {
            let mut frame = self.clock.advance(elapsed);
            #(self.memory.count_frame(#timers, &self.clock, &frame, #periods);)*
        }
    }

    fn period(&self, timer: TimerId) -> Option<TokenStream> {
        constants::of_loop(self.timers[timer], self.phase_loops)
    }

    pub(super) fn steps(
        &self,
        Steps { timers, checks_guard, body, after, idle }: &Steps,
    ) -> TokenStream {
        let method = hidden(if *checks_guard { "next_step_within_guard" } else { "next_step" });
        let next_step = code!(self.clock.#method(&mut frame));
        let needs_time = body.iter().any(|statement| match statement {
            Statement::Phase(run) => self.needs(run, Role::Time),
            other => matches!(other, Statement::PhaseLoop(_)),
        });
        let header = if needs_time || self.signatures.is_observed {
            code!(let ::core::option::Option::Some(time) = #next_step)
        } else {
            code!(#next_step.is_some())
        };
        let periods = timers.iter().map(|&timer| self.period(timer));
        let timers = timers.iter().map(|&timer| &self.names.timers[timer]);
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
        let phase = &self.phases[run.phase];
        let locals = time_locals(|role| run.reads_clock && self.needs(run, role));
        let (label, profile) = (label(&phase.name), self.phase_profile(run.phase));
        let body = self.statements(&run.body);
        code!(#label: { #profile #locals #body })
    }

    pub(super) fn phase_loop(&self, run: &PhaseLoopRun) -> TokenStream {
        let takes = |role| self.takes(&run.body, role);
        let mut locals = time_locals(|role| run.reads_clock && (role == Role::Time || takes(role)));
        let (body, idle) = (self.statements(&run.body), self.statements(&run.idle));
        let mut turns = constants::of_loop(run.id, self.phase_loops);
        if let Some(count) = self.phase_loops[run.id].count() {
            let value = self.count(count);
            let is_used_once = idle.is_empty() && !takes(Role::RealTime);
            locals.extend((!is_used_once).then(|| code!(let count = #value;)));
            turns = Some(if is_used_once { value } else { code!(count) });
        }
        let (is_idle, header) = match run.timer.map(|timer| &self.names.timers[timer]) {
            Some(timer) => {
                let next = code!(self.memory.next_due(#timer, &self.clock, time, #turns));
                let header = code!(while let ::core::option::Option::Some(time) = #next);
                (code!(!self.memory.is_due(#timer)), header)
            }
            None => (code!(count == 0), self.repeat_header(&turns, &run.body)),
        };
        let idle = (!idle.is_empty()).then(|| code!(if #is_idle { #idle }));
        let code = code!(#idle #header { #body });
        if locals.is_empty() { code } else { code!({ #locals #code }) }
    }

    /// The `for` that gives each run of `body` its part of the times.
    pub(super) fn repeat_header(
        &self,
        count: &Option<TokenStream>,
        body: &[Statement],
    ) -> TokenStream {
        if self.takes(body, Role::RealTime) {
            code!(for (time, real) in ::core::iter::zip(time.split(#count), real.split(#count)))
        } else {
            code!(for time in time.split(#count))
        }
    }

    pub(super) fn count(&self, Count { span, sources }: &Count) -> TokenStream {
        let limited = support(*span, &["Count", "limited"]);
        sources.iter().rfold(code!(0), |otherwise, (route, expression)| {
            let value = &expression.tokens;
            let value = quote_spanned!(*span=> #limited(#value));
            if route.is_empty() {
                return value;
            }
            let value = self.places.value_along(route, value, &otherwise);
            code!((#value))
        })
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
        // Fusing may have left only the phase's conditions here.
        let names_time =
            || self.calls.iter().any(|call| call.names_time && call.phase == run.phase);
        let mut has_turns = false;
        for statement in &run.body {
            statement.walk(&mut |inner| has_turns |= matches!(inner, Statement::Turns(..)));
        }
        self.takes(&run.body, role) || role == Role::Time && (has_turns || names_time())
    }

    pub fn takes(&self, statements: &[Statement], role: Role) -> bool {
        calls_in(statements).into_iter().any(|call| self.calls[call].needs(role))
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

fn time_locals(is_needed: impl Fn(Role) -> bool) -> TokenStream {
    let times = [
        (Role::Time, code!(let time = self.clock.frame_time();)),
        (Role::RealTime, code!(let real = self.clock.real_time();)),
        (Role::Alpha, code!(let alpha = self.clock.alpha();)),
    ];
    times.into_iter().filter(|&(role, _)| is_needed(role)).map(|(_, local)| local).collect()
}

fn label(phase: &Name) -> Lifetime {
    let word = phase.snake_case();
    let is_keyword = word == "gen" || syn::parse_str::<syn::Ident>(&word).is_err();
    let suffix = if is_keyword { "_phase" } else { "" };
    Lifetime::new(&format!("'{word}{suffix}"), Span::mixed_site())
}
