//! Places, such as `world.bodies[1]`.

use proc_macro2::{Group, Ident, Literal, Span, TokenTree};
use syn::parse::ParseStream;
use syn::{Token, token};

use crate::errors::refuse;
use crate::model::{Name, Segment, SegmentKind};

const HELP: &str = "a place is fields and indices, such as `world.bodies` or `paddles[1]`";
const VALUE_HELP: &str = "name a field of the state, or list a closure that passes the value: `name: |x: &mut X| system(x, 2.5)`";

/// Never returns an empty list.
pub(super) fn segments(input: ParseStream<'_>) -> syn::Result<Vec<Segment>> {
    let mut segments = Vec::new();
    loop {
        segments.extend(fields(input)?);
        while input.peek(token::Bracket) {
            segments.push(index_segment(input.parse()?)?);
        }
        if input.peek(token::Paren) {
            return refuse(input.span(), "a place cannot call anything", HELP);
        }
        if input.peek(Token![::]) || input.fork().parse::<syn::BinOp>().is_ok() {
            return not_a_field(segments[0].token.span(), true);
        }
        if input.parse::<Option<Token![.]>>()?.is_none() {
            return Ok(segments);
        }
    }
}

/// Reads a name or a number. `0.1` is one token, but two fields.
fn fields(input: ParseStream<'_>) -> syn::Result<Vec<Segment>> {
    if input.peek(syn::Ident) {
        return Ok(vec![Segment::field(Name::new(input.parse()?))]);
    }
    let span = input.span();
    let is_value = input.peek(syn::Lit) || input.peek(Token![-]);
    let text = input.parse::<Literal>().map(|literal| literal.to_string()).unwrap_or_default();
    let mut segments = Vec::new();
    for digits in text.split('.') {
        let Ok(position) = digits.parse() else { return not_a_field(span, is_value) };
        segments.push(Segment::position(position, span));
    }
    Ok(segments)
}

fn not_a_field<T>(span: Span, is_value: bool) -> syn::Result<T> {
    if is_value {
        return refuse(span, "expected a field, and this is a value", VALUE_HELP);
    }
    refuse(span, "expected a field", HELP)
}

/// Refuses an index that would be evaluated in the scope of some schedule, far from here.
pub(super) fn require_fixed(segments: &[Segment]) -> syn::Result<()> {
    let Some(index) = segments.iter().find(|one| matches!(one.kind, SegmentKind::Computed(_)))
    else {
        return Ok(());
    };
    let help = "a rebinding in `schedule!` can have any index";
    refuse(index.token.span(), "an index must be a plain number here", help)
}

fn index_segment(brackets: Group) -> syn::Result<Segment> {
    if syn::parse2::<syn::Expr>(brackets.stream()).is_err() {
        return refuse(brackets.span(), "expected an index", HELP);
    }
    Ok(Segment::index(brackets))
}

/// The segment whose [`token`](Segment::token) this is.
pub fn segment(token: TokenTree) -> Option<Segment> {
    match token {
        TokenTree::Ident(name) => Some(Segment::field(Name::new(name))),
        TokenTree::Literal(number) => {
            Some(Segment::position(number.to_string().parse().ok()?, number.span()))
        }
        TokenTree::Group(brackets) => index_segment(brackets).ok(),
        TokenTree::Punct(_) => None,
    }
}

/// The field that a parameter binds to by its name, less one leading underscore.
pub fn field_named_by(param: &Name) -> Option<Segment> {
    let Some(text) = param.text.strip_prefix('_') else {
        return Some(Segment::field(param.clone()));
    };
    if let Ok(position) = text.parse() {
        return Some(Segment::position(position, param.span()));
    }
    let starts_like_a_name = text.starts_with(|first: char| first.is_alphabetic() || first == '_');
    if !starts_like_a_name || matches!(text, "_" | "self" | "Self" | "super" | "crate") {
        return None;
    }
    field_called(text, param.span())
}

/// `None` if no field can be called `text`.
pub(super) fn field_called(text: &str, span: Span) -> Option<Segment> {
    // `_type` binds to `r#type`.
    let plain = syn::parse_str::<Ident>(text);
    let mut ident = plain.or_else(|_| syn::parse_str(&format!("r#{text}"))).ok()?;
    ident.set_span(span);
    Some(Segment::field(Name::new(ident)))
}
