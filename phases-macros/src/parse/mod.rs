//! From the user's tokens to the model. A parser reports a mistake and goes on after it.

mod entries;
mod group;
mod param;
mod phases;
mod place;
mod schedule;
mod system;
mod text;

pub use group::{group, members};
pub use place::{field, segment};
use proc_macro2::{Span, TokenStream, TokenTree};
pub use schedule::schedule;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Ident, Token, bracketed, token};
pub use system::{Function, function};

use crate::errors::{Errors, refuse};
use crate::model::{Constant, Constraint, Name, NamePath, Side};

/// Reads the items of a comma-separated list. After a bad item it goes on from the next comma.
/// Returns whether all of the list was read.
fn list(
    tokens: TokenStream,
    errors: &mut Errors,
    mut item: impl FnMut(ParseStream<'_>, &mut Errors) -> syn::Result<()>,
) -> bool {
    let mut whole = true;
    let all = |input: ParseStream<'_>| {
        while !input.is_empty() {
            let attempt = input.fork();
            let result = item(&attempt, errors);
            if errors.check(result).is_some() {
                input.advance_to(&attempt);
                if !input.is_empty() && !input.peek(Token![,]) {
                    let help = if input.peek(Token![;]) {
                        "write a comma in its place"
                    } else {
                        "put a comma before this"
                    };
                    errors.at(input.span(), "expected `,`", help);
                    if input.peek(Ident::peek_any) && !input.peek(Token![as])
                        || input.peek(Token![#])
                    {
                        continue;
                    }
                    whole = false;
                }
            } else {
                whole = false;
            }
            while !input.is_empty()
                && !matches!(input.parse()?, TokenTree::Punct(p) if p.as_char() == ',')
            {
            }
        }
        Ok(())
    };
    let result = all.parse2(tokens);
    errors.check(result).is_some() && whole
}

/// The tokens between the square brackets that come next.
fn brackets(input: ParseStream<'_>, example: &str) -> syn::Result<TokenStream> {
    if !input.peek(token::Bracket) {
        return refuse(
            input.span(),
            "expected a list in square brackets",
            format!("write `{example}`"),
        );
    }
    let content;
    bracketed!(content in input);
    content.parse()
}

/// A name; `expected` says what for.
fn name(input: ParseStream<'_>, expected: &str, help: &str) -> syn::Result<Name> {
    if input.peek(Ident) {
        return input.parse().map(Name::new);
    }
    refuse(input.span(), format!("expected {expected}"), help)
}

fn phase_name(input: ParseStream<'_>) -> syn::Result<Name> {
    let help = "a phase is a bare name, such as `Update` or `Render`";
    let phase = name(input, "a phase", help)?;
    if input.peek(Token![::]) {
        return refuse(phase.span(), "a phase has no path", help);
    }
    Ok(phase)
}

fn name_path(input: ParseStream<'_>) -> syn::Result<NamePath> {
    let mut segments = Vec::new();
    loop {
        if input.peek(Token![crate]) || input.peek(Token![self]) || input.peek(Token![super]) {
            segments.push(Name::new(input.call(Ident::parse_any)?));
            if !input.peek(Token![::]) {
                return refuse(
                    segments[0].span(),
                    "expected a system or group",
                    "add its name to the path",
                );
            }
        } else {
            segments.push(name(
                input,
                "a system or group",
                "write its name or path, with no quotes",
            )?);
        }
        if !input.peek(Token![::]) || input.peek3(Token![<]) {
            return Ok(NamePath(segments));
        }
        input.parse::<Token![::]>()?;
    }
}

fn constraint(side: Side, input: ParseStream<'_>) -> syn::Result<Constraint> {
    let other = name_path(input)?;
    Ok(Constraint { side, other, optional: input.parse::<Option<Token![?]>>()?.is_some() })
}

/// The tokens that `parser` reads, as they were written.
fn verbatim<T>(
    input: ParseStream<'_>,
    parser: fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<TokenStream> {
    let mut cursor = input.cursor();
    parser(input)?;
    let mut tokens = Vec::new();
    while let Some((token, next)) = cursor.token_tree().filter(|_| cursor < input.cursor()) {
        tokens.push(token);
        cursor = next;
    }
    Ok(tokens.into_iter().collect())
}

fn first_span(tokens: &TokenStream) -> Span {
    tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

fn constant(input: ParseStream<'_>) -> syn::Result<Constant> {
    let tokens = verbatim(input, |input| input.parse::<syn::Expr>())?;
    Ok(Constant { text: text::of(&tokens), span: first_span(&tokens), tokens, checked: false })
}

/// A constant from 1 to `most`. A literal is checked here, and an expression by rustc.
fn count(input: ParseStream<'_>, key: &str, most: u32, help: &str) -> syn::Result<Constant> {
    let mut constant = constant(input)?;
    if let Ok(literal) = syn::parse2::<syn::Lit>(constant.tokens.clone()) {
        let value = match &literal {
            syn::Lit::Int(number) if matches!(number.suffix(), "" | "u32") => {
                number.base10_parse::<u32>().ok()
            }
            _ => None,
        };
        if !value.is_some_and(|value| (1..=most).contains(&value)) {
            let range =
                if most == u32::MAX { "of at least 1".into() } else { format!("from 1 to {most}") };
            return refuse(constant.span, format!("`{key}` must be a whole number {range}"), help);
        }
        constant.checked = true;
    }
    Ok(constant)
}
