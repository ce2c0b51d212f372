//! The schedule's struct, and the methods that do not run systems.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::{Generator, number};
use crate::errors::Errors;
use crate::model::Schedule;

/// The struct, with `table` below the user's own documentation.
pub fn declaration(krate: &TokenTree, schedule: &Schedule, table: &[String]) -> TokenStream {
    let Schedule { attrs, vis, generics, .. } = schedule;
    let name = &schedule.name.ident;
    let bounds = &generics.where_clause;
    // If the list cannot be gathered, there is no `Planned`, and its error points at the name.
    let planned = quote_spanned!(name.span()=> <() as #krate::__private::Planned<Self>>);
    let mut fields = quote!(clock: #krate::Clock, memory:);
    fields.extend(quote_spanned!(name.span()=> #planned::Memory,));
    if schedule.options.timings.is_some() {
        fields.extend(quote!(stopwatches: #planned::Stopwatches,));
    }
    let marked = marked_types(schedule);
    if !marked.is_empty() {
        fields.extend(quote!(marker: ::core::marker::PhantomData<fn(#(#marked),*)>,));
    }
    let gap = (!table.is_empty()).then(|| quote!(#[doc = ""]));
    quote! {
        #(#attrs)*
        #gap
        #(#[doc = #table])*
        #vis struct #name #generics #bounds { #fields }
    }
}

/// Uses of the struct's type and lifetime parameters. As a function's arguments they own nothing,
/// so the schedule is `Send` and `Sync` whatever they are.
fn marked_types(schedule: &Schedule) -> Vec<TokenStream> {
    let mut types = Vec::new();
    for syn::LifetimeParam { lifetime, .. } in schedule.generics.lifetimes() {
        types.push(quote!(&#lifetime ()));
    }
    for syn::TypeParam { ident, .. } in schedule.generics.type_params() {
        types.push(quote!(&#ident));
    }
    types
}

impl Generator<'_> {
    /// `Self { … }`. `stopwatches` is used only if the schedule has any.
    pub(super) fn construct(
        &self,
        clock: TokenStream,
        memory: TokenStream,
        stopwatches: TokenStream,
    ) -> TokenStream {
        let mut fields = quote!(clock: #clock, memory: #memory,);
        if self.schedule.options.timings.is_some() {
            fields.extend(quote!(stopwatches: #stopwatches,));
        }
        if !marked_types(self.schedule).is_empty() {
            fields.extend(quote!(marker: ::core::marker::PhantomData,));
        }
        quote!(Self { #fields })
    }

    pub(super) fn accessors(&self, errors: &Errors) -> TokenStream {
        let krate = self.krate;
        let vis = &self.schedule.vis;
        let rate = self.rate();
        let max_steps = self.max_steps();
        let new = self.construct(
            quote!(#krate::Clock::starting(#rate, #max_steps)),
            quote!(#krate::__private::Memory::NEW),
            self.new_stopwatches(),
        );
        // After a mistake, the methods may not take what their callers give. If `new` returns a
        // type with an error in it, rustc checks none of those calls. It prints a repeated error
        // once.
        let new_type = match errors.mistakes().first() {
            Some(mistake) => quote!([Self; #mistake]),
            None => quote!(Self),
        };
        let timings = self.schedule.options.timings.map(|_| self.timing_methods());
        quote! {
            /// A schedule that has not run yet.
            #vis const fn new() -> #new_type {
                #new
            }
            /// The clock.
            #vis const fn clock(&self) -> &#krate::Clock {
                &self.clock
            }
            /// The clock, to pause it or to set its scale or rate.
            #vis const fn clock_mut(&mut self) -> &mut #krate::Clock {
                self.memory.note_clock(&self.clock);
                &mut self.clock
            }
            #timings
        }
    }

    pub(super) fn stopwatch_count(&self) -> Literal {
        number(self.calls.len() + self.report.phases.len())
    }

    pub(super) fn new_stopwatches(&self) -> TokenStream {
        let krate = self.krate;
        let count = self.stopwatch_count();
        quote!(#krate::__private::Stopwatches::new(|| {
            static SHARED: #krate::__private::Bank<#count> = #krate::__private::Bank::new();
            &SHARED
        }))
    }

    fn timing_methods(&self) -> TokenStream {
        let krate = self.krate;
        let vis = &self.schedule.vis;
        quote! {
            /// How long each phase and system has taken so far.
            #vis fn timings(&self) -> #krate::Timings {
                self.stopwatches.read(Self::PLAN)
            }
            /// Starts the measurements afresh.
            #vis fn reset_timings(&mut self) {
                self.stopwatches.reset();
            }
        }
    }
}
