//! A system's function, which stays an ordinary one.

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::{Mode, Role};
use crate::parse::Function;

pub fn function(function: &Function) -> TokenStream {
    let Function { attrs, vis, signature, body, system, .. } = function;
    let inline =
        (!attrs.iter().any(|attr| attr.path().is_ident("inline"))).then(|| quote!(#[inline]));
    // Clippy's advice does not hold for parameters that a schedule binds.
    let many = (system.params.len() > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]));
    let owned = system.params.iter().any(|param| {
        param.mode == Mode::Value && matches!(param.role, Role::Reader | Role::Writer | Role::Each)
    });
    let owned = owned.then(|| quote!(#[allow(clippy::needless_pass_by_value)]));
    quote!(#(#attrs)* #inline #many #owned #vis #signature #body)
}
