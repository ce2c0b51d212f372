//! Gives the header of each block its places, and each pattern its names.

use std::collections::BTreeSet;
use std::rc::Rc;

use phases_core::PhaseKind;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{BinOp, Expr, Pat, Path};

use super::expression::{self, Usage};
use super::pattern::{self, Site, bound_names};
use super::rebind::Rebinder;
use super::scope::Scope;
use super::splice::{Spliced, SplicedBlock};
use super::subject::{self, Values};
use crate::effects::syntax::{self, Filter};
use crate::errors::Errors;
use crate::ids::{BlockId, NodeId};
use crate::ir::{
    Arm, Block, Blocks, Condition, Expression, Form, Location, LoopBlock, MatchArm, MatchBlock,
    Part, Phases, Place,
};
use crate::model::{ArmTemplate, ConditionKind, Header, Name};
use crate::parse::{expression_syntax, pattern_syntax};
use crate::tokens::first_span;

pub(super) fn resolve(
    spliced: &Spliced<'_>,
    phases: &Phases,
    rebinder: &Rebinder<'_>,
    errors: &mut Errors,
) -> Blocks {
    let calls_of = |is_render: bool| {
        let calls = spliced.calls.iter().map(|(call, _)| call);
        calls.filter(move |call| (phases[call.phase].kind == PhaseKind::Render) == is_render)
    };
    let [rendered, updated]: [BTreeSet<BlockId>; 2] = [true, false].map(|is_render| {
        calls_of(is_render).flat_map(|call| &call.arms).map(|arm| arm.block).collect()
    });
    let entries: [BTreeSet<NodeId>; 2] =
        [true, false].map(|is_render| calls_of(is_render).map(|call| call.entry).collect());

    let mut blocks = Blocks::default();
    let mut values = Values::default();
    for (id, block) in spliced.blocks.with_ids() {
        let mut scope = Scope::at(&block.position, &blocks, rebinder);
        let is_scene = matches!(block.template.header, Header::Match { next: Some(_), .. });
        // A header in a group may have the tokens of a rebinding that both methods get.
        let is_rebound_for_both = block.position.listings.first().is_some_and(|(entry, _)| {
            !rebinder.nodes[*entry].listing.rebindings.is_empty()
                && entries.iter().all(|set| set.contains(entry))
        });
        scope.is_in_two_methods =
            is_rebound_for_both || rendered.contains(&id) && (is_scene || updated.contains(&id));
        let mistakes_before = errors.mistakes().len();
        let mut resolver = HeaderResolver { id, block, scope: &scope, values: &mut values, errors };
        let form = resolver.form();
        blocks.push(Block {
            form,
            span: block.template.span,
            is_trusted: block.template.is_trusted,
            lints: block.lints.clone(),
            outer: block.position.arms.clone(),
            moment: block.moment,
            is_broken: errors.mistakes().len() > mistakes_before,
        });
    }
    blocks
}

struct HeaderResolver<'a> {
    id: BlockId,
    block: &'a SplicedBlock<'a>,
    scope: &'a Scope<'a>,
    values: &'a mut Values,
    errors: &'a mut Errors,
}

impl HeaderResolver<'_> {
    fn form(&mut self) -> Form {
        match &self.block.template.header {
            Header::Condition { kind, expression } => self.condition(*kind, expression),
            Header::Match { subject, next, .. } => {
                let block = self.match_block(subject, &self.block.arms);
                let next = next.as_ref().and_then(|tokens| self.next_place(tokens));
                Form::Match(MatchBlock { next, ..block })
            }
            &Header::Loop { ref pattern, ref subject, fused, iteration } => {
                let matched = self.values.resolve(subject, true, self.scope);
                let site = Site {
                    arm: Arm::first(self.id),
                    outer: &self.block.position.arms,
                    matched: &matched,
                    iteration: Some(iteration),
                    scope: self.scope,
                    with_data: &[],
                };
                let filtered = filtered_parts(subject, &site);
                let pattern = pattern::resolve(pattern, &site, self.errors).into();
                let subject = matched.subject.clone();
                Form::Loop(LoopBlock { subject, pattern, iteration, fused, filtered })
            }
        }
    }

    fn condition(&mut self, kind: ConditionKind, tokens: &TokenStream) -> Form {
        let syntax = expression_syntax(tokens);
        let has_let = conjuncts(&syntax).into_iter().any(is_let);
        if has_let && kind == ConditionKind::If {
            return Form::Match(MatchBlock {
                if_let: Some(expression::text(tokens, self.scope)),
                ..self.if_let(&syntax)
            });
        }
        let mut expression = expression::resolve(tokens, Usage::Operand, self.scope);
        if has_let {
            let condition = &expression.tokens;
            expression.tokens = quote!(if #condition { true } else { false });
        }
        Form::Condition(Condition { kind, expression: expression.into() })
    }

    /// `if let a = b && c` is `match b { a if c => …, _ => … }`. Any other chain gives its names as
    /// a tuple.
    fn if_let(&mut self, condition: &Expr) -> MatchBlock {
        let span = self.block.template.span;
        let arm = |pattern: TokenStream, guard: Option<TokenStream>| ArmTemplate {
            pattern,
            guard,
            body_span: span,
            marker: None,
        };
        let (subject, first) = match conjuncts(condition).split_first() {
            Some((Expr::Let(test), others)) if !others.iter().copied().any(is_let) => {
                let guard = (!others.is_empty()).then(|| quote!(#(#others)&&*));
                (test.expr.to_token_stream(), arm(test.pat.to_token_stream(), guard))
            }
            _ => {
                let names = let_names(condition).into_iter().map(|name| name.ident);
                let some = quote_spanned!(span=> ::core::option::Option::Some((#(#names,)*)));
                (
                    quote!(if #condition { #some } else { ::core::option::Option::None }),
                    arm(some, None),
                )
            }
        };
        self.match_block(&subject, &[&first, &arm(quote!(_), None)])
    }

    fn match_block(&mut self, subject: &TokenStream, templates: &[&ArmTemplate]) -> MatchBlock {
        let patterns: Vec<Pat> = templates.iter().map(|arm| pattern_syntax(&arm.pattern)).collect();
        let with_data: Vec<&Path> = patterns.iter().flat_map(pattern::paths_with_data).collect();
        let has_binding_modes = patterns.iter().any(pattern::has_binding_modes);
        let matched = self.values.resolve(subject, has_binding_modes, self.scope);
        let mut arms = Vec::new();
        for (position, template) in templates.iter().enumerate() {
            let arm = Arm { block: self.id, position };
            let site = Site {
                arm,
                outer: &self.block.position.arms,
                matched: &matched,
                iteration: None,
                scope: self.scope,
                with_data: &with_data,
            };
            let pattern = pattern::resolve(&template.pattern, &site, self.errors);
            let scope = self.scope.with(&pattern.names);
            let guard = template.guard.as_ref().map(|guard| self.guard(guard, &scope));
            arms.push(MatchArm { pattern: pattern.into(), guard, body_span: template.body_span });
        }
        MatchBlock { subject: matched.subject, arms, next: None, if_let: None }
    }

    fn guard(&mut self, tokens: &TokenStream, scope: &Scope<'_>) -> Rc<Expression> {
        if let Some(name) = let_names(&expression_syntax(tokens)).first() {
            let help = "put another `match` inside the arm";
            self.errors.at(name.span(), "a guard cannot bind names", help);
        }
        expression::resolve(tokens, Usage::Operand, scope).into()
    }

    fn next_place(&mut self, tokens: &TokenStream) -> Option<Rc<Place>> {
        let place = subject::place(&expression_syntax(tokens), self.scope);
        let place = place.filter(Place::is_fixed_in_state);
        if place.is_none() {
            let help = "give an `Option` of the matched type, as in `#[next(state.next_scene)]`";
            self.errors.at(first_span(tokens), "`#[next]` needs a fixed place of the state", help);
        }
        place.map(Rc::new)
    }
}

/// See [`LoopBlock::filtered`]. The parameter of a filter is one more pattern for the loop's element.
fn filtered_parts(iterator: &TokenStream, site: &Site<'_>) -> Vec<Location> {
    let mut parts = Vec::new();
    for filter in syntax::filters(&expression_syntax(iterator)) {
        let Filter::OfItem(closure) = filter else {
            return vec![site.matched.location.with(Part::Each, None)];
        };
        // A filter takes a reference to the item, which a `&` in its pattern only looks through.
        let mut parameter = closure.inputs.first();
        while let Some(
            Pat::Reference(syn::PatReference { pat, .. }) | Pat::Type(syn::PatType { pat, .. }),
        ) = parameter
        {
            parameter = Some(pat);
        }
        let parameter =
            pattern::resolve(&parameter.to_token_stream(), site, &mut Errors::default());
        let is_exact = |location: &Location| {
            location.origin == site.matched.location.origin
                && !location.steps.iter().any(|step| matches!(step.part, Part::Somewhere { .. }))
        };
        if !parameter.names.iter().all(|name| is_exact(&name.location)) {
            return vec![site.matched.location.with(Part::Each, None)];
        }
        let scope = site.scope.with(&parameter.names);
        let body = expression::resolve(&closure.body.to_token_stream(), Usage::Operand, &scope);
        let of_item = body.places().filter(|place| place.arm() == Some(site.arm));
        parts.extend(of_item.map(|place| place.location.clone()));
    }
    parts
}

/// The parts of `a && b && c`.
fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match condition {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            [conjuncts(&both.left), conjuncts(&both.right)].concat()
        }
        _ => vec![condition],
    }
}

fn is_let(condition: &Expr) -> bool {
    matches!(condition, Expr::Let(_))
}

/// The names that the `let`s of a condition bind, without repeats.
fn let_names(condition: &Expr) -> Vec<Name> {
    let names = conjuncts(condition).into_iter().flat_map(|conjunct| match conjunct {
        Expr::Let(test) => bound_names(&test.pat),
        _ => Vec::new(),
    });
    BTreeSet::from_iter(names).into_iter().collect()
}
