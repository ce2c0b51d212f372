//! `match`, with `#[next]` and the `enter { }` and `exit { }` of its arms.

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Token, braced, token};

use super::{ListParser, Opening, Parent, Surroundings, begins_block};
use crate::errors::{Errors, Part, refuse};
use crate::ids::NodeId;
use crate::model::{ArmTemplate, Entry, Header, Listing, ListingKind, Moment, Name};
use crate::parse::attributes::{Attributes, Word};
use crate::parse::{header, list};

/// A `match` whose arms are being read.
struct OpenMatch {
    inner: Surroundings,
    arms: Vec<ArmTemplate>,
    bodies: Vec<Vec<Entry>>,
}

impl ListParser {
    /// `None` if a pattern is wrong, as rustc would then miss an arm.
    pub(super) fn match_block(
        &mut self,
        input: ParseStream<'_>,
        opening: &Opening<'_>,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        opening.attributes.allow_only(&[Word::Trusted, Word::Next], errors);
        let subject = header::expression(input, Expr::parse_without_eager_brace)?;
        if !input.peek(token::Brace) {
            let help = "list them in braces: `{ Scene::Menu(menu) => { systems } }`";
            return refuse(input.span(), "expected the arms of the `match`", help);
        }
        let content;
        braced!(content in input);

        let next = opening.attributes.next.clone();
        let is_misplaced = next.is_some() && opening.outer.parent == Parent::OtherBlock;
        if is_misplaced {
            let problem = "a `#[next]` match must stand at the top of the list, or directly in an arm of another";
            let help = "its scene is always entered; move the block around it into its arms";
            errors.at(opening.span, problem, help);
        }
        let parent = if next.is_some() { Parent::Scene } else { Parent::OtherBlock };
        let inner = Surroundings { parent, ..opening.inside() };
        let mut open = OpenMatch { inner, arms: Vec::new(), bodies: Vec::new() };
        let has_all_arms = self.arms(content.parse()?, &mut open, errors);
        let entry = opening.entry(Header::Match { subject, next, arms: open.arms }, open.bodies);
        Ok((has_all_arms && !is_misplaced).then_some(entry))
    }

    /// Returns whether every arm could be read.
    fn arms(&mut self, tokens: TokenStream, open: &mut OpenMatch, errors: &mut Errors) -> bool {
        let mut is_complete = true;
        list::each_item(tokens, Part::Entry, errors, &mut |input, errors| {
            loop {
                let ends_in_brace = self.arm(input, open, errors);
                is_complete &= ends_in_brace.is_ok();
                if !ends_in_brace? || input.is_empty() || input.peek(Token![,]) {
                    return Ok(());
                }
            }
        });
        is_complete
    }

    /// Returns whether the arm ends in a brace, and so needs no comma.
    fn arm(
        &mut self,
        input: ParseStream<'_>,
        open: &mut OpenMatch,
        errors: &mut Errors,
    ) -> syn::Result<bool> {
        let mut attributes = Attributes::inside(&open.inner.attributes);
        attributes.read_all(&input.call(Attribute::parse_outer)?, errors);
        attributes.allow_only(&[], errors);
        let inner = Surroundings { attributes: attributes.inherited, ..open.inner.clone() };

        let span = input.span();
        let pattern = header::pattern(input)?;
        let guard = guard(input, inner.parent)?;
        if input.parse::<Option<Token![=>]>>()?.is_none() {
            return refuse(input.span(), "expected `=>`", "write `pattern => { systems }`");
        }

        let body_span = input.cursor().token_tree().map_or(span, |(token, _)| token.span());
        let ends_in_brace = input.peek(token::Brace) || begins_block(input);
        let body = if input.peek(token::Brace) {
            self.body(input, &inner, errors)?
        } else {
            let attrs = input.call(Attribute::parse_outer)?;
            self.entry(&attrs, input, &inner, errors)?.into_iter().collect()
        };
        let marker = self.marker(&inner.attributes.cfgs, span);
        open.arms.push(ArmTemplate { pattern, guard, body_span, marker });
        open.bodies.push(body);
        Ok(ends_in_brace)
    }

    fn marker(&mut self, cfgs: &[TokenStream], span: Span) -> Option<NodeId> {
        if cfgs.is_empty() {
            return None;
        }
        let listing = Listing::new(ListingKind::Marker, Name::of("arm", span));
        Some(self.listings.push(Listing { cfgs: cfgs.to_vec(), ..listing }))
    }

    /// `enter { }` or `exit { }`.
    pub(super) fn transition(
        &mut self,
        moment: Moment,
        input: ParseStream<'_>,
        opening: &Opening<'_>,
        errors: &mut Errors,
    ) -> syn::Result<Option<Entry>> {
        opening.attributes.allow_only(&[], errors);
        let inner = Surroundings { moment: Some(moment), ..opening.inside() };
        let body = self.body(input, &inner, errors)?;
        if !matches!(opening.outer.parent, Parent::Scene | Parent::Group) {
            let problem = format!("`{moment}` needs a condition");
            let help = format!(
                "write `{moment} state.playing {{ systems }}`, or put this directly in an arm of a `#[next(…)] match`"
            );
            errors.at(opening.span, problem, help);
            return Ok(None);
        }
        Ok(Some(Entry::Transition(moment, opening.span, body)))
    }
}

fn guard(input: ParseStream<'_>, arm: Parent) -> syn::Result<Option<TokenStream>> {
    let Some(keyword) = input.parse::<Option<Token![if]>>()? else { return Ok(None) };
    if arm == Parent::Scene {
        let help = "the arm could then change with no `exit` or `enter`; put an `if` inside it";
        return refuse(keyword.span, "an arm of a `#[next]` match cannot have a guard", help);
    }
    header::expression(input, Expr::parse).map(Some)
}
