//! The expressions and patterns in the headers of blocks. Only their syntax is checked here.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Pat, Token, token};

use super::with_tokens;
use crate::tokens::{is_punct, keep_precedence};

/// Reads the expression before a block's braces or an arm's `=>`.
///
/// One that ends in a `.` is half typed. It is passed on as it is, so that an editor can complete it.
pub(super) fn expression(
    input: ParseStream<'_>,
    parser: fn(ParseStream<'_>) -> syn::Result<Expr>,
) -> syn::Result<TokenStream> {
    let ahead = input.fork();
    let mut tokens: Vec<TokenTree> = Vec::new();
    while !ahead.is_empty() && !ahead.peek(token::Brace) && !ahead.peek(Token![=>]) {
        tokens.push(ahead.parse()?);
    }
    if tokens.last().is_some_and(|last| is_punct(last, '.'))
        && syn::parse2::<Expr>(quote!(#(#tokens)* some_method())).is_ok()
    {
        input.advance_to(&ahead);
        return Ok(tokens.into_iter().collect());
    }
    with_tokens(input, parser).map(|(_, tokens)| tokens)
}

/// Reads a pattern, without any guard.
pub(super) fn pattern(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    with_tokens(input, Pat::parse_multi_with_leading_vert).map(|(_, tokens)| tokens)
}

/// The syntax of tokens that [`expression`] has read. A half-typed one gets a method after its `.`.
pub fn expression_syntax(tokens: &TokenStream) -> Expr {
    let method = is_half_typed(tokens).then(|| quote!(some_method()));
    let tokens = keep_precedence(tokens.clone());
    syn::parse2(quote!(#tokens #method)).unwrap_or(Expr::Verbatim(tokens))
}

pub fn is_half_typed(tokens: &TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    matches!(&tokens[..], [.., before, last] if is_punct(last, '.') && !is_punct(before, '.'))
}

pub fn pattern_syntax(tokens: &TokenStream) -> Pat {
    let syntax = Pat::parse_multi_with_leading_vert.parse2(tokens.clone());
    syntax.unwrap_or_else(|_| Pat::Verbatim(tokens.clone()))
}
