//! `rate`, `max_steps`, `repeat` and `every`. An expression is evaluated once, into a hidden
//! constant that also checks it. A literal was checked while parsing, and stands as it is.

use phases_core::__private::{DEFAULT_RATE, MAX_RATE};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::{Generator, hidden_at};
use crate::ids::{Id, PhaseLoopId};
use crate::ir::{PhaseLoops, Setting, Turns};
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
struct Checked<'a> {
    purpose: Purpose,
    name: Ident,
    constant: &'a Constant,
    twins: &'a [TokenStream],
    is_duration: bool,
}

impl<'a> Checked<'a> {
    /// `None` if the state gives the count.
    fn of_loop(id: PhaseLoopId, loops: &'a PhaseLoops) -> Option<Self> {
        let (purpose, Setting { constant, twins }, is_duration) = match &loops[id].turns {
            Turns::Every { length, is_in_steps } => (Purpose::Every, length, !is_in_steps),
            Turns::Repeat(count) => (Purpose::Repeat, count, false),
            Turns::Counted(_) => return None,
        };
        let name = format_ident!("__{purpose}_{}_{}", loops[id].name.snake_case(), id.index());
        Some(Self { purpose, name, constant, twins, is_duration })
    }

    fn value(self) -> TokenStream {
        let name = self.name;
        if self.constant.is_checked { self.constant.tokens.clone() } else { quote!(Self::#name) }
    }

    fn ty(&self) -> TokenStream {
        if self.is_duration {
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
            _ if self.is_duration => (quote!(!#value.is_zero()), "longer than zero".into()),
            _ => (quote!(#value >= 1), "at least 1".into()),
        };
        let problem = format!("`{}` must be {rule}", self.purpose);
        let mut check = quote_spanned!(*span=> ::core::assert!(#is_right, #problem));
        let number = self.is_duration.then(|| quote!(.as_nanos()));
        for twin in self.twins {
            let problem = "two groups declare this phase with different values; declare it in the schedule, which then wins";
            check.extend(quote_spanned!(*span=> ; ::core::assert!(#value #number == (#twin) #number, #problem)));
        }
        let name = &self.name;
        let ty = self.ty();
        quote!(const #name: #ty = { let #value: #ty = #tokens; #check; #value };)
    }
}

/// The period or the count of a loop, unless the state gives it.
pub(super) fn of_loop(id: PhaseLoopId, loops: &PhaseLoops) -> Option<TokenStream> {
    Checked::of_loop(id, loops).map(Checked::value)
}

impl Generator<'_> {
    fn setting(&self, purpose: Purpose) -> Option<Checked<'_>> {
        let options = &self.schedule.options;
        let constant = if purpose == Purpose::Rate { &options.rate } else { &options.max_steps };
        let name = format_ident!("__{purpose}");
        Some(Checked {
            purpose,
            name,
            constant: constant.as_ref()?,
            twins: &[],
            is_duration: false,
        })
    }

    pub(super) fn rate(&self) -> TokenStream {
        let default = || Literal::u32_unsuffixed(DEFAULT_RATE).into_token_stream();
        self.setting(Purpose::Rate).map_or_else(default, Checked::value)
    }

    /// 0 when unset.
    pub(super) fn max_steps(&self) -> TokenStream {
        self.setting(Purpose::MaxSteps).map_or(quote!(0), Checked::value)
    }

    fn unchecked_settings(&self) -> Vec<Checked<'_>> {
        let mut settings = vec![self.setting(Purpose::Rate), self.setting(Purpose::MaxSteps)];
        settings.extend(self.phase_loops.ids().map(|id| Checked::of_loop(id, self.phase_loops)));
        settings.into_iter().flatten().filter(|setting| !setting.constant.is_checked).collect()
    }

    /// The associated constants.
    pub(super) fn constants(&self) -> TokenStream {
        self.unchecked_settings().iter().map(Checked::definition).collect()
    }

    /// Items that make `cargo check` evaluate the constants. An item cannot be generic.
    pub(super) fn constant_checks(&self) -> TokenStream {
        if self.has_type_parameters() {
            return TokenStream::new();
        }
        let schedule = &self.schedule.name.ident;
        let check = |setting: &Checked<'_>| {
            let name = &setting.name;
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
