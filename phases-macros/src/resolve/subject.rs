//! What a block matches or goes through: a place, or any other expression.

use std::collections::BTreeMap;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::ToTokens;
use syn::{Expr, UnOp};

use super::expression::{self, Usage, member_segment, variable};
use super::scope::Scope;
use crate::effects::syntax::{self, Items, bare};
use crate::ir::{Expression, Location, Origin, Place, Subject, SubjectKind, Value};
use crate::model::{Segment, SegmentKind};
use crate::parse::expression_syntax;

/// A subject, and where the names of its patterns lie.
pub(super) struct Matched {
    pub subject: Rc<Subject>,
    pub items: Items,
    /// Where the subject lies.
    pub location: Location,
    /// The same for the parts of it that the header made, and that nothing else can reach.
    pub owned_location: Location,
}

/// The values of all blocks so far.
#[derive(Default)]
pub(super) struct Values {
    count: usize,
    /// By header, and by the locations that it reads.
    shared: BTreeMap<(Rc<Expression>, Vec<Location>), Origin>,
}

impl Values {
    fn add(&mut self, sources: Vec<Location>) -> Origin {
        self.count += 1;
        Origin::Value(Rc::new(Value::new(self.count, sources)))
    }

    /// Blocks with the same header reach the same places.
    fn of(&mut self, header: &Rc<Expression>) -> Origin {
        let sources: Vec<Location> = header.places().map(|place| place.location.clone()).collect();
        if sources.is_empty() {
            return self.add(sources);
        }
        let key = (header.clone(), sources);
        let origin = self.shared.get(&key).cloned().unwrap_or_else(|| self.add(key.1.clone()));
        self.shared.entry(key).or_insert(origin).clone()
    }

    /// If `has_binding_modes`, a pattern has `ref`, `mut` or `&`, and so says itself how it borrows.
    pub fn resolve(
        &mut self,
        tokens: &TokenStream,
        has_binding_modes: bool,
        scope: &Scope<'_>,
    ) -> Matched {
        let syntax = expression_syntax(tokens);
        let owned_location = Location::at(self.add(Vec::new()));
        if let Some(subject) = place_subject(&syntax, tokens, scope) {
            let location = subject.places().map(|place| place.location.clone()).next();
            let location = location.unwrap_or_else(|| owned_location.clone());
            return Matched {
                subject: subject.into(),
                items: Items::BORROWED,
                location,
                owned_location,
            };
        }
        let expression = Rc::new(expression::resolve(tokens, Usage::Subject, scope));
        let would_be_copied = syntax::projected(&syntax).is_some() && !has_binding_modes;
        let location = Location::at(self.of(&expression));
        let text = expression.text.clone();
        let subject = Subject { kind: SubjectKind::Value { expression, would_be_copied }, text };
        Matched { subject: subject.into(), items: Items::of(&syntax), location, owned_location }
    }
}

fn place_subject(syntax: &Expr, tokens: &TokenStream, scope: &Scope<'_>) -> Option<Subject> {
    let place = place(syntax, scope)?;
    let has_deref = place.segments.iter().any(|segment| segment.kind == SegmentKind::Deref);
    let text = if has_deref { expression::text(tokens, scope) } else { place.as_expression() };
    let is_always_borrowed = match bare(syntax) {
        Expr::Reference(reference) => match bare(&reference.expr) {
            Expr::Index(index) => matches!(*index.index, Expr::Range(_)),
            _ => place.segments.last().is_some_and(|last| last.kind == SegmentKind::Deref),
        },
        _ => false,
    };
    Some(Subject { kind: SubjectKind::Place { place: place.into(), is_always_borrowed }, text })
}

/// The place that `syntax` is or borrows, such as `state.rooms[0]` or `&mut level.turn`.
pub(super) fn place(syntax: &Expr, scope: &Scope<'_>) -> Option<Place> {
    let mut part = match bare(syntax) {
        Expr::Reference(reference) => &*reference.expr,
        other => other,
    };
    let mut segments = Vec::new();
    while let Some(base) = syntax::projected(part) {
        segments.push(match bare(part) {
            Expr::Field(field) => member_segment(&field.member),
            Expr::Index(index) => {
                let mut brackets = Group::new(Delimiter::Bracket, index.index.to_token_stream());
                brackets.set_span(index.bracket_token.span.join());
                Segment::index(brackets)
            }
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(star), .. }) => Segment::deref(star.span),
            _ => return None,
        });
        part = base;
    }
    // The variable is a reference to the place, so `*state` is the state.
    segments.pop_if(|first| first.kind == SegmentKind::Deref);
    segments.reverse();
    Some(scope.place(variable(bare(part))?, segments)?.0)
}
