//! A phase's labelled block: its loops, its `if`s and its forks.

use phases_core::PhaseKind;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Lifetime;

use super::{Generator, constants, hidden, number};
use crate::model::Role;
use crate::plan::{Stage, Step, Test};

impl Generator<'_> {
    /// Whether the phase needs the local for `role`.
    pub(super) fn uses(&self, stage: &Stage<'_>, role: Role) -> bool {
        let splits_time =
            role == Role::Time && (stage.phase.every.is_some() || stage.phase.repeat.is_some());
        self.plan.calls[stage.calls.clone()]
            .iter()
            .any(|call| splits_time || call.params.iter().any(|param| param.role == role))
    }

    pub(super) fn stage(&self, stage: &Stage<'_>) -> TokenStream {
        if stage.calls.is_empty() {
            return TokenStream::new();
        }
        let (phase, this, time) = (&stage.phase, hidden("self"), hidden("time"));
        let mut body = self.steps(&stage.steps, stage);
        if let Some(count) = constants::repeat(phase) {
            body = quote!(for #time in #time.split(#count) { #body });
        }
        if let (Some(period), Some(timer)) = (constants::every(phase), stage.timer.map(number)) {
            let idle = self.steps(&stage.idle, stage);
            let idle = (!idle.is_empty())
                .then(|| quote!(if !#this.memory.is_due(#timer, #time, #period) { #idle }));
            body = quote!(#idle while let ::core::option::Option::Some(#time) = #this.memory.next_due(#timer, #time, #period) { #body });
        }
        let mut locals = TokenStream::new();
        for (role, name, method) in [
            (Role::Time, "time", "frame_time"),
            (Role::RealTime, "real", "real_time"),
            (Role::Alpha, "alpha", "alpha"),
        ] {
            // A step's time comes from the loop around it.
            if self.uses(stage, role) && phase.kind != PhaseKind::Step {
                let (name, method) = (hidden(name), hidden(method));
                locals.extend(quote!(let #name = #this.clock.#method();));
            }
        }
        let stopwatch = self.plan.calls.len()
            + self.stages().take_while(|other| other.phase.name != phase.name).count();
        let (label, profile) = (label(&phase.label()), self.profile(&phase.name, stopwatch));
        let block = quote!(#label: { #profile #locals #body });
        match stage.once.map(number) {
            Some(flag) => quote!(if #this.memory.once(#flag) { #block }),
            None => block,
        }
    }

    /// Statements that measure until the end of their block.
    pub(super) fn profile(&self, name: &str, stopwatch: usize) -> TokenStream {
        let options = &self.schedule.options;
        let scope = options.scopes.map(|span| quote_spanned!(span=> ::profiling::scope!(#name);));
        let timing = options.timings.map(|_| {
            let (this, running, stopwatch) =
                (hidden("self"), hidden("_running"), number(stopwatch));
            quote!(let #running = #this.stopwatches.start(#stopwatch);)
        });
        quote!(#scope #timing)
    }

    pub(super) fn steps(&self, steps: &[Step], stage: &Stage<'_>) -> TokenStream {
        self.inner_steps(steps, stage, false)
    }

    /// `forked` says that these are in a branch of a fork.
    pub(super) fn inner_steps(
        &self,
        steps: &[Step],
        stage: &Stage<'_>,
        forked: bool,
    ) -> TokenStream {
        steps.iter().map(|step| self.step(step, stage, forked)).collect()
    }

    fn step(&self, step: &Step, stage: &Stage<'_>, forked: bool) -> TokenStream {
        match step {
            Step::Call(call) => self.call(*call, stage),
            Step::Skip(call) => self.skip(*call),
            Step::Let { block, test } => {
                let (name, test) = (self.test(&Test::Local(*block), false), self.test(test, false));
                quote!(let #name = #test;)
            }
            Step::If { test, then, otherwise } => {
                let test = match test {
                    Test::Condition(block) => {
                        self.with_state(self.schedule.blocks[*block].condition.tokens.clone())
                    }
                    other => self.test(other, false),
                };
                let [then, rest] =
                    [then, otherwise].map(|arm| self.inner_steps(arm, stage, forked));
                match &otherwise[..] {
                    [] => quote!(if #test { #then }),
                    [Step::If { .. }] => quote!(if #test { #then } else #rest),
                    _ => quote!(if #test { #then } else { #rest }),
                }
            }
            // The outermost fork checks for all; an inner check would borrow the whole state.
            Step::Fork(branches) if forked => self.joins(branches, stage),
            Step::Fork(branches) => self.fork(step, branches, stage),
        }
    }

    /// A `bool`. As an `operand`, it binds tighter than `!` and `&&`.
    fn test(&self, test: &Test, operand: bool) -> TokenStream {
        match test {
            Test::Condition(block) => {
                let block = &self.schedule.blocks[*block];
                let mut tokens = self.with_state(block.condition.tokens.clone());
                if tokens
                    .clone()
                    .into_iter()
                    .any(|token| matches!(token, TokenTree::Ident(word) if word == "let"))
                {
                    tokens = quote!(if #tokens { true } else { false });
                }
                if operand { quote!((#tokens)) } else { tokens }
            }
            Test::Local(block) => {
                format_ident!("block_{block}", span = Span::mixed_site()).into_token_stream()
            }
            Test::Not(inner) => {
                let inner = self.test(inner, true);
                quote!(!#inner)
            }
            Test::And(first, second) => {
                let (first, second) = (self.test(first, false), self.test(second, true));
                if operand { quote!((#first && #second)) } else { quote!(#first && #second) }
            }
            Test::Edge { kind, flag, remembers, value } => {
                let method =
                    format_ident!("{}{}", if *remembers { "" } else { "would_" }, kind.word());
                let (this, flag, value) = (hidden("self"), number(*flag), self.test(value, false));
                quote!(#this.memory.#method(#flag, #value))
            }
        }
    }
}

fn label(name: &str) -> Lifetime {
    let is_keyword = name == "gen" || syn::parse_str::<syn::Ident>(name).is_err();
    Lifetime::new(&format!("'{name}{}", if is_keyword { "_phase" } else { "" }), Span::mixed_site())
}
