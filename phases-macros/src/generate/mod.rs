//! From the tree to tokens. This stage decides nothing about what runs.
//!
//! Locals are mixed-site, so that they hide none of the user's names. The exceptions are `state`,
//! `host` and `target`, which are the user's own key tokens: conditions must see `state`, and an
//! error on an argument then has no macro in its backtrace. `__event` and `__error` have the user's
//! hygiene for that second reason.

/// As `quote!`, but the locals that it names are mixed-site.
macro_rules! code {
    ($($token:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($token)*) };
}

mod advice;
mod body;
mod constants;
mod exports;
mod group;
mod methods;
mod names;
mod outline;
mod places;
mod plan;
mod probes;
mod saves;
mod scenes;
mod signatures;
mod state_type;
mod structure;
mod system;
mod traits;

pub use advice::{claim_all, claim_field};
pub use group::{MEMBER_PREFIX, group};
pub use outline::{Member, outline};
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
pub use structure::declaration;
pub use system::{function, methods};

use self::body::Body;
use self::names::Names;
use self::places::Places;
use self::signatures::Signatures;
use crate::errors::{Errors, Mistake};
use crate::gather::Site;
use crate::ir::{Calls, Code, PhaseLoops, Phases, Program};
use crate::model::{Keyed, Lints, Schedule};
use crate::report::Report;

/// All that a schedule's items are printed from. The blocks are not among them: the tree has all that
/// the code needs of those.
pub struct Generator<'a> {
    /// The user's path to `phases`.
    pub krate: &'a TokenTree,
    pub schedule: &'a Schedule,
    pub phases: &'a Phases,
    pub phase_loops: &'a PhaseLoops,
    pub calls: &'a Calls<'a>,
    pub program: &'a Program,
    pub report: &'a Report,
}

/// Everything but an [`InBlock`](Site::InBlock) schedule's struct, which is already there.
///
/// The table comes after the methods. To complete a condition, rust-analyzer expands the macro again
/// with a longer word at the cursor, and needs all that comes before that word to stay the same.
pub fn schedule(generator: &Generator<'_>, site: Site, errors: &Errors) -> TokenStream {
    let Generator { krate, schedule, calls, .. } = generator;
    let table = generator.table();
    let lints = &schedule.lints;
    match site {
        Site::InPlace => {
            let declaration = declaration(krate, schedule, &table);
            let items = generator.items(&[], errors);
            quote!(#errors #lints const _: () = { #items }; #declaration)
        }
        // `cargo expand` can pick out only an item that has a name, and a function may share the struct's.
        Site::ForReading => {
            let (name, declaration) = (&schedule.name.ident, declaration(krate, schedule, &table));
            let names = Names::new(generator);
            let (imports, frame) = (generator.imports(), generator.frame(&names));
            let rest = generator.rest(&names, &[], errors);
            quote! {
                #errors #declaration
                #lints #[allow(dead_code, non_snake_case, non_local_definitions)] fn #name() { #imports #frame }
                #lints const _: () = { #imports #rest };
            }
        }
        // With nothing to call there may have been no round, and so no block yet.
        Site::InBlock if calls.is_empty() => {
            let items = generator.items(&table, errors);
            quote!(#errors #lints const _: () = { #items };)
        }
        Site::InBlock => {
            let items = generator.items(&table, errors);
            quote!(#errors #items)
        }
    }
}

impl Generator<'_> {
    fn items(&self, impl_docs: &[String], errors: &Errors) -> TokenStream {
        let names = Names::new(self);
        let (imports, frame) = (self.imports(), self.frame(&names));
        let rest = self.rest(&names, impl_docs, errors);
        quote!(#imports #frame #rest)
    }

    fn imports(&self) -> TokenStream {
        let krate = self.krate;
        quote! {
            use #krate::__private as __phases;
            #[allow(unused_imports)]
            use __phases::{PlainItem as _, Queue as __Queue, ValueKey as _};
        }
    }

    /// The plain methods that run systems.
    fn frame(&self, names: &Names) -> TokenStream {
        self.in_impl(self.method_set(names, Some(&self.program.plain), false))
    }

    /// All that is not the frame.
    fn rest(&self, names: &Names, impl_docs: &[String], errors: &Errors) -> TokenStream {
        let name = &self.schedule.name.ident;
        let (parameters, arguments, bounds) = self.schedule.generics.split_for_impl();
        let has_state = self.schedule.options.state.is_some();
        let members = self.in_impl(TokenStream::from_iter([
            if has_state { system::own_closures(self.calls) } else { TokenStream::new() },
            self.failure_constructor().unwrap_or_default(),
            self.method_set(names, self.program.observed.as_ref(), true),
            self.accessors(errors),
            self.constants(),
            names.definitions(self),
        ]));
        let (plan, traits) = (self.plan_constant(), self.traits());
        let (constant_checks, probes) = (self.constant_checks(), self.probes());
        quote! {
            #members
            #(#[doc = #impl_docs])*
            impl #parameters #name #arguments #bounds { #plan }
            #traits
            #constant_checks
            #probes
        }
    }

    fn in_impl(&self, members: TokenStream) -> TokenStream {
        let name = &self.schedule.name.ident;
        let (parameters, arguments, bounds) = self.schedule.generics.split_for_impl();
        quote! {
            #[allow(unused_variables, for_loops_over_fallibles, clippy::all, clippy::pedantic)]
            impl #parameters #name #arguments #bounds { #members }
        }
    }

    fn places(&self) -> Places<'_> {
        Places { options: &self.schedule.options, marks_advice: false }
    }

    fn method_set(&self, names: &Names, code: Option<&Code>, is_observed: bool) -> TokenStream {
        let Some(code) = code.filter(|_| self.schedule.options.state.is_some()) else {
            return TokenStream::new();
        };
        let body = Body {
            signatures: &Signatures::new(self.krate, &self.schedule.options, is_observed),
            places: self.places(),
            names,
            calls: self.calls,
            phases: self.phases,
            phase_loops: self.phase_loops,
            listed_phases: &self.report.phases,
            timers: &self.program.timers,
            code,
            vis: &self.schedule.vis,
            is_at_scene_change: false,
            shared_run: None,
        };
        body.methods()
    }

    fn failure_constructor(&self) -> Option<TokenStream> {
        let Keyed { value: error, .. } = self.schedule.options.error.as_ref()?;
        let krate = self.krate;
        let text = quote!(&'static ::core::primitive::str);
        Some(code! {
            #[cold]
            fn __failed(system: #text, phase: #text, error: #error) -> #krate::SystemError<#error> {
                use #krate::__private::{DerefSource as _, DirectSource as _, NoSource as _};
                #krate::SystemError::new(system, phase, error, |error| {
                    (&&&#krate::__private::Source(error)).cause()
                })
            }
        })
    }
}

/// Makes the `#[cfg]`s of a struct or group cover all the items that come with it.
pub fn under_cfgs(krate: &TokenTree, attrs: &[syn::Attribute], items: TokenStream) -> TokenStream {
    let cfgs: Vec<&syn::Attribute> =
        attrs.iter().filter(|attr| attr.path().is_ident("cfg")).collect();
    if cfgs.is_empty() { items } else { quote!(#(#cfgs)* #krate::__private::items! { #items }) }
}

/// Replaces a schedule's code with one error if it needs a system clock, and there is none.
pub fn if_supported(krate: &TokenTree, schedule: &Schedule, items: TokenStream) -> TokenStream {
    let Some(span) = schedule.options.timings else { return items };
    let problem = "`profile: timings` needs the `std` feature of phases";
    let no_std = Mistake::new(span, problem, "turn it on, or use `profile: scopes`");
    let problem = "`profile: timings` needs a system clock, and this target has none";
    let no_clock = Mistake::new(span, problem, "use `profile: scopes` in builds for the web");
    quote!(#krate::__private::if_system_clock! { { #items } { #no_std } { #no_clock } })
}

/// `statements`, with `lints` in force.
fn under_lints(lints: &Lints, statements: TokenStream) -> TokenStream {
    if lints.is_empty() { statements } else { quote!(#lints { #statements };) }
}

/// A local of the generated code, which the user's code cannot see.
fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The same local, for an error that is to point at `span`.
fn hidden_at(name: &str, span: Span) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(span))
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A path in `__private`, under the name that [`Generator::imports`] imports it by. A path from
/// `$crate` could not have the user's span, and rustc would then report one mistake twice.
fn support(span: Span, path: &[&str]) -> TokenStream {
    let path = path.iter().map(|segment| Ident::new(segment, span));
    quote_spanned!(span=> __phases #(::#path)*)
}
