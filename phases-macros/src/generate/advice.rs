//! Adds advice to rustc's error for a field that the state lacks.
//!
//! A library cannot reword "no field `gold` on type `Game`". But if the field's token comes from a
//! macro, rustc points at the macro's call and prints its name. So the argument passes through a
//! macro whose name is the advice, and whose call has the span of the code to change.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::support;
use crate::ir::{Advice, Place};
use crate::tokens::respan;

/// `argument` has the state and the first field of `place` in parentheses.
pub(super) fn wrap(argument: TokenStream, place: &Place) -> TokenStream {
    let (name, span) = match place.advice {
        None => return argument,
        Some(Advice::NotAValue) => {
            ("a_rebinding_names_a_field_and_cannot_give_a_value", place.span)
        }
        Some(Advice::NameItInPattern(rest)) => {
            ("to_take_a_part_of_the_matched_value_name_it_in_this_pattern", rest)
        }
    };
    let path = support(span, &[name]);
    quote_spanned!(span=> #path!(#argument))
}

/// What those macros do: they make the last token in the parentheses their own.
pub fn claim_field(argument: TokenStream) -> TokenStream {
    let claim = |token: TokenTree| match token {
        TokenTree::Group(old) if old.delimiter() == Delimiter::Parenthesis => {
            let mut inside: Vec<TokenTree> = old.stream().into_iter().collect();
            if let Some(field) = inside.last_mut() {
                field.set_span(Span::mixed_site().located_at(field.span()));
            }
            let mut new = Group::new(Delimiter::Parenthesis, inside.into_iter().collect());
            new.set_span(old.span());
            new.into()
        }
        other => other,
    };
    argument.into_iter().map(claim).collect()
}

/// The same for the re-exports of a group, of which every token becomes the macro's own.
pub fn claim_all(item: TokenStream) -> TokenStream {
    respan(item, &|token| match token {
        TokenTree::Ident(name) if name == "$crate" => name.span(),
        _ => Span::call_site().located_at(token.span()),
    })
}
