//! `rate`, `max_steps`, `repeat` and `every`. An expression is evaluated once, into a hidden
//! constant that also checks it. A literal was checked while parsing, and stands as it is.

use phases_core::__private::{DEFAULT_RATE, MAX_RATE};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::{Generator, hidden_at};
use crate::ir::Phase;
use crate::model::Constant;
use crate::words::words;

words! {
    enum Purpose {
        Rate = "rate",
        MaxSteps = "max_steps",
        Repeat = "repeat",
        Every = "every",
    }
}

/// A constant of the user's, and what it is for.
struct Setting<'a> {
    purpose: Purpose,
    phase: Option<&'a Phase<'a>>,
    constant: &'a Constant,
}

impl<'a> Setting<'a> {
    fn of_phase(purpose: Purpose, phase: &'a Phase<'a>) -> Option<Self> {
        let period = phase.every.map(|period| &period.length);
        let constant = if purpose == Purpose::Repeat { phase.repeat } else { period };
        Some(Self { purpose, phase: Some(phase), constant: constant? })
    }

    fn name(&self) -> Ident {
        match self.phase {
            Some(phase) => format_ident!("__{}_{}", self.purpose.word(), phase.name.snake_case()),
            None => format_ident!("__{}", self.purpose.word()),
        }
    }

    fn value(self) -> TokenStream {
        let name = self.name();
        if self.constant.is_checked { self.constant.tokens.clone() } else { quote!(Self::#name) }
    }

    fn is_duration(&self) -> bool {
        let period = self.phase.and_then(|phase| phase.every);
        self.purpose == Purpose::Every && period.is_some_and(|period| !period.is_in_steps)
    }

    fn ty(&self) -> TokenStream {
        if self.is_duration() {
            quote!(::core::time::Duration)
        } else {
            quote!(::core::primitive::u32)
        }
    }

    fn definition(&self) -> TokenStream {
        let Constant { tokens, span, .. } = self.constant;
        let value = hidden_at("value", *span);
        let (is_right, rule) = match self.purpose {
            Purpose::Rate => {
                (quote!(#value >= 1 && #value <= #MAX_RATE), format!("from 1 to {MAX_RATE}"))
            }
            _ if self.is_duration() => (quote!(!#value.is_zero()), "longer than zero".into()),
            _ => (quote!(#value >= 1), "at least 1".into()),
        };
        let problem = format!("`{}` must be {rule}", self.purpose);
        let check = quote_spanned!(*span=> ::core::assert!(#is_right, #problem));
        let name = self.name();
        let ty = self.ty();
        quote!(const #name: #ty = { let #value: #ty = #tokens; #check; #value };)
    }
}

pub(super) fn repeat(phase: &Phase<'_>) -> Option<TokenStream> {
    Setting::of_phase(Purpose::Repeat, phase).map(Setting::value)
}

pub(super) fn every(phase: &Phase<'_>) -> Option<TokenStream> {
    Setting::of_phase(Purpose::Every, phase).map(Setting::value)
}

impl Generator<'_> {
    fn setting(&self, purpose: Purpose) -> Option<Setting<'_>> {
        let options = &self.schedule.options;
        let constant = if purpose == Purpose::Rate { &options.rate } else { &options.max_steps };
        Some(Setting { purpose, phase: None, constant: constant.as_ref()? })
    }

    pub(super) fn rate(&self) -> TokenStream {
        let default = || Literal::u32_unsuffixed(DEFAULT_RATE).into_token_stream();
        self.setting(Purpose::Rate).map_or_else(default, Setting::value)
    }

    /// 0 when unset.
    pub(super) fn max_steps(&self) -> TokenStream {
        self.setting(Purpose::MaxSteps).map_or(quote!(0), Setting::value)
    }

    fn unchecked_settings(&self) -> Vec<Setting<'_>> {
        let mut settings = vec![self.setting(Purpose::Rate), self.setting(Purpose::MaxSteps)];
        for phase in self.phases.iter() {
            settings.push(Setting::of_phase(Purpose::Repeat, phase));
            settings.push(Setting::of_phase(Purpose::Every, phase));
        }
        settings.into_iter().flatten().filter(|setting| !setting.constant.is_checked).collect()
    }

    /// The associated constants.
    pub(super) fn constants(&self) -> TokenStream {
        self.unchecked_settings().iter().map(Setting::definition).collect()
    }

    /// Items that make `cargo check` evaluate the constants. An item cannot be generic.
    pub(super) fn constant_checks(&self) -> TokenStream {
        if self.has_type_parameters() {
            return TokenStream::new();
        }
        let schedule = &self.schedule.name.ident;
        let check = |setting: &Setting<'_>| {
            let name = setting.name();
            let ty = setting.ty();
            quote_spanned!(setting.constant.span=> const _: #ty = #schedule::#name;)
        };
        self.unchecked_settings().iter().map(check).collect()
    }

    pub(super) fn has_type_parameters(&self) -> bool {
        let generics = &self.schedule.generics;
        generics.params.len() > generics.lifetimes().count()
    }
}
