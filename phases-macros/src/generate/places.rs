//! Places and conditions as expressions.
//!
//! One token of the user's can end up in both `update` and `render`: a block's condition, or a
//! group's field. A wrong field would then be two errors, on `&mut Game` and on `&Game`. So these
//! few are written `(*state).field`, which makes the two errors the same, and rustc prints it once.

use std::collections::BTreeSet;

use phases_core::PhaseKind;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::{Generator, local};
use crate::model::{Param, Place, Root, Schedule};
use crate::plan::Plan;

/// Where the places begin that both rendering and the other phases use.
pub(super) struct UsedInBoth(BTreeSet<String>);

impl UsedInBoth {
    pub(super) fn new(schedule: &Schedule, plan: &Plan<'_>) -> Self {
        let (mut rendered, mut both) = (BTreeSet::new(), BTreeSet::new());
        for renders in [true, false] {
            for call in plan
                .calls
                .iter()
                .filter(|call| renders == (plan.stages[call.phase].phase.kind == PhaseKind::Render))
            {
                let conditions = call
                    .guards
                    .iter()
                    .flat_map(|guard| &schedule.blocks[guard.block].condition.reads);
                let places = call.params.iter().filter_map(Param::place).chain(conditions);
                for place in places.filter(|place| place.root == Root::State) {
                    if renders {
                        rendered.insert(key(place.span));
                    } else if !rendered.is_empty() {
                        both.extend(rendered.get(&key(place.span)).cloned());
                    }
                }
            }
        }
        Self(both)
    }

    fn contains(&self, span: Span) -> bool {
        !self.0.is_empty() && self.0.contains(&key(span))
    }
}

/// Spans have no `Eq`. Either answer gives code that means the same.
fn key(span: Span) -> String {
    format!("{span:?}")
}

impl Generator<'_> {
    /// The variable that holds `root`, shown at `at`.
    pub(super) fn variable(&self, root: Root, at: Span) -> TokenStream {
        let options = &self.schedule.options;
        let keyed = match root {
            Root::State => &options.state,
            Root::Host => &options.host,
            Root::Target => &options.target,
            Root::Clock => {
                let this = local("self", at);
                return quote_spanned!(at=> #this.clock);
            }
        };
        let span = keyed.as_ref().map_or(at, |keyed| keyed.key.span().located_at(at));
        Ident::new(root.word(), span).into_token_stream()
    }

    /// The variable, as what a `.` or an index follows.
    fn receiver(&self, root: Root, at: Span) -> TokenStream {
        let variable = self.variable(root, at);
        if root == Root::State && self.used_in_both.contains(at) {
            quote_spanned!(at=> (*#variable))
        } else {
            variable
        }
    }

    /// The user's expression, with `state` meaning ours even if a macro of theirs wrote the key.
    pub(super) fn with_state(&self, expression: TokenStream) -> TokenStream {
        let (mut tokens, mut written) = (expression.into_iter().peekable(), TokenStream::new());
        let mut after_dot = false;
        while let Some(token) = tokens.next() {
            let is_dot = matches!(&token, TokenTree::Punct(dot) if dot.as_char() == '.');
            let is_field = std::mem::replace(&mut after_dot, is_dot);
            let has_dot =
                matches!(tokens.peek(), Some(TokenTree::Punct(dot)) if dot.as_char() == '.');
            written.extend(match token {
                TokenTree::Ident(word) if word == "state" && has_dot && !is_field => {
                    self.receiver(Root::State, word.span())
                }
                TokenTree::Ident(word) if word == "state" => {
                    self.variable(Root::State, word.span())
                }
                TokenTree::Group(old) => {
                    let mut group = Group::new(old.delimiter(), self.with_state(old.stream()));
                    group.set_span(old.span());
                    group.into_token_stream()
                }
                other => other.into(),
            });
        }
        written
    }

    /// `&place` or `&mut place`.
    pub(super) fn borrow(&self, place: &Place, mutably: bool) -> TokenStream {
        let (mutable, tokens) =
            (mutably.then(|| quote_spanned!(place.span=> mut)), self.place(place));
        quote_spanned!(place.span=> &#mutable #tokens)
    }

    pub(super) fn place(&self, place: &Place) -> TokenStream {
        if place.segments.is_empty() && place.root != Root::Clock {
            let variable = self.variable(place.root, place.span);
            return quote_spanned!(place.span=> *#variable);
        }
        let mut tokens = self.receiver(place.root, place.span);
        for segment in &place.segments {
            let token = &segment.token;
            tokens.extend(if segment.is_index() {
                self.with_state(token.clone().into())
            } else {
                quote_spanned!(token.span()=> .#token)
            });
        }
        tokens
    }
}
