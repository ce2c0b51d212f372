//! Small operations on tokens that several stages need.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::Expr;

/// The tokens, each with the span that `new_span` gives for it.
pub fn respan(tokens: TokenStream, new_span: &dyn Fn(&TokenTree) -> Span) -> TokenStream {
    let respan_one = |token: TokenTree| {
        let span = new_span(&token);
        let mut token = match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), respan(group.stream(), new_span)).into()
            }
            other => other,
        };
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan_one).collect()
}

/// The tokens between a pair of brackets of any kind.
pub fn inside(token: TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    }
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// Whether `word` occurs in `tokens`, at any depth.
pub fn mentions(tokens: &TokenStream, word: &str) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(&group.stream(), word),
        TokenTree::Ident(ident) => ident == word,
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

pub fn first_span(tokens: &TokenStream) -> Span {
    tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

/// Puts parentheses around each `$fragment` of a user's `macro_rules!` that holds an operator.
///
/// rustc hands over such a fragment in invisible delimiters, but ignores those when a macro hands
/// them back. `!$over` would then mean `!won || lost`.
pub fn keep_precedence(tokens: TokenStream) -> TokenStream {
    let has_operator = |fragment: TokenStream| {
        use Expr::{Binary, Cast, Closure, Range, Reference, Unary};
        let parsed = syn::parse2(fragment);
        matches!(parsed, Ok(Binary(_) | Cast(_) | Closure(_) | Range(_) | Reference(_) | Unary(_)))
    };
    let keep = |token: TokenTree| {
        let TokenTree::Group(old) = token else { return token };
        let inner = keep_precedence(old.stream());
        let (delimiter, span) = match old.delimiter() {
            // Parentheses that a macro wrote are never reported as needless.
            Delimiter::None if has_operator(old.stream()) => {
                (Delimiter::Parenthesis, Span::call_site().located_at(old.span()))
            }
            Delimiter::None => return old.into(),
            visible => (visible, old.span()),
        };
        let mut new = Group::new(delimiter, inner);
        new.set_span(span);
        new.into()
    };
    tokens.into_iter().map(keep).collect()
}
