//! The parameters and results that the methods of one set share.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::format_ident;

use super::state_type;
use crate::model::{Keyed, Options, Variable};
use crate::tokens::is_punct;

/// The variables of an update, of rendering, and of a whole frame.
pub(super) const UPDATED: &[Variable] = &[Variable::State, Variable::Host];
pub(super) const RENDERED: &[Variable] = &[Variable::State, Variable::Target];
pub(super) const ALL: &[Variable] = &[Variable::State, Variable::Host, Variable::Target];

pub(super) struct Signatures<'a> {
    /// The user's path to `phases`.
    pub krate: &'a TokenTree,
    pub options: &'a Options,
    /// The methods end in `_with`, and take an observer.
    pub is_observed: bool,
    /// What follows the name of each method.
    pub generics: TokenStream,
    state_type: TokenStream,
}

/// `key: &mut Type,`
pub(super) fn parameter(key: &Ident, reference: TokenStream, ty: &TokenStream) -> TokenStream {
    let has_plus = ty.clone().into_iter().any(|token| is_punct(&token, '+'));
    if has_plus { code!(#key: #reference (#ty),) } else { code!(#key: #reference #ty,) }
}

impl<'a> Signatures<'a> {
    pub fn new(krate: &'a TokenTree, options: &'a Options, is_observed: bool) -> Self {
        let written = options.state.as_ref().map(|state| state.value.clone()).unwrap_or_default();
        let (state_type, generics) = if is_observed {
            state_type::with_named_parts(&written)
        } else {
            (written, TokenStream::new())
        };
        Self { krate, options, is_observed, generics, state_type }
    }

    pub fn method_name(&self, plain: &str) -> Ident {
        format_ident!("{plain}{}", if self.is_observed { "_with" } else { "" })
    }

    /// The state's parameter, behind `reference`.
    pub fn state_parameter(&self, reference: TokenStream) -> Option<TokenStream> {
        self.options.state.as_ref().map(|state| parameter(&state.key, reference, &self.state_type))
    }

    /// A `&mut` parameter for each of `variables` that the schedule has.
    pub fn parameters(&self, variables: &[Variable]) -> TokenStream {
        let one = |&variable: &Variable| match variable {
            Variable::State => self.state_parameter(code!(&mut)),
            _ => self
                .options
                .key_of(variable)
                .map(|Keyed { key, value }| parameter(key, code!(&mut), value)),
        };
        variables.iter().filter_map(one).collect()
    }

    pub fn arguments(&self, variables: &[Variable]) -> TokenStream {
        let keys = variables
            .iter()
            .filter_map(|&variable| self.options.key_of(variable))
            .map(|keyed| &keyed.key);
        code!(#(#keys,)*)
    }

    pub fn observer_parameter(&self) -> Option<TokenStream> {
        let Self { krate, state_type, .. } = self;
        self.is_observed.then(
            || code!(observer: &mut (impl #krate::Observer<#state_type> + ?::core::marker::Sized),),
        )
    }

    pub fn observer_argument(&self) -> Option<TokenStream> {
        self.is_observed.then(|| code!(observer,))
    }

    /// The return type of a method that gives `ty` when it succeeds.
    pub fn returns(&self, ty: Option<TokenStream>) -> TokenStream {
        let krate = self.krate;
        let Some(Keyed { value: error, .. }) = &self.options.error else {
            return ty.map(|ty| code!(-> #ty)).unwrap_or_default();
        };
        let ty = ty.unwrap_or(code!(()));
        code!(-> ::core::result::Result<#ty, #krate::SystemError<#error>>)
    }

    /// A call of another of these methods, which passes on any error.
    pub fn call(&self, plain_name: &str, variables: &[Variable], more: TokenStream) -> TokenStream {
        let (name, arguments) = (self.method_name(plain_name), self.arguments(variables));
        let (observer, question_mark) = (self.observer_argument(), self.question_mark());
        code!(self.#name(#arguments #more #observer) #question_mark)
    }

    /// The last expression of a method that has succeeded.
    pub fn success(&self, value: Option<TokenStream>) -> TokenStream {
        if self.options.error.is_none() {
            return value.unwrap_or_default();
        }
        let value = value.unwrap_or(code!(()));
        code!(::core::result::Result::Ok(#value))
    }

    /// What follows a call of another of these methods.
    pub fn question_mark(&self) -> Option<TokenStream> {
        self.options.error.as_ref().map(|_| code!(?))
    }
}
