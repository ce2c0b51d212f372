//! From the model and the plan to code.
//!
//! Locals are mixed-site, so that they hide none of the user's names. The exceptions are `state`,
//! `host` and `target`, which are the user's own key tokens: conditions must see `state`, and an
//! error on an argument then has no macro in its backtrace. `__event` and `__error` have the user's
//! hygiene for that second reason.

mod body;
mod call;
mod constants;
mod fork;
mod group;
mod guard;
mod methods;
mod places;
mod plan;
mod structure;
mod system;

pub use group::{MEMBER_PREFIX, group};
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
pub use structure::declaration;
pub use system::function;

use crate::errors::Errors;
use crate::gather::Mode;
use crate::model::Schedule;
use crate::plan::Plan;

/// All that the parts of a schedule's code are made from.
struct Generator<'a> {
    /// The user's path to `phases`.
    krate: &'a TokenTree,
    schedule: &'a Schedule,
    plan: &'a Plan<'a>,
    used_in_both: places::UsedInBoth,
}

/// Everything but an [`InBlock`](Mode::InBlock) schedule's struct, which is already there.
pub fn schedule(
    krate: &TokenTree,
    mode: Mode,
    schedule: &Schedule,
    plan: &Plan<'_>,
    errors: &Errors,
) -> TokenStream {
    let generator =
        Generator { krate, schedule, plan, used_in_both: places::UsedInBoth::new(schedule, plan) };
    let table = generator.table();
    let impl_docs = table.iter().filter(|_| mode == Mode::InBlock);
    let name = &schedule.name.ident;
    let (parameters, arguments, bounds) = schedule.generics.split_for_impl();
    let (methods, accessors) = (generator.methods(), generator.accessors(errors));
    let (constants, constant_checks) = generator.constants();
    let (plan, traits, guards) =
        (generator.plan_constant(), generator.traits(), generator.guards());

    let items = quote! {
        use #krate::__private as __phases;
        #(#[doc = #impl_docs])*
        #[allow(unused_variables, clippy::all, clippy::pedantic)]
        impl #parameters #name #arguments #bounds {
            #methods
            #accessors
            #constants
            #plan
        }
        #traits
        #constant_checks
        #guards
    };
    match mode {
        Mode::InPlace => {
            let declaration = declaration(krate, schedule, &table);
            quote!(#errors #declaration const _: () = { #items };)
        }
        // With nothing to call there may have been no round, and so no block yet.
        Mode::InBlock if generator.plan.calls.is_empty() => {
            quote!(#errors const _: () = { #items };)
        }
        Mode::InBlock => quote!(#errors #items),
    }
}

/// Makes the `#[cfg]`s of a struct or group cover all the items that come with it.
pub fn under_cfgs(krate: &TokenTree, attrs: &[syn::Attribute], items: TokenStream) -> TokenStream {
    let cfgs: Vec<&syn::Attribute> =
        attrs.iter().filter(|attr| attr.path().is_ident("cfg")).collect();
    if cfgs.is_empty() { items } else { quote!(#(#cfgs)* #krate::__private::items! { #items }) }
}

/// Replaces a schedule's code with one error if it needs `std` and phases is built without.
pub fn if_supported(krate: &TokenTree, schedule: &Schedule, items: TokenStream) -> TokenStream {
    let Some(span) = schedule.options.timings else { return items };
    let mut errors = Errors::default();
    errors.at(
        span,
        "`profile: timings` needs the `std` feature of phases",
        "turn it on, or use `profile: scopes`",
    );
    quote!(#krate::__private::if_std! { { #items } else { #errors } })
}

/// A local of the generated code, shown at `at` in errors.
fn local(name: &str, at: Span) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(at))
}

fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A path in `__private`, under the name that [`schedule`] imports it by. A path from
/// `$crate` could not have the user's span, and rustc would then report one mistake twice.
fn support(at: Span, path: &[&str]) -> TokenStream {
    let path = path.iter().map(|segment| Ident::new(segment, at));
    quote_spanned!(at=> __phases #(::#path)*)
}

fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), word),
        TokenTree::Ident(ident) => ident == word,
        _ => false,
    })
}
