//! Places, such as `world.bodies[1]`, and the places that an expression reads.

use proc_macro2::{Delimiter, Ident, Literal, Spacing, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Token, token};

use super::text;
use crate::errors::refuse;
use crate::model::{Name, Place, Root, Segment};

const HELP: &str = "a place is fields and indices, such as `world.bodies` or `paddles[1]`";

/// Never returns an empty list.
pub(super) fn segments(input: ParseStream<'_>) -> syn::Result<Vec<Segment>> {
    let mut segments = Vec::new();
    loop {
        if input.peek(syn::Ident) {
            segments.push(segment(TokenTree::Ident(input.parse()?)));
        } else {
            let span = input.span();
            let numbers = input.parse::<Literal>().ok().and_then(|literal| field_numbers(&literal));
            segments.extend(numbers.map_or_else(|| refuse(span, "expected a field", HELP), Ok)?);
        }
        while input.peek(token::Bracket) {
            let token: TokenTree = input.parse()?;
            if let TokenTree::Group(index) = &token
                && syn::parse2::<syn::Expr>(index.stream()).is_err()
            {
                return refuse(index.span(), "expected an index", HELP);
            }
            segments.push(segment(token));
        }
        if input.peek(token::Paren) {
            return refuse(input.span(), "a place cannot call anything", HELP);
        }
        if input.parse::<Option<Token![.]>>()?.is_none() {
            return Ok(segments);
        }
    }
}

/// Refuses an index that would be evaluated in the scope of some schedule, far from here.
pub(super) fn require_fixed(segments: &[Segment]) -> syn::Result<()> {
    match segments.iter().find(|segment| segment.is_computed()) {
        Some(index) => refuse(
            index.token.span(),
            "an index must be a plain number here",
            "a rebinding in `schedule!` can have any index",
        ),
        None => Ok(()),
    }
}

/// `0`, or `0.1`, which is one token.
fn field_numbers(literal: &Literal) -> Option<Vec<Segment>> {
    let field = |digits: &str| {
        let mut number = Literal::u32_unsuffixed(digits.parse().ok()?);
        number.set_span(literal.span());
        Some(segment(number.into()))
    };
    literal.to_string().split('.').map(field).collect()
}

pub fn segment(token: TokenTree) -> Segment {
    let (text, reads) = match &token {
        TokenTree::Ident(ident) => (Name::new(ident.clone()).text, Vec::new()),
        TokenTree::Group(index) => {
            (format!("[{}]", text::of(&index.stream())), reads(&index.stream()))
        }
        other => (other.to_string(), Vec::new()),
    };
    Segment { text, token, reads }
}

/// The field that a parameter binds to by its name, less one leading underscore.
pub fn field(name: &Name) -> Option<Segment> {
    let Some(text) = name.text.strip_prefix('_') else {
        return Some(Segment {
            text: name.text.clone(),
            token: name.ident.clone().into(),
            reads: Vec::new(),
        });
    };
    let mut token: TokenTree = match text.parse::<u32>() {
        Ok(number) => Literal::u32_unsuffixed(number).into(),
        Err(_) if matches!(text, "" | "_" | "self" | "Self" | "super" | "crate") => return None,
        Err(_) if !text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') => {
            return None;
        }
        // `_type` binds to `r#type`.
        Err(_) => syn::parse_str::<Ident>(text)
            .or_else(|_| syn::parse_str(&format!("r#{text}")))
            .ok()?
            .into(),
    };
    token.set_span(name.span());
    Some(segment(token))
}

/// Each `state.a.b` in an expression, up to its first index or method call.
pub(super) fn reads(expression: &TokenStream) -> Vec<Place> {
    let tokens: Vec<TokenTree> = expression.clone().into_iter().collect();
    let is = |at: usize, wanted: char| matches!(tokens.get(at), Some(TokenTree::Punct(p)) if p.as_char() == wanted);
    let is_path = |at: usize| matches!(tokens.get(at), Some(TokenTree::Punct(p)) if p.as_char() == ':' && p.spacing() == Spacing::Joint);
    let is_call = |at: usize| {
        is_path(at)
            || matches!(tokens.get(at), Some(TokenTree::Group(g)) if g.delimiter() == Delimiter::Parenthesis)
    };
    let mut places = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_member = at >= 2 && (is(at - 1, '.') && !is(at - 2, '.') || is_path(at - 2));
        match token {
            TokenTree::Group(group) => places.extend(reads(&group.stream())),
            // From `|state|` on, the name is a closure's own.
            TokenTree::Ident(ident) if ident == "state" && !is_member && is(at + 1, '|') => break,
            TokenTree::Ident(ident) if ident == "state" && !is_member && !is_path(at + 1) => {
                let mut segments = Vec::new();
                let mut dot = at + 1;
                while is(dot, '.') && !is_call(dot + 2) {
                    match tokens.get(dot + 1) {
                        Some(TokenTree::Ident(field)) => {
                            segments.push(segment(field.clone().into()))
                        }
                        Some(TokenTree::Literal(number)) => {
                            segments.extend(field_numbers(number).into_iter().flatten())
                        }
                        _ => break,
                    }
                    dot += 2;
                }
                places.push(Place { root: Root::State, segments, span: ident.span() });
            }
            _ => {}
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use crate::model::Place;

    #[test]
    fn finds_what_a_condition_reads() {
        let source = "state.a.b.len() > f(&state.c[state.d.0.1]) && other.state.e && state::F && state.is::<X>() && (0..state.g).any(|state| state.h)";
        let places: Vec<_> =
            super::reads(&source.parse().unwrap()).iter().map(Place::text).collect();
        assert_eq!(places, ["a.b", "c", "d.0.1", "#[state]", "g"]);
    }
}
