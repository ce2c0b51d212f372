//! `for` and `parallel for`.

use syn::parse::ParseStream;
use syn::{Expr, Token};

use super::{ListParser, Opening};
use crate::errors::{Errors, refuse};
use crate::model::{Entry, Header, Iteration};
use crate::parse::attributes::Word;
use crate::parse::header;

impl ListParser {
    /// Reads what follows `for`.
    pub(super) fn loop_block(
        &mut self,
        iteration: Iteration,
        input: ParseStream<'_>,
        opening: &Opening<'_>,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        opening.attributes.allow_only(&[Word::Trusted, Word::Fused], errors);
        let pattern = header::pattern(input)?;
        if input.parse::<Option<Token![in]>>()?.is_none() {
            let help = "write `for body in state.bodies { systems }`";
            return refuse(opening.span, "expected a pattern and `in` after `for`", help);
        }
        let subject = header::expression(input, Expr::parse_without_eager_brace)?;
        let fused =
            opening.attributes.span_of(Word::Fused).map(|span| (opening.attributes.fusion, span));
        let body = self.body(input, &opening.inside(), errors)?;
        Ok(Some(opening.entry(Header::Loop { pattern, subject, fused, iteration }, vec![body])))
    }
}
