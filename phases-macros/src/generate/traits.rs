//! The schedule's trait implementations.
//!
//! The code is written out, as derives would put bounds on the type parameters. Timings are no
//! part of the simulation, so they are not compared, hashed or saved.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{Generator, number};

impl Generator<'_> {
    pub(super) fn traits(&self) -> TokenStream {
        [self.planned(), self.standard_traits(), self.serde_traits()].into_iter().collect()
    }

    /// What follows `impl`.
    pub(super) fn impl_parameters(&self) -> TokenStream {
        self.schedule.generics.split_for_impl().0.into_token_stream()
    }

    /// What follows `for` in an `impl`.
    pub(super) fn impl_type(&self) -> TokenStream {
        let name = &self.schedule.name.ident;
        let (_, arguments, bounds) = self.schedule.generics.split_for_impl();
        quote!(#name #arguments #bounds)
    }

    fn planned(&self) -> TokenStream {
        let krate = self.krate;
        let parameters = self.impl_parameters();
        let name = &self.schedule.name.ident;
        let (_, arguments, bounds) = self.schedule.generics.split_for_impl();
        let flags = number(self.program.flags.len());
        let timers = number(self.program.timers.len());
        let sequences = number(self.program.sequence_count);
        let stopwatches = if self.schedule.options.timings.is_some() {
            let count = self.stopwatch_count();
            quote!(#krate::__private::Stopwatches<#count>)
        } else {
            quote!(())
        };
        quote! {
            impl #parameters #krate::__private::Planned<#name #arguments> for () #bounds {
                type Memory = #krate::__private::Memory<#flags, #timers, #sequences>;
                type Stopwatches = #stopwatches;
            }
        }
    }

    fn standard_traits(&self) -> TokenStream {
        let parameters = self.impl_parameters();
        let ty = self.impl_type();
        let name = &self.schedule.name.text;
        let clone = self.construct(
            quote!(::core::clone::Clone::clone(&self.clock)),
            quote!(::core::clone::Clone::clone(&self.memory)),
            quote!(::core::clone::Clone::clone(&self.stopwatches)),
        );
        let default = match self.schedule.options.timings {
            Some(_) => quote!(let mut __new = Self::new(); __new.reset_timings(); __new),
            None => quote!(Self::new()),
        };
        let has_memory = self.program.flags.len() + self.program.timers.len() > 0;
        let memory_field = has_memory.then(|| quote!(.field("memory", &self.memory)));
        quote! {
            impl #parameters ::core::default::Default for #ty {
                fn default() -> Self { #default }
            }
            impl #parameters ::core::clone::Clone for #ty {
                fn clone(&self) -> Self { #clone }
            }
            impl #parameters ::core::fmt::Debug for #ty {
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __f.debug_struct(#name).field("clock", &self.clock) #memory_field .finish()
                }
            }
            impl #parameters ::core::cmp::PartialEq for #ty {
                fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                    self.clock == __other.clock && self.memory == __other.memory
                }
            }
            impl #parameters ::core::cmp::Eq for #ty {}
            impl #parameters ::core::hash::Hash for #ty {
                fn hash<__H: ::core::hash::Hasher>(&self, __hasher: &mut __H) {
                    ::core::hash::Hash::hash(&(&self.clock, &self.memory), __hasher);
                }
            }
        }
    }
}
