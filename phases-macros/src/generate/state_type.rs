//! The type of the state, where it must be written without anonymous parts.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type, TypeParamBound};

/// A method that takes an observer names the type twice, so each `'_`, `&` and `impl` in it becomes a
/// generic parameter. Returns the type, and those parameters with their angle brackets.
pub(super) fn with_named_parts(tokens: &TokenStream) -> (TokenStream, TokenStream) {
    let Ok(mut ty) = syn::parse2::<Type>(tokens.clone()) else {
        return (tokens.clone(), TokenStream::new());
    };
    let mut namer = Namer::default();
    namer.visit_type_mut(&mut ty);
    // Behind the method's `&mut`, a `dyn Trait` may borrow. As a type argument, it would be `'static`.
    if let Type::TraitObject(object) = &mut ty
        && !object.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
    {
        object.bounds.push(TypeParamBound::Lifetime(namer.lifetime()));
    }
    let Namer { lifetimes, types } = namer;
    if lifetimes.is_empty() && types.is_empty() {
        return (tokens.clone(), TokenStream::new());
    }
    (ty.into_token_stream(), quote!(<#(#lifetimes,)* #(#types,)*>))
}

#[derive(Default)]
struct Namer {
    lifetimes: Vec<Lifetime>,
    types: Vec<TokenStream>,
}

impl Namer {
    fn lifetime(&mut self) -> Lifetime {
        let lifetime =
            Lifetime::new(&format!("'__state_{}", self.lifetimes.len()), Span::call_site());
        self.lifetimes.push(lifetime.clone());
        lifetime
    }
}

impl VisitMut for Namer {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.lifetime();
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        // What a function type leaves anonymous is its own.
        if matches!(ty, Type::FnPtr(_)) {
            return;
        }
        visit_mut::visit_type_mut(self, ty);
        match ty {
            Type::Reference(reference) if reference.lifetime.is_none() => {
                reference.lifetime = Some(self.lifetime())
            }
            Type::ImplTrait(anonymous) => {
                let (name, bounds) =
                    (format_ident!("__State{}", self.types.len()), &anonymous.bounds);
                self.types.push(quote!(#name: #bounds));
                *ty = Type::Verbatim(name.into_token_stream());
            }
            _ => {}
        }
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
}

/// The type as a constant can name it, where the schedule's lifetimes are not in scope.
pub(super) fn with_static_lifetimes(tokens: &TokenStream) -> TokenStream {
    struct MakeStatic;

    impl VisitMut for MakeStatic {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }

        fn visit_bound_lifetimes_mut(&mut self, _: &mut syn::BoundLifetimes) {}
    }

    let Ok(mut ty) = syn::parse2::<Type>(tokens.clone()) else { return tokens.clone() };
    MakeStatic.visit_type_mut(&mut ty);
    ty.into_token_stream()
}
