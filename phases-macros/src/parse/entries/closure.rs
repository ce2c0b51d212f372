//! A system that is written in place: `name: |parameters| body`.
//!
//! The closure becomes a function, so that it can capture nothing. All that it touches is then a parameter.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Ident, Pat, ReturnType, Token, Type};

use super::ListParser;
use crate::errors::{Errors, Part, refuse};
use crate::model::{Entry, Function, Listing, ListingKind, Name};
use crate::parse::attributes::Attributes;
use crate::parse::{system, tokens_of};
use crate::tokens::keep_precedence;

const EXAMPLE: &str = "shuffle: |deck: &mut Deck| deck.shuffle()";

/// A closure's parts, as written.
struct Closure {
    /// The span of the first `|`.
    span: Span,
    params: TokenStream,
    output: Option<TokenStream>,
    body: TokenStream,
}

pub(super) fn comes_next(input: ParseStream<'_>) -> bool {
    let is_named = input.peek(Ident) && input.peek2(Token![:]) && !input.peek2(Token![::]);
    is_named || input.peek(Token![|]) || input.peek(Token![move])
}

impl ListParser {
    /// `None` if its name or a parameter is wrong.
    pub(super) fn closure(
        &mut self,
        input: ParseStream<'_>,
        attributes: Attributes,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        attributes.allow_only(&[], errors);
        let name = input.parse::<Option<Ident>>()?.map(Name::new);
        input.parse::<Option<Token![:]>>()?;
        let closure = read(input)?;
        let Some(name) = name else {
            let help = format!("the plan and errors call it by that; write `{EXAMPLE}`");
            errors.at(closure.span, "a closure needs a name", help);
            return Ok(None);
        };
        let function = errors.watch(|errors| function(&name, closure, errors)).flatten();
        let Some(function) = function else {
            errors.lose(Part::Entry);
            return Ok(None);
        };
        let listing = Listing::new(ListingKind::Closure(function.into()), name);
        Ok(Some(Entry::Listing(self.listings.push(attributes.apply_to(listing)))))
    }
}

fn read(input: ParseStream<'_>) -> syn::Result<Closure> {
    input.parse::<Option<Token![move]>>()?;
    let span = input.span();
    if input.parse::<Option<Token![|]>>()?.is_none() {
        return refuse(span, "expected a closure", format!("write `{EXAMPLE}`"));
    }
    let params = tokens_before(input, |input| input.peek(Token![|]))?;
    if input.parse::<Option<Token![|]>>()?.is_none() {
        return refuse(span, "this closure's parameters have no end", "close them with `|`");
    }
    let output = input.peek(Token![->]).then(|| tokens_of::<ReturnType>(input)).transpose()?;
    Ok(Closure { span, params, output, body: keep_precedence(body(input)?) })
}

/// A half-typed body is no expression. It is passed on anyway, so that an editor can complete it.
fn body(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let attempt = input.fork();
    if let Ok(body) = tokens_of::<Expr>(&attempt) {
        input.advance_to(&attempt);
        return Ok(body);
    }
    tokens_before(input, |input| input.peek(Token![,]))
}

fn tokens_before(
    input: ParseStream<'_>,
    is_end: fn(ParseStream<'_>) -> bool,
) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !is_end(input) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

fn function(name: &Name, closure: Closure, errors: &mut Errors) -> Option<Function> {
    let Closure { span, params, output, body } = closure;
    errors.check(require_types.parse2(params.clone()))?;
    let Some(last) = body.clone().into_iter().last() else {
        errors.at(span, "this closure has no body", format!("write `{EXAMPLE}`"));
        return None;
    };
    let statements = match last {
        // After a return type, Rust requires a block.
        TokenTree::Group(block) if output.is_some() && block.delimiter() == Delimiter::Brace => {
            block.stream()
        }
        _ if output.is_some() => body,
        // With no return type, the body's value is dropped, so that `hits.send(hit)` will do.
        _ => quote_spanned!(last.span()=> #body;),
    };
    let mut block = Group::new(Delimiter::Brace, statements);
    block.set_span(Span::call_site().located_at(span));
    let ident = &name.ident;
    let item = quote_spanned!(span=> fn #ident(#params) #output #block);
    system::free_function(TokenStream::new(), item, errors)
}

fn require_types(input: ParseStream<'_>) -> syn::Result<()> {
    while !input.is_empty() {
        input.call(Attribute::parse_outer)?;
        let pattern = input.call(Pat::parse_single)?;
        if input.parse::<Option<Token![:]>>()?.is_none() {
            let help = "the type says how the field is taken, as in `deck: &mut Deck`";
            return refuse(pattern.span(), "this parameter needs a type", help);
        }
        input.parse::<Type>()?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}
