//! `if`, `enter` and `exit`, each with a condition.

use syn::parse::ParseStream;
use syn::{Expr, Token};

use super::{ListParser, Opening};
use crate::errors::{Errors, refuse};
use crate::model::{ConditionKind, Entry, Header};
use crate::parse::attributes::Word;
use crate::parse::header;

impl ListParser {
    pub(super) fn condition(
        &mut self,
        kind: ConditionKind,
        input: ParseStream<'_>,
        opening: &Opening<'_>,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        opening.attributes.allow_only(&[Word::Trusted], errors);
        let expression = header::expression(input, Expr::parse_without_eager_brace)?;
        let inner = opening.inside();
        let mut arms = vec![self.body(input, &inner, errors)?];

        if let Some(keyword) = input.parse::<Option<Token![else]>>()? {
            if kind != ConditionKind::If {
                let problem = format!("`{kind}` has no `else`");
                return refuse(keyword.span, problem, "only `if` has one");
            }
            arms.push(if input.peek(Token![if]) {
                let attributes = opening.attributes.for_else_if();
                self.block(input, attributes, &inner, errors)?.into_iter().collect()
            } else {
                self.body(input, &inner, errors)?
            });
        }
        Ok(Some(opening.entry(Header::Condition { kind, expression }, arms)))
    }
}
