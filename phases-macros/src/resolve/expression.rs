//! Finds the places that an expression reads, and rewrites its variables for the generated code.

mod macros;

use std::rc::Rc;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprBinary, Ident, Member, Pat, Token, UnOp};

use super::pattern::bound_names;
use super::scope::{Scope, Spelling};
use crate::effects::syntax;
use crate::ir::{Behaviour, Expression, Place, Read};
use crate::model::{Name, Segment, Variable};
use crate::parse::{expression_syntax, is_half_typed};
use crate::text;
use crate::tokens::respan;

/// What the code around an expression needs of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    /// A value, as of a condition, a factor or an index.
    Operand,
    /// Something to match or to go through.
    Subject,
    /// Only its text is wanted, with each name replaced by its place.
    Text,
}

/// How the place that is being visited will be borrowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Borrowing {
    Shared,
    /// An unknown method of a subject is called on the place.
    Unknown,
    Mutable,
    Consumed,
}

pub(super) fn resolve(tokens: &TokenStream, usage: Usage, scope: &Scope<'_>) -> Expression {
    let mut syntax = expression_syntax(tokens);
    let qualified = scope.qualify(&mut syntax);
    if !qualified.variables.is_empty() {
        // A closure's parameter must not capture the place that one of the group's names stands for.
        syntax = expression_syntax(&respan(syntax.into_token_stream(), &|token| match token {
            TokenTree::Ident(name) if qualified.variables.contains(&Name::new(name.clone())) => {
                Span::mixed_site().located_at(name.span())
            }
            _ => token.span(),
        }));
    }
    let mut resolver = Resolver::new(usage, scope);
    resolver.behaviour.is_full_range =
        matches!(&syntax, Expr::Range(range) if range.start.is_none() && range.end.is_none());
    resolver.behaviour.gives_each_element = syntax::gives_each_element(&syntax);
    resolver.behaviour.is_pattern = matches!(syntax, Expr::Path(_) | Expr::Lit(_));
    resolver.behaviour.binds_loosely = matches!(
        syntax,
        Expr::Range(_) | Expr::Binary(ExprBinary { op: BinOp::And(_) | BinOp::Or(_), .. })
    );
    let is_a_name = resolver.name(&syntax).is_some();
    match usage {
        Usage::Subject => resolver.visit_expr_mut(&mut syntax),
        _ => resolver.visit_operand(&mut syntax),
    }
    let mut rewritten: Vec<TokenTree> = syntax.into_token_stream().into_iter().collect();
    if is_half_typed(tokens) {
        rewritten.truncate(rewritten.len().saturating_sub(["some_method", "()"].len()));
    }
    let Resolver { reads, behaviour, .. } = resolver;
    let group = scope.group().and_then(|group| group.item()).filter(|_| qualified.has_paths);
    Expression {
        tokens: rewritten.into_iter().collect(),
        text: text(tokens, scope),
        reads,
        behaviour,
        is_a_name,
        group: group.map(|group| group.id.clone()),
    }
}

/// The expression as it would be written in the schedule's own list, but for its paths.
pub(super) fn text(tokens: &TokenStream, scope: &Scope<'_>) -> String {
    if scope.group().is_none() {
        return text::of(tokens);
    }
    let mut syntax = expression_syntax(tokens);
    Resolver::new(Usage::Text, scope).visit_expr_mut(&mut syntax);
    text::of(&syntax.into_token_stream())
}

pub(super) struct Resolver<'a> {
    pub scope: &'a Scope<'a>,
    usage: Usage,
    /// The expression's own variables that are in scope, such as a closure's parameters.
    pub locals: Vec<Name>,
    pub borrowing: Borrowing,
    reads: Vec<Read>,
    behaviour: Behaviour,
}

impl<'a> Resolver<'a> {
    fn new(usage: Usage, scope: &'a Scope<'a>) -> Self {
        let (locals, reads, behaviour) = Default::default();
        Self { scope, usage, locals, borrowing: Borrowing::Shared, reads, behaviour }
    }

    fn place(&self, variable: &Ident, segments: Vec<Segment>) -> Option<(Place, Spelling)> {
        let is_local = self.locals.contains(&Name::new(variable.clone()));
        if is_local { None } else { self.scope.place(variable, segments) }
    }

    /// The place that `expression` is, if it is only a name of a pattern or a free name of a group.
    /// Either is a reference, unless an operator needs its value.
    pub fn name(&self, expression: &Expr) -> Option<Place> {
        let variable = variable(syntax::bare(expression)).filter(|_| self.usage != Usage::Text)?;
        let (place, spelling) = self.place(variable, Vec::new())?;
        (place.binding().is_some() || spelling == Spelling::Other).then_some(place)
    }

    /// Notes a read of `variable` and its `segments`. Returns the code for the variable, and whether that
    /// has the segments too.
    fn read(&mut self, variable: &Ident, segments: Vec<Segment>) -> Option<(TokenStream, bool)> {
        let (name, span, count) = (Name::new(variable.clone()), variable.span(), segments.len());
        if self.scope.is_time(&name) && !self.locals.contains(&name) {
            self.behaviour.names_time = true;
            return Some((
                Ident::new("time", Span::mixed_site().located_at(span)).into_token_stream(),
                false,
            ));
        }
        let (place, spelling) = self.place(variable, segments)?;
        let place = Rc::new(place);
        if self.usage == Usage::Text {
            return Some((place.as_expression().parse().ok()?, true));
        }
        let is_mutable = matches!(self.borrowing, Borrowing::Mutable | Borrowing::Consumed);
        let is_consumed = self.borrowing == Borrowing::Consumed;
        self.reads.push(Read { place: place.clone(), is_view: false, is_mutable, is_consumed });
        for index in &place.indices {
            self.reads.extend_from_slice(&index.reads);
            self.behaviour.calls_unknown_code |= index.behaviour.calls_unknown_code;
            self.behaviour.names_time |= index.behaviour.names_time;
        }
        let root = place.root.ident(self.scope.options, place.span).into_token_stream();
        let is_dereferenced = place.is_in_two_methods && place.starts_at(Variable::State);
        Some(match spelling {
            Spelling::AsWritten if is_dereferenced && count > 0 => {
                (quote_spanned!(span=> (*#root)), false)
            }
            Spelling::AsWritten => (root, false),
            Spelling::Other if is_whole_binding(&place) => (root, true),
            Spelling::Other if place.segments.is_empty() => {
                (parenthesized(quote!(*#root), span), true)
            }
            Spelling::Other => (place.tokens(root, is_mutable, false), true),
        })
    }

    /// Visits an expression that is borrowed, or whose parts are. A free name is then its place.
    pub fn visit_place(&mut self, expression: &mut Expr, borrowing: Borrowing) {
        let outer = std::mem::replace(&mut self.borrowing, borrowing);
        if !self.visit_field_chain(expression) {
            self.visit_expr_mut(expression);
        }
        self.borrowing = outer;
    }

    /// Visits a variable with any fields. Returns false for any other expression.
    fn visit_field_chain(&mut self, expression: &mut Expr) -> bool {
        let is_dereferenced = matches!(syntax::bare(expression), Expr::Unary(_));
        let Some((base, segments)) = field_chain(expression) else { return false };
        let keeps_star = is_dereferenced
            && (self.usage == Usage::Text
                || self.name(base).is_some_and(|name| is_whole_binding(&name)));
        match variable(base).and_then(|variable| self.read(variable, segments)) {
            Some((ours, true)) if !keeps_star => *expression = Expr::Verbatim(ours),
            Some((ours, _)) => *base = Expr::Verbatim(ours),
            None => {}
        }
        true
    }

    pub fn visit_borrowed(&mut self, expression: &mut Expr, borrowing: Borrowing) {
        let outer = std::mem::replace(&mut self.borrowing, borrowing);
        self.visit_expr_mut(expression);
        self.borrowing = outer;
    }

    /// Runs `visit`, and then forgets the variables that it met.
    pub fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer_locals = self.locals.len();
        visit(self);
        self.locals.truncate(outer_locals);
    }

    pub fn declare(&mut self, pattern: &mut Pat) {
        self.locals.extend(bound_names(pattern));
        if let Pat::Guard(guarded) = pattern {
            self.visit_operand(&mut guarded.guard);
        }
    }
}

impl VisitMut for Resolver<'_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let free_name = self.name(expression).filter(|name| !is_whole_binding(name));
        if !self.visit_field_chain(expression) && !self.visit_operator(expression) {
            visit_mut::visit_expr_mut(self, expression);
        }
        if let Some(Place { span, .. }) = free_name {
            *expression = Expr::Verbatim(parenthesized(quote_spanned!(span=> &#expression), span));
        }
    }

    fn visit_expr_reference_mut(&mut self, reference: &mut syn::ExprReference) {
        let borrowing =
            if reference.mutability.is_some() { Borrowing::Mutable } else { Borrowing::Shared };
        let name = self.name(&reference.expr).filter(is_whole_binding);
        self.visit_place(&mut reference.expr, borrowing);
        if let Some(name) = name
            && borrowing == Borrowing::Mutable
            && name.binding().is_some_and(|binding| binding.is_reference)
        {
            let variable = &reference.expr;
            *reference.expr = Expr::Verbatim(quote_spanned!(name.span=> *#variable));
        }
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        let is_known = syntax::is_known_method(call);
        self.behaviour.calls_unknown_code |= !is_known;
        self.behaviour.consumes |= syntax::consumes(call);
        let borrowing = match (syntax::borrows_mutably(call), syntax::consumes(call)) {
            (true, true) => Borrowing::Consumed,
            (true, false) => Borrowing::Mutable,
            _ if !is_known && self.usage == Usage::Subject => Borrowing::Unknown,
            _ => Borrowing::Shared,
        };
        self.visit_place(&mut call.receiver, borrowing);
        call.args.iter_mut().for_each(|argument| self.visit_borrowed(argument, Borrowing::Shared));
    }

    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        self.behaviour.calls_unknown_code |= !syntax::is_known_function(call);
        let is_view = syntax::makes_a_view(call);
        let earlier_reads = self.reads.len();
        // A name that is called is a function, unless a pattern binds it.
        let is_function = |name: &Ident| self.scope.own_binding(&Name::new(name.clone())).is_none();
        if !variable(&call.func).is_some_and(is_function) {
            self.visit_expr_mut(&mut call.func);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        self.reads[earlier_reads..].iter_mut().for_each(|read| read.is_view |= is_view);
    }

    /// `Point { x }` must keep the field's name when the variable gets another.
    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        if let Some(name) =
            variable(&field.expr).filter(|name| self.place(name, Vec::new()).is_some())
        {
            field.colon_token.get_or_insert(Token![:](name.span()));
        }
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        self.scoped(|this| {
            closure.inputs.iter_mut().for_each(|input| this.declare(input));
            this.visit_expr_mut(&mut closure.body);
        });
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.declare(&mut local.pat);
    }

    fn visit_expr_let_mut(&mut self, test: &mut syn::ExprLet) {
        self.visit_expr_mut(&mut test.expr);
        self.declare(&mut test.pat);
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        self.scoped(|this| {
            this.visit_operand(&mut branch.cond);
            this.visit_block_mut(&mut branch.then_branch);
        });
        branch.else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
    }

    fn visit_expr_while_mut(&mut self, while_loop: &mut syn::ExprWhile) {
        self.scoped(|this| visit_mut::visit_expr_while_mut(this, while_loop));
    }

    fn visit_expr_for_loop_mut(&mut self, for_loop: &mut syn::ExprForLoop) {
        self.visit_expr_mut(&mut for_loop.expr);
        self.scoped(|this| {
            this.declare(&mut for_loop.pat);
            this.visit_block_mut(&mut for_loop.body);
        });
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| {
            this.declare(&mut arm.pat);
            this.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.visit_macro_call(call);
    }

    /// A nested function cannot see the variables around it.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

pub(super) fn is_whole_binding(place: &Place) -> bool {
    place.binding().is_some() && place.segments.is_empty()
}

/// Parentheses that a macro wrote are never reported as needless.
fn parenthesized(tokens: TokenStream, span: Span) -> TokenStream {
    quote_spanned!(Span::call_site().located_at(span)=> (#tokens))
}

pub(super) fn variable(expression: &Expr) -> Option<&Ident> {
    match expression {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

pub(super) fn member_segment(member: &Member) -> Segment {
    match member {
        Member::Named(name) => Segment::field(Name::new(name.clone())),
        Member::Unnamed(position) => Segment::position(position.index, position.span),
    }
}

/// The variable and the fields of `state.a.0`, with any parentheses and `(*state)`.
pub(super) fn field_chain(expression: &mut Expr) -> Option<(&mut Expr, Vec<Segment>)> {
    match expression {
        Expr::Path(_) => Some((expression, Vec::new())),
        Expr::Paren(inner) => field_chain(&mut inner.expr),
        Expr::Group(inner) => field_chain(&mut inner.expr),
        Expr::Unary(unary) => {
            let is_deref = matches!(unary.op, UnOp::Deref(_));
            field_chain(&mut unary.expr).filter(|(_, segments)| is_deref && segments.is_empty())
        }
        Expr::Field(field) => {
            let (base, mut segments) = field_chain(&mut field.base)?;
            segments.push(member_segment(&field.member));
            Some((base, segments))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests;
