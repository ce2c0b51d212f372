//! The methods that run systems.

use phases_core::PhaseKind;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::{Generator, hidden};
use crate::model::{Keyed, Role};
use crate::plan::Stage;

/// The pieces of the signatures, which depend on the schedule's keys.
struct Signatures<'a> {
    generator: &'a Generator<'a>,

    this: Ident,
}

impl Generator<'_> {
    pub(super) fn methods(&self) -> TokenStream {
        if self.schedule.options.state.is_none() {
            return TokenStream::new();
        }
        let signatures = Signatures { generator: self, this: hidden("self") };
        [signatures.update(), signatures.render(), signatures.others(), self.failure_constructor()]
            .into_iter()
            .collect()
    }

    fn failure_constructor(&self) -> TokenStream {
        let Some(Keyed { value: error, .. }) = &self.schedule.options.error else {
            return TokenStream::new();
        };
        let krate = self.krate;
        let text = quote!(&'static ::core::primitive::str);
        quote_spanned! {Span::mixed_site()=>
            #[cold]
            fn __failed(system: #text, phase: #text, error: #error) -> #krate::SystemError<#error> {
                use #krate::__private::{DerefSource as _, DirectSource as _, NoSource as _};
                #krate::SystemError::new(system, phase, error, |error| (&&&#krate::__private::Source(error)).cause())
            }
        }
    }
}

/// `, key: &mut Type`
pub(super) fn parameter(keyed: Option<&Keyed>, reference: TokenStream) -> TokenStream {
    let Some(Keyed { key, value }) = keyed else { return TokenStream::new() };
    let has_plus = value
        .clone()
        .into_iter()
        .any(|token| matches!(token, TokenTree::Punct(p) if p.as_char() == '+'));
    if has_plus { quote!(#key: #reference (#value),) } else { quote!(#key: #reference #value,) }
}

fn argument(keyed: Option<&Keyed>) -> Option<TokenStream> {
    keyed.map(|Keyed { key, .. }| quote!(#key,))
}

impl Signatures<'_> {
    fn keys(&self) -> [Option<&Keyed>; 3] {
        let options = &self.generator.schedule.options;
        [&options.state, &options.host, &options.target].map(Option::as_ref)
    }

    /// The return type for `value`, how to return one, and how to pass an error on.
    fn returning(
        &self,
        ty: TokenStream,
        value: TokenStream,
    ) -> (TokenStream, TokenStream, Option<TokenStream>) {
        let krate = self.generator.krate;
        match &self.generator.schedule.options.error {
            Some(Keyed { value: error, .. }) => {
                let [ty, value] =
                    [ty, value].map(|tokens| if tokens.is_empty() { quote!(()) } else { tokens });
                let ty = quote!(-> ::core::result::Result<#ty, #krate::SystemError<#error>>);
                (ty, quote!(::core::result::Result::Ok(#value)), Some(quote!(?)))
            }
            None if ty.is_empty() => (ty, value, None),
            None => (quote!(-> #ty), value, None),
        }
    }

    fn update(&self) -> TokenStream {
        let (generator, this) = (self.generator, &self.this);
        let (krate, vis) = (generator.krate, &generator.schedule.vis);
        let [state, host, _] = self.keys().map(|keyed| parameter(keyed, quote!(&mut)));
        let (frame, time) = (hidden("frame"), hidden("time"));
        let (output, result, _) =
            self.returning(quote!(#krate::FrameReport), quote!(#frame.report));

        let stages = &generator.plan.stages;
        let run = |stages: &[Stage<'_>], kind: PhaseKind| -> TokenStream {
            stages
                .iter()
                .filter(|stage| stage.phase.kind == kind)
                .map(|stage| generator.stage(stage))
                .collect()
        };
        let (early, rest) = stages.split_at(
            stages.iter().take_while(|stage| stage.phase.kind != PhaseKind::Step).count(),
        );
        let (startup, before) = (run(early, PhaseKind::Startup), run(early, PhaseKind::Frame));
        let (step, after) = (run(rest, PhaseKind::Step), run(rest, PhaseKind::Frame));
        let mut stepped = rest.iter().filter(|stage| stage.phase.kind == PhaseKind::Step);
        let idle: TokenStream =
            stepped.clone().map(|stage| generator.steps(&stage.idle, stage)).collect();
        let idle = (!idle.is_empty()).then(|| quote!(if #frame.report.steps == 0 { #idle }));
        let next = quote!(#this.clock.next_step(&mut #frame));
        let header = if stepped.any(|stage| generator.uses(stage, Role::Time)) {
            quote!(let ::core::option::Option::Some(#time) = #next)
        } else {
            quote!(#next.is_some())
        };
        let (outputs, elapsed) = (generator.outputs(), hidden("elapsed"));
        quote! {
            /// Runs every phase before the render phases, for a frame that took `elapsed`.
            #[inline]
            #vis fn update(&mut #this, #state #host #elapsed: impl #krate::Elapsed) #output {
                #outputs
                #startup
                let mut #frame = #this.clock.advance(#elapsed);
                #before
                while #header { #step }
                #idle
                #after
                #result
            }
        }
    }

    fn render(&self) -> TokenStream {
        let (generator, this, vis) = (self.generator, &self.this, &self.generator.schedule.vis);
        let [state, _, target] = self.keys();
        // With a span of the user's, rustc would tell them to put `mut` in the middle of a word.
        let shared = quote_spanned!(generator.krate.span()=> &);
        let parameters = [parameter(state, shared), parameter(target, quote!(&mut))];
        let (output, result, pass_on) = self.returning(quote!(), quote!());
        let method = |name: &str, doc: &str, body: TokenStream| {
            let name = format_ident!("{name}");
            quote!(#[doc = #doc] #[inline] #vis fn #name(&#this, #(#parameters)*) #output { #body #result })
        };
        let doc = " Runs the render phases. It changes nothing but the target, so call it as often as you like.";
        let stages: Vec<&Stage<'_>> = generator
            .plan
            .stages
            .iter()
            .filter(|stage| stage.phase.kind == PhaseKind::Render)
            .collect();
        if let [only] = stages[..] {
            return method("render", doc, generator.stage(only));
        }
        let (mut calls, mut passes) = (TokenStream::new(), TokenStream::new());
        let (state, target) = (argument(state), argument(target));
        for stage in stages {
            let name = format!(
                "render_{}",
                stage.phase.own.map_or("main".into(), |_| stage.phase.label())
            );
            // An own phase called `Main` has been reported.
            if stage.phase.own.is_none() || name != "render_main" {
                passes.extend(method(
                    &name,
                    &format!(" Runs only `{}`.", stage.phase.name),
                    generator.stage(stage),
                ));
                let name = format_ident!("{name}");
                calls.extend(quote!(#this.#name(#state #target) #pass_on;));
            }
        }
        [method("render", doc, calls), passes].into_iter().collect()
    }

    fn others(&self) -> TokenStream {
        let (generator, this) = (self.generator, &self.this);
        let (krate, vis) = (generator.krate, &generator.schedule.vis);
        let [state, host, target] = self.keys().map(|keyed| parameter(keyed, quote!(&mut)));
        let [state_arg, host_arg, target_arg] = self.keys().map(argument);
        let (elapsed, report) = (hidden("elapsed"), hidden("report"));
        let (output, result, pass_on) =
            self.returning(quote!(#krate::FrameReport), quote!(#report));
        let (no_output, no_result, _) = self.returning(quote!(), quote!());
        let last = generator
            .stages()
            .filter(|stage| stage.phase.kind == PhaseKind::Shutdown)
            .map(|stage| generator.stage(stage));
        quote! {
            /// Runs `update` and then `render`.
            #[inline]
            #vis fn frame(&mut #this, #state #host #target #elapsed: impl #krate::Elapsed) #output {
                let #report = #this.update(#state_arg #host_arg #elapsed) #pass_on;
                #this.render(#state_arg #target_arg) #pass_on;
                #result
            }
            /// Runs an update of exactly one step, whatever the pause, the scale and the leftover time.
            #[inline]
            #vis fn tick(&mut #this, #state #host) #output {
                #this.update(#state_arg #host_arg #krate::__private::OneStep)
            }
            /// Runs `Shutdown`, the first time that it is called.
            #vis fn shutdown(&mut #this, #state #host) #no_output {
                #(#last)*
                #no_result
            }
        }
    }
}
