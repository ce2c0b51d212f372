//! Places as expressions, and the patterns that lead to them.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::{hidden_at, support};
use crate::ir::{Arm, Hop, Iteration, Loan, PatternTokens, Place, Root, Subject, SubjectKind};
use crate::model::{Options, Variable};
use crate::tokens::is_punct;

#[derive(Clone, Copy)]
pub(super) struct Places<'a> {
    pub options: &'a Options,
    /// The state and its first field go in parentheses if the place has advice. See `advice`.
    pub marks_advice: bool,
}

/// What follows `match`, or the `=` of a `let`.
pub(super) struct Scrutinee {
    pub tokens: TokenStream,
    /// `Some` if the generated code has put a `&` or a `&mut` before the subject.
    is_mutable_reference: Option<bool>,
}

impl Scrutinee {
    pub fn pattern<'p>(&self, pattern: &'p PatternTokens) -> &'p TokenStream {
        self.is_mutable_reference.map_or(&pattern.plain, |is_mutable| {
            &pattern.against_reference[usize::from(is_mutable)]
        })
    }
}

impl Places<'_> {
    /// The variable that holds `root`, for an error that is to point at `span`.
    pub fn variable(&self, root: &Root, span: Span) -> TokenStream {
        let ident = root.ident(self.options, span);
        if *root != Root::Variable(Variable::Clock) {
            return ident.into_token_stream();
        }
        let this = hidden_at("self", span);
        quote_spanned!(span=> #this.#ident)
    }

    /// `&place` or `&mut place`.
    pub fn borrow(&self, place: &Place, is_mutable: bool) -> TokenStream {
        let span = place.span;
        let reference =
            if is_mutable { quote_spanned!(span=> &mut) } else { quote_spanned!(span=> &) };
        if is_whole_item(place) {
            let item = support(span, &["Item"]);
            let name = self.variable(&place.root, span);
            return quote_spanned!(span=> #item(#reference #name).get());
        }
        let code = self.place(place, is_mutable);
        quote!(#reference #code)
    }

    /// A copy of what is in the place.
    pub fn value(&self, place: &Place) -> TokenStream {
        if !is_whole_item(place) {
            return self.place(place, false);
        }
        // As an argument, a reference to a smart pointer becomes one to what the system takes.
        let copy = support(place.span, &["copy"]);
        let borrow = self.borrow(place, false);
        quote_spanned!(place.span=> #copy(#borrow))
    }

    pub fn place(&self, place: &Place, is_mutable: bool) -> TokenStream {
        let span = place.span;
        if is_whole_item(place) {
            let borrow = self.borrow(place, is_mutable);
            return quote_spanned!(span=> *#borrow);
        }
        let root = self.variable(&place.root, span);
        place.tokens(root, is_mutable, self.marks_advice && place.advice.is_some())
    }

    /// If not `has_names`, no pattern binds a name, so a place needs no borrow.
    pub fn scrutinee(&self, subject: &Subject, loan: &Loan, has_names: bool) -> Scrutinee {
        let is_mutable = loan.is_mutable();
        let (tokens, is_mutable_reference) = match &subject.kind {
            SubjectKind::Place { place, is_always_borrowed: true } => {
                (self.borrow(place, is_mutable), None)
            }
            SubjectKind::Place { place, .. } if is_whole_item(place) && !is_mutable => {
                let (item, name) =
                    (support(place.span, &["Item"]), self.variable(&place.root, place.span));
                (quote_spanned!(place.span=> #item(&#name).operand()), Some(false))
            }
            SubjectKind::Place { place, .. } if has_names => {
                (self.borrow(place, is_mutable), Some(is_mutable))
            }
            SubjectKind::Place { place, .. } => (self.place(place, false), None),
            SubjectKind::Value { expression, would_be_copied: true } if is_mutable => {
                let value = &expression.tokens;
                (quote!(&mut #value), Some(true))
            }
            SubjectKind::Value { expression, .. } => {
                let value = &expression.tokens;
                let is_loose = expression.behaviour.binds_loosely;
                (if is_loose { code!((#value)) } else { value.clone() }, None)
            }
        };
        Scrutinee { tokens, is_mutable_reference }
    }

    /// `pattern = scrutinee`, for an `if let` or a `let`.
    pub fn binding(&self, hop: &Hop) -> TokenStream {
        let scrutinee = self.scrutinee(&hop.subject, &hop.loan, !hop.names.is_empty());
        let (pattern, subject) = (scrutinee.pattern(&hop.pattern), &scrutinee.tokens);
        let has_cases = pattern.clone().into_iter().any(|token| is_punct(&token, '|'));
        if has_cases { quote!((#pattern) = #subject) } else { quote!(#pattern = #subject) }
    }

    /// What follows the `in` of a loop.
    pub fn elements(&self, hop: &Hop) -> TokenStream {
        match &hop.subject.kind {
            SubjectKind::Place { place, .. } => self.borrow(place, hop.loan.is_mutable()),
            SubjectKind::Value { expression, .. } => expression.tokens.clone(),
        }
    }

    /// A statement that runs `body` if the pattern matches, or for each element.
    pub fn hop(&self, hop: &Hop, span: Span, body: &TokenStream) -> TokenStream {
        let mutable = make_mutable(hop.arm, &hop.loan);
        let Some(iteration) = hop.iteration else {
            let binding = self.binding(hop);
            return quote!(if let #binding { #mutable #body });
        };
        let (pattern, elements) = (&hop.pattern.plain, self.elements(hop));
        match iteration {
            Iteration::InTurn => {
                quote_spanned!(span=> for #pattern in #elements { #mutable #body })
            }
            Iteration::Parallel => {
                let closure = quote!(|#pattern| { #mutable #body });
                quote_spanned!(span=> (#elements).for_each(#closure);)
            }
        }
    }

    /// Runs `body` at the end of a route.
    pub fn along(&self, route: &[Hop], body: TokenStream) -> TokenStream {
        route.iter().rfold(body, |body, hop| self.hop(hop, Span::call_site(), &body))
    }

    /// An expression that is `value` at the end of a route, or else `fallback`. Only a probe has loops
    /// in its route, and returns the first element's value from its closure.
    pub fn value_along(
        &self,
        route: &[Hop],
        value: TokenStream,
        fallback: &TokenStream,
    ) -> TokenStream {
        route.iter().rfold(value, |value, hop| {
            if hop.iteration.is_some() {
                let for_loop = self.hop(hop, Span::call_site(), &quote!(return #value;));
                quote!({ #for_loop #fallback })
            } else {
                let if_let = self.hop(hop, Span::call_site(), &value);
                quote!(#if_let else { #fallback })
            }
        })
    }
}

/// An item is no reference of ours, so it must be `mut` to be changed.
pub(super) fn make_mutable(arm: Arm, loan: &Loan) -> TokenStream {
    let items = loan.mutable_names.iter().filter(|name| name.arm == arm && !name.is_reference);
    let items = items.map(|name| &name.ident);
    quote!(#(let mut #items = #items;)*)
}

/// Whether the place is just a name that may or may not be a reference.
pub(super) fn is_whole_item(place: &Place) -> bool {
    place.segments.is_empty() && place.binding().is_some_and(|binding| !binding.is_reference)
}
