//! The probes, which stand apart from the methods and are never called. `phases-core` explains how
//! they work.

use std::rc::Rc;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::places::Places;
use super::signatures::{ALL, Signatures, parameter};
use super::{Generator, hidden, state_type, support};
use crate::ir::{Hop, Loan, Part, Place, Probe, ProbeKind};
use crate::model::Keyed;
use crate::report::RoutedProbe;
use crate::tokens::mentions;

/// How many pointers and collections a lock is looked for behind.
const DEPTH: usize = 3;

// rustc's own text for these failures cannot be changed, but it prints the macro's name below.
const INLINE_CHECK: &str =
    "this_holds_a_lock_or_atomic_but_must_be_read_only_so_read_less_or_mark_it_trusted";
const FIELDS_CHECK: &str = "a_fused_loop_must_know_its_fields_apart_so_name_them_without_deref";

impl Generator<'_> {
    pub(super) fn probes(&self) -> TokenStream {
        if self.report.probes.is_empty() {
            return TokenStream::new();
        }
        let checks = self.report.probes.iter().map(|probe| self.probe(probe));
        quote! {
            #[allow(deprecated, unused_variables, for_loops_over_fallibles, clippy::all, clippy::pedantic)]
            const _: () = {
                use __phases::{IteratedFallback as _, PeelUnsized as _, ProbeFallback as _, Probed as _};
                #(#checks)*
            };
        }
    }

    fn probe(&self, RoutedProbe { probe, route, constant_from }: &RoutedProbe) -> TokenStream {
        let Probe { place, kind } = probe;
        let (places, span) = (self.places(), place.span);
        let borrow = places.borrow(place, false);
        let start = match kind {
            ProbeKind::Rendered => quote_spanned!(span=> (#borrow).__read_only()),
            ProbeKind::Reordered => quote_spanned!(span=> (#borrow).__reordered()),
            ProbeKind::Shared | ProbeKind::SharedLock => {
                quote_spanned!(span=> (#borrow).__shared())
            }
            ProbeKind::Iterated => quote_spanned!(span=> (#borrow).__iterated().unless_lending()),
            ProbeKind::Lasting => {
                let name = places.variable(&place.root, span);
                return self.in_function(
                    route,
                    quote_spanned!(span=> (&#name).__shared().find_copy().judge();),
                );
            }
            ProbeKind::Unemptied => {
                let wrapper = support(span, &["Unemptied"]);
                let check = quote_spanned!(span=> #wrapper(#borrow).require_emptied(););
                return self.in_function(route, quote!(use __phases::NotAQueue as _; #check));
            }
            ProbeKind::SeparateFields(fields) => {
                return self.in_function(route, separate_fields(place, fields, places));
            }
            ProbeKind::DifferentIndices(_) if self.has_type_parameters() => {
                return TokenStream::new();
            }
            ProbeKind::DifferentIndices(pairs) => return different_indices(pairs, place),
        };
        let peels = std::iter::repeat_n(Ident::new("peel", span), DEPTH);
        let mut chain = quote_spanned!(span=> #start #(.#peels())* .find_lock().judge());
        if *kind == ProbeKind::Iterated {
            // A channel of references would pass for a collection that lends its elements.
            chain = quote_spanned!(span=> { (#borrow).__shared().find_lock().judge(); #chain });
        }

        // A constant cannot be generic, so locks inside the user's own types then go unseen.
        let is_concrete = |keyed: &&Keyed| {
            !self.has_type_parameters()
                && !mentions(&keyed.value, "impl")
                && !mentions(&keyed.value, "dyn")
        };
        let keyed = constant_from.and_then(|variable| self.schedule.options.key_of(variable));
        let Some(Keyed { key, value }) = keyed.filter(is_concrete) else {
            return self.in_function(route, quote!(#chain;));
        };
        let variable = parameter(key, quote!(&), &state_type::with_static_lifetimes(value));
        let check = support(span, &[INLINE_CHECK]);
        let mut body = places.value_along(route, chain, &quote!(__phases::any_probe()));
        if place.names_time() || route.iter().any(|hop| hop.subject.behaviour().names_time) {
            let krate = self.krate;
            body =
                code!({ let time = <#krate::Time as ::core::default::Default>::default(); #body });
        }
        quote_spanned!(span=> #check! { |#variable| #body })
    }

    /// A function that has all the schedule's variables, and runs `body` at the end of `route`.
    fn in_function(&self, route: &[Hop], body: TokenStream) -> TokenStream {
        let (generics, _, bounds) = self.schedule.generics.split_for_impl();
        let parameters = Signatures::new(self.krate, &self.schedule.options, false).parameters(ALL);
        // A header may need any of the names before it by `&mut`.
        let last_mutable =
            route.iter().rposition(|hop| hop.subject.is_borrowed_mutably(&hop.loan)).unwrap_or(0);
        let lent = |(position, hop): (usize, &Hop)| {
            let is_lent = position < last_mutable
                && route[last_mutable].subject.places().any(|place| place.is_through(hop.arm));
            Hop {
                loan: if is_lent { Loan::of_all(&hop.names) } else { hop.loan.clone() },
                ..hop.clone()
            }
        };
        let route: Vec<Hop> = route.iter().enumerate().map(lent).collect();
        let body = self.places().along(&route, body);
        let (krate, time) = (self.krate, hidden("time"));
        quote!({ fn _probe #generics (#parameters #time: #krate::Time) #bounds { #body } })
    }
}

/// Borrows all the fields of `parent` at once.
fn separate_fields(
    parent: &Place,
    fields: &[(Rc<Place>, bool)],
    places: Places<'_>,
) -> TokenStream {
    let names = |wanted: bool| {
        let of_kind = fields.iter().filter(move |(_, is_changed)| *is_changed == wanted);
        of_kind.filter_map(|(field, _)| field.segments.last()).map(|last| &last.token)
    };
    let (changed, read) = (names(true), names(false));
    let (check, borrow) = (support(parent.span, &[FIELDS_CHECK]), places.borrow(parent, true));
    quote_spanned!(parent.span=> #check!(#borrow, [#(#changed)*] [#(#read)*]);)
}

/// Asserts that one of the pairs differs. An index that calls something is taken to differ.
fn different_indices(pairs: &[[Part; 2]], queue: &Place) -> TokenStream {
    // The index, and whether it can stand as a pattern.
    let constant = |part: &Part| match part {
        Part::Element(index) => Some((Literal::usize_unsuffixed(*index).into_token_stream(), true)),
        Part::Computed(index) if !index.behaviour.calls_unknown_code => {
            Some((index.tokens.clone(), index.behaviour.is_pattern))
        }
        _ => None,
    };
    let differs = |[first, second]: &[Part; 2]| {
        Some(match (constant(first)?, constant(second)?) {
            ((value, _), (pattern, true)) | ((pattern, true), (value, _)) => {
                quote!(!::core::matches!(#value, #pattern))
            }
            ((first, _), (second, _)) => quote!((#first) != (#second)),
        })
    };
    let Some(tests) = pairs.iter().map(differs).collect::<Option<Vec<TokenStream>>>() else {
        return TokenStream::new();
    };
    let check = support(queue.span, &["require_different_queues"]);
    quote_spanned!(queue.span=> #check::<{ #(#tests)||* }>();)
}
