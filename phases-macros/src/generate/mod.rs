//! From the model and the plan to code.
//!
//! Locals are mixed-site, so that they hide none of the user's names. The exceptions are `state`,
//! `host` and `target`, which are the user's own key tokens: conditions must see `state`, and an
//! error on an argument then has no macro in its backtrace.

mod body;
mod call;
mod constants;
mod group;
mod guard;
mod methods;
mod plan;
mod structure;
mod system;

pub use group::group;
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
pub use structure::declaration;
pub use system::function;

use crate::errors::Errors;
use crate::gather::{Mode, respan};
use crate::model::{Place, Root, Schedule};
use crate::plan::Plan;

/// All that the parts of a schedule's code are made from.
struct Generator<'a> {
    /// The user's path to `phases`.
    krate: &'a TokenTree,
    schedule: &'a Schedule,
    plan: &'a Plan<'a>,
}

/// Everything but an [`InBlock`](Mode::InBlock) schedule's struct, which is already there.
pub fn schedule(
    krate: &TokenTree,
    mode: Mode,
    schedule: &Schedule,
    plan: &Plan<'_>,
    errors: &Errors,
) -> TokenStream {
    let generator = Generator { krate, schedule, plan };
    let table = generator.table();
    let (declaration, impl_docs) = match mode {
        Mode::InPlace => (Some(declaration(krate, schedule, &table)), &[][..]),
        Mode::InBlock => (None, &table[..]),
    };
    let name = &schedule.name.ident;
    let (parameters, arguments, bounds) = schedule.generics.split_for_impl();
    let (methods, accessors) = (generator.methods(errors.is_empty()), generator.accessors());
    let (constants, constant_checks) = generator.constants();
    let (plan, traits, guards) =
        (generator.plan_constant(), generator.traits(), generator.guards());

    // With a mistake, the methods may not take what their callers give. So they get other names,
    // under which rustc still checks them, and calls find their way through `Deref` to a type that
    // is an error, about which rustc says no more.
    let failure = errors.0.split_first().map(|(first, rest)| {
        quote! {
            #(#rest)*
            impl #parameters ::core::ops::Deref for #name #arguments #bounds {
                type Target = #first;
                fn deref(&self) -> &Self::Target { loop {} }
            }
        }
    });
    quote! {
        #declaration
        #failure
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
    }
}

/// Makes the `#[cfg]`s of a struct or group cover all the items that come with it.
pub fn under_cfgs(krate: &TokenTree, attrs: &[syn::Attribute], items: TokenStream) -> TokenStream {
    let cfgs: Vec<&syn::Attribute> =
        attrs.iter().filter(|attr| attr.path().is_ident("cfg")).collect();
    if cfgs.is_empty() { items } else { quote!(#(#cfgs)* #krate::__private::items! { #items }) }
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

/// `$crate::__private::path`, shown at `at` in errors.
fn support(krate: &TokenTree, at: Span, path: &[&str]) -> TokenStream {
    let mut krate = krate.clone();
    krate.set_span(krate.span().located_at(at));
    let path = path.iter().map(|segment| Ident::new(segment, at));
    quote_spanned!(at=> #krate::__private #(::#path)*)
}

impl Generator<'_> {
    fn support(&self, at: Span, path: &[&str]) -> TokenStream {
        support(self.krate, at, path)
    }

    /// The variable that holds `root`, shown at `at`.
    fn variable(&self, root: Root, at: Span) -> TokenStream {
        let options = &self.schedule.options;
        let keyed = match root {
            Root::State => &options.state,
            Root::Host => &options.host,
            Root::Target => &options.target,
            Root::Clock => {
                let this = local("self", at);
                return quote_spanned!(at=> #this.clock);
            }
        };
        let span = keyed.as_ref().map_or(at, |keyed| keyed.key.span().located_at(at));
        Ident::new(root.word(), span).into_token_stream()
    }

    /// The user's expression, with `state` meaning ours even if a macro of theirs wrote the key.
    fn with_state(&self, expression: TokenStream) -> TokenStream {
        let Some(state) = &self.schedule.options.state else { return expression };
        respan(expression, &|token| match token {
            TokenTree::Ident(ident) if ident == "state" => {
                state.key.span().located_at(ident.span())
            }
            _ => token.span(),
        })
    }

    fn place(&self, place: &Place) -> TokenStream {
        let (span, variable) = (place.span, self.variable(place.root, place.span));
        if place.segments.is_empty() && place.root != Root::Clock {
            return quote_spanned!(span=> *#variable);
        }
        let mut tokens = variable;
        for segment in &place.segments {
            let token = &segment.token;
            tokens.extend(if segment.is_index() {
                self.with_state(token.clone().into())
            } else {
                quote_spanned!(token.span()=> .#token)
            });
        }
        tokens
    }
}
