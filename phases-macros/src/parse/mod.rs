//! From the user's tokens to the model.

mod attributes;
mod cfg_attr;
mod entries;
mod group;
mod header;
mod keys;
mod lints;
mod list;
mod marks;
mod methods;
mod param;
mod phases;
mod place;
mod schedule;
mod system;
mod types;

pub use cfg_attr::{Variant, variants};
pub use group::{group, group_body};
pub use header::{expression_syntax, is_half_typed, pattern_syntax};
pub use methods::methods;
pub use place::{field_named_by, segment};
use proc_macro2::TokenStream;
pub use schedule::schedule;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, bracketed, token};
pub use system::{free_function, is_associated};

use crate::errors::refuse;
use crate::model::{Constraint, Name, NamePath, Side};

/// The tokens between the square brackets that come next.
fn brackets(input: ParseStream<'_>, example: &str) -> syn::Result<TokenStream> {
    if !input.peek(token::Bracket) {
        let help = format!("write `{example}`");
        return refuse(input.span(), "expected a list in square brackets", help);
    }
    let content;
    bracketed!(content in input);
    content.parse()
}

/// Reads a name. `expected` says what it is for.
fn name(input: ParseStream<'_>, expected: &str, help: &str) -> syn::Result<Name> {
    if !input.peek(Ident) {
        return refuse(input.span(), format!("expected {expected}"), help);
    }
    input.parse().map(Name::new)
}

fn phase_name(input: ParseStream<'_>) -> syn::Result<Name> {
    let help = "a phase is a bare name, such as `Update` or `Render`";
    let phase = name(input, "a phase", help)?;
    if input.peek(Token![::]) {
        return refuse(phase.span(), "a phase has no path", help);
    }
    Ok(phase)
}

/// Reads the path of a system or group, and stops before any `::<`.
fn name_path(input: ParseStream<'_>) -> syn::Result<NamePath> {
    let mut segments = Vec::new();
    loop {
        if input.peek(Token![crate]) || input.peek(Token![self]) || input.peek(Token![super]) {
            segments.push(Name::new(input.call(Ident::parse_any)?));
            if !input.peek(Token![::]) {
                let help = "add its name to the path";
                return refuse(segments[0].span(), "expected a system or group", help);
            }
        } else {
            let help = "write its name or path, with no quotes";
            segments.push(name(input, "a system or group", help)?);
        }
        if !input.peek(Token![::]) || input.peek3(Token![<]) {
            return Ok(NamePath(segments));
        }
        input.parse::<Token![::]>()?;
    }
}

fn constraint(side: Side, input: ParseStream<'_>) -> syn::Result<Constraint> {
    let other = name_path(input)?;
    let question_mark: Option<Token![?]> = input.parse()?;
    Ok(Constraint { side, other, is_optional: question_mark.is_some() })
}

/// Runs `parser`, and also returns the tokens that it read, exactly as they were written.
fn with_tokens<T>(
    input: ParseStream<'_>,
    parser: fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<(T, TokenStream)> {
    let mut cursor = input.cursor();
    let value = parser(input)?;
    let mut tokens = Vec::new();
    while cursor < input.cursor()
        && let Some((token, next)) = cursor.token_tree()
    {
        tokens.push(token);
        cursor = next;
    }
    Ok((value, tokens.into_iter().collect()))
}

/// The tokens of the `T` that comes next.
fn tokens_of<T: syn::parse::Parse>(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (_, tokens) = with_tokens(input, T::parse)?;
    Ok(tokens)
}
