//! A system's function or `impl`, which stays an ordinary one.

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::ids::Id;
use crate::ir::{Call, Calls};
use crate::model::{Function, Impl, ImplItem, ListingKind, Param, Passing, Role};

/// The most parameters that Clippy accepts without a word.
const FEW_PARAMS: usize = 7;

pub fn function(function: &Function) -> TokenStream {
    let Function { attrs, vis, signature, body, system, .. } = function;
    let mut added = TokenStream::new();
    if !attrs.iter().any(|attr| attr.path().is_ident("inline")) {
        added.extend(quote!(#[inline]));
    }
    // Clippy's advice does not hold for parameters that a schedule binds.
    if system.params.len() > FEW_PARAMS {
        added.extend(quote!(#[allow(clippy::too_many_arguments)]));
    }
    if system.params.iter().any(must_be_owned) {
        added.extend(quote!(#[allow(clippy::needless_pass_by_value)]));
    }
    quote!(#(#attrs)* #added #vis #signature #body)
}

pub fn methods(methods: &Impl) -> TokenStream {
    let items = methods.items.iter().map(|item| match item {
        ImplItem::System(system) => function(system),
        ImplItem::Other(tokens) => tokens.clone(),
    });
    let mut braces = Group::new(Delimiter::Brace, items.collect());
    braces.set_span(methods.braces);
    let header = &methods.header;
    quote!(#header #braces)
}

/// The function that a closure becomes.
pub(super) fn closure(function: &Function, vis: &dyn ToTokens, name: &Ident) -> TokenStream {
    let Function { signature, body, .. } = function;
    let params = &signature.inputs;
    let output = &signature.output;
    quote!(#[inline] #vis fn #name(#params) #output #body)
}

/// The functions that the schedule's own closures become.
pub(super) fn own_closures(calls: &Calls<'_>) -> TokenStream {
    let mut code = TokenStream::new();
    for call in calls.iter() {
        if let Some((name, function)) = own_closure(call) {
            call.lints.to_tokens(&mut code);
            code.extend(closure(function, &TokenStream::new(), &name));
        }
    }
    code
}

/// A closure of the schedule's own list, and the name of its function. A group has its own.
pub(super) fn own_closure<'a>(call: &Call<'a>) -> Option<(Ident, &'a Function)> {
    let ListingKind::Closure(function) = &call.listing.kind else { return None };
    let name = &function.system.name;
    let unique = format_ident!("__{}_{}", name.text, call.node.index(), span = name.span());
    (call.node == call.entry).then_some((unique, &**function))
}

fn must_be_owned(param: &Param) -> bool {
    param.passing == Passing::Value
        && matches!(param.role, Role::Reader | Role::Writer | Role::Each)
}
