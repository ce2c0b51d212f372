//! `Serialize` and `Deserialize`, which only give `phases-core` the names of the flags.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use crate::report::{EdgeName, FlagName, RoutineName, SceneName};

impl Generator<'_> {
    pub(super) fn serde_traits(&self) -> TokenStream {
        let krate = self.krate;
        let serde = quote!(#krate::__private::serde);
        let parameters = self.impl_parameters();
        let ty = self.impl_type();
        let parameters_with_input = if parameters.is_empty() {
            quote!(<'__de>)
        } else {
            let after_opening_bracket = parameters.clone().into_iter().skip(1);
            quote!(<'__de, #(#after_opening_bracket)*)
        };
        let loaded = self.construct(
            quote!(__saved.0),
            quote!(__saved.1),
            quote!(<Self as ::core::default::Default>::default().stopwatches),
        );
        let max_steps = self.max_steps();
        let flags = self.report.saved_names.flags.iter().map(flag);
        quote! {
            #krate::__private::if_serde! {
                impl #parameters #ty {
                    const __LAYOUT: __phases::Layout = __phases::Layout { plan: Self::PLAN, max_steps: #max_steps, flags: &[#(#flags),*] };
                }
                impl #parameters #serde::Serialize for #ty {
                    fn serialize<__S: #serde::Serializer>(&self, __to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                        Self::__LAYOUT.save(&self.clock, &self.memory, __to)
                    }
                }
                impl #parameters_with_input #serde::Deserialize<'__de> for #ty {
                    fn deserialize<__D: #serde::Deserializer<'__de>>(__from: __D) -> ::core::result::Result<Self, __D::Error> {
                        Self::__LAYOUT.load(__from).map(|__saved| #loaded)
                    }
                }
            }
        }
    }
}

fn routine(RoutineName { sequence, systems }: &RoutineName) -> TokenStream {
    quote!(__phases::Routine { sequence: #sequence, systems: &[#(#systems),*] })
}

fn flag(name: &FlagName) -> TokenStream {
    match name {
        FlagName::Startup(own) => {
            let own = routine(own);
            quote!(__phases::Flag::Startup(#own))
        }
        FlagName::Running => quote!(__phases::Flag::Running),
        FlagName::Shutdown => quote!(__phases::Flag::Shutdown),
        FlagName::Scene(SceneName { place, pattern, context, is_nested, enter, exit }) => {
            let (enter, exit) = (routine(enter), routine(exit));
            quote! {
                __phases::Flag::Scene(__phases::Scene {
                    place: #place,
                    pattern: #pattern,
                    context: #context,
                    is_nested: #is_nested,
                    enter: #enter,
                    exit: #exit,
                })
            }
        }
        FlagName::Edge { edge: EdgeName { block, within, phase, systems }, repeat } => quote! {
            __phases::Flag::Edge(__phases::Edge {
                block: #block,
                within: #within,
                phase: #phase,
                systems: &[#(#systems),*],
                repeat: #repeat,
            })
        },
    }
}
