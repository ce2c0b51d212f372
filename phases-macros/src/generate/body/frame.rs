//! The frame around the systems: the clock, the steps, each phase's block, and the checks for a
//! change of scene.

use phases_core::PhaseKind;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::Body;
use crate::generate::signatures::UPDATED;
use crate::generate::{constants, hidden};
use crate::ids::{PhaseId, TimerId};
use crate::ir::{PhaseRun, SceneCheck, Statement, Steps, calls_in};
use crate::model::{Name, Role, Variable};

impl Body<'_> {
    pub(super) fn begin_frame(&self, timers: &[TimerId]) -> TokenStream {
        let (this, frame, elapsed) = (hidden("self"), hidden("frame"), hidden("elapsed"));
        let periods = timers.iter().map(|&timer| self.period(timer));
        quote! {
            let mut #frame = #this.clock.advance(#elapsed);
            #(#this.memory.count_frame(#timers, &#this.clock, &#frame, #periods);)*
        }
    }

    fn period(&self, timer: TimerId) -> Option<TokenStream> {
        constants::every(&self.phases[self.timers[timer]])
    }

    pub(super) fn steps(&self, Steps { timers, checks_guard, body, idle }: &Steps) -> TokenStream {
        let (this, frame, time) = (hidden("self"), hidden("frame"), hidden("time"));
        let method = hidden(if *checks_guard { "next_step_within_guard" } else { "next_step" });
        let next_step = quote!(#this.clock.#method(&mut #frame));
        let needs_time = body
            .iter()
            .any(|one| matches!(one, Statement::Phase(run) if self.needs(run, Role::Time)));
        let header = if needs_time || self.signatures.is_observed {
            quote!(let ::core::option::Option::Some(#time) = #next_step)
        } else {
            quote!(#next_step.is_some())
        };
        let periods = timers.iter().map(|&timer| self.period(timer));
        let body = self.statements(body);
        let mut code = quote!(while #header { #(#this.memory.count_step(#timers, &#this.clock, #periods);)* #body });
        if !idle.is_empty() {
            let idle = self.statements(idle);
            code.extend(quote!(if #frame.report.steps == 0 { #idle }));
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
                quote!(#body #after_run)
            } else {
                quote!({ #measurement #body } #after_run)
            };
        }
        let (locals, body) = (self.time_locals(run), self.in_loops(run, body));
        let (this, block) = (hidden("self"), quote!(#label: { #profile #locals #body }));
        match run.once {
            Some(flag) => quote!(if #this.memory.once(#flag) { #block }),
            None => block,
        }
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
        let this = hidden("self");
        let times = [
            (Role::Time, "time", "frame_time"),
            (Role::RealTime, "real", "real_time"),
            (Role::Alpha, "alpha", "alpha"),
        ];
        // A step's time comes from the loop around it.
        let is_needed =
            |role: Role| self.phases[run.phase].kind != PhaseKind::Step && self.needs(run, role);
        let needed = times.into_iter().filter(|&(role, ..)| is_needed(role));
        let (locals, methods): (Vec<_>, Vec<_>) =
            needed.map(|(_, local, method)| (hidden(local), hidden(method))).unzip();
        quote!(#(let #locals = #this.clock.#methods();)*)
    }

    /// Puts the loops of `repeat` and `every` around one run of a phase.
    fn in_loops(&self, run: &PhaseRun, mut body: TokenStream) -> TokenStream {
        let (this, time) = (hidden("self"), hidden("time"));
        if let Some(count) = constants::repeat(&self.phases[run.phase]) {
            body = quote!(for #time in #time.split(#count) { #body });
        }
        let Some(timer) = run.timer else { return body };
        let (period, idle) = (self.period(timer), self.statements(&run.idle));
        let idle = (!idle.is_empty()).then(|| quote!(if !#this.memory.is_due(#timer) { #idle }));
        quote! {
            #idle
            while let ::core::option::Option::Some(#time) = #this.memory.next_due(#timer, #time, #period) { #body }
        }
    }

    pub(super) fn check_scenes(&self, check: &SceneCheck) -> TokenStream {
        let signatures = self.signatures;
        let this = hidden("self");
        let state = signatures.arguments(&[Variable::State]);
        let mut is_due = quote!(#this.__is_change_asked(#state));
        if check.looks_for_replacement {
            is_due.extend(quote!(|| !#this.__are_scenes_entered(#state)));
        }
        let change = signatures.method_name("__change_scenes");
        let (arguments, observer) = (signatures.arguments(UPDATED), signatures.observer_argument());
        let (is_in_step, question_mark) = (check.is_in_step, signatures.question_mark());
        quote! {
            if #is_due {
                #this.#change(#arguments #this.clock.instant(#is_in_step), #observer) #question_mark;
            }
        }
    }
}

fn label(phase: &Name) -> Lifetime {
    let word = phase.snake_case();
    let is_keyword = word == "gen" || syn::parse_str::<syn::Ident>(&word).is_err();
    let suffix = if is_keyword { "_phase" } else { "" };
    Lifetime::new(&format!("'{word}{suffix}"), Span::mixed_site())
}
