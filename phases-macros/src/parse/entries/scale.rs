//! `#[scale(factor)]`, which becomes a block around its entry.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Expr, Token};

use super::{ListParser, Opening, Surroundings};
use crate::errors::{Errors, refuse};
use crate::model::{ConditionKind, Entry, Header};
use crate::parse::attributes::{Attributes, Word};
use crate::parse::header;
use crate::tokens::first_span;

impl ListParser {
    /// `None` if the factor or the entry is wrong.
    pub(super) fn scaled(
        &mut self,
        factor: TokenStream,
        input: ParseStream<'_>,
        attributes: Attributes,
        outer: &Surroundings,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        let span = attributes.span_of(Word::Scale).unwrap_or_else(|| first_span(&factor));
        let opening = Opening { span, attributes, outer };
        let expression = check(input, &opening).and_then(|()| read.parse2(factor));
        let Some(expression) = errors.check(expression) else {
            self.unscaled(input, opening.attributes, outer, errors)?;
            return Ok(None);
        };

        let entry = self.unscaled(input, opening.attributes.clone(), &opening.inside(), errors)?;
        let header = Header::Condition { kind: ConditionKind::Scale, expression };
        Ok(entry.map(|entry| opening.entry(header, vec![vec![entry]])))
    }
}

fn check(input: ParseStream<'_>, opening: &Opening<'_>) -> syn::Result<()> {
    if opening.attributes.has(Word::Next) && input.peek(Token![match]) {
        let help = "its scene is always entered; put `#[scale]` on the entries in its arms";
        return refuse(opening.span, "a `#[next]` match cannot be scaled", help);
    }
    let first_word = input.cursor().ident();
    let has_no_header = input.peek2(syn::token::Brace) && !input.peek3(syn::token::Brace);
    if let Some((word, _)) = first_word.filter(|(word, _)| word == "enter" || word == "exit")
        && has_no_header
    {
        let help = "remove it; no time passes while a scene changes";
        return refuse(opening.span, format!("`#[scale]` means nothing on `{word} {{ }}`"), help);
    }
    Ok(())
}

fn read(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let factor = header::expression(input, Expr::parse)?;
    if !input.is_empty() {
        let help = "write `#[scale(state.enemy_speed)]`";
        return refuse(input.span(), "`#[scale]` takes one `f32`", help);
    }
    Ok(factor)
}
