//! Mistakes, and how the macros go on after one.
//!
//! A stage reports a mistake, drops the smallest part that holds it, and goes on. So independent
//! mistakes are reported together, and later stages see only parts that are right.
//!
//! Dropping a part could make another check complain: if the only reader of a queue is dropped,
//! the queue seems to have none. So a stage says what it dropped, with [`Errors::lose`], and a
//! check that complains of something missing first asks [`Errors::may_have_lost`].

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

#[derive(Debug)]
pub struct Mistake(syn::Error);

impl Mistake {
    /// `problem` is the headline, and `help` says how to fix it.
    pub fn new(span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        Self(syn::Error::new(span, format!("{}\nhelp: {}", problem.as_ref(), help.as_ref())))
    }

    /// Extends the mark in the user's code as far as `end`.
    pub fn up_to(self, end: Span) -> Self {
        let ends = [self.0.span(), end].map(|span| Ident::new("_", span));
        Self(syn::Error::new_spanned(quote!(#(#ends)*), self.0))
    }

    #[cfg(test)]
    pub fn message(&self) -> String {
        self.0.to_string()
    }
}

impl From<syn::Error> for Mistake {
    fn from(error: syn::Error) -> Self {
        Self(error)
    }
}

impl ToTokens for Mistake {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.to_compile_error());
    }
}

/// A part that can be dropped because of a mistake. Each kind may hold the kinds above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A `before` or `after`.
    Constraint,
    /// The call of a system whose name is still known.
    Call,
    /// An entry of a list, so that its name is unknown.
    Entry,
    /// A key of the schedule, or some of its value.
    Key,
}

#[derive(Debug, Default)]
pub struct Errors {
    mistakes: Vec<Mistake>,
    largest_loss: Option<Part>,
}

impl Errors {
    pub fn add(&mut self, mistake: Mistake) {
        self.mistakes.push(mistake);
    }

    /// Adds a [`Mistake::new`].
    pub fn at(&mut self, span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) {
        self.add(Mistake::new(span, problem, help));
    }

    /// Records a failure, and returns the value if there was none.
    pub fn check<T>(&mut self, result: Result<T, impl Into<Mistake>>) -> Option<T> {
        result.map_err(|mistake| self.add(mistake.into())).ok()
    }

    /// Runs `work`, and returns its value if it reported no mistake.
    pub fn watch<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.mistakes.len();
        let value = work(self);
        (self.mistakes.len() == before).then_some(value)
    }

    /// Notes that a part was dropped.
    pub fn lose(&mut self, part: Part) {
        self.largest_loss = self.largest_loss.max(Some(part));
    }

    /// Whether a part of this kind may be missing only because it was dropped.
    pub fn may_have_lost(&self, part: Part) -> bool {
        self.largest_loss >= Some(part)
    }

    pub fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }

    pub fn is_empty(&self) -> bool {
        self.mistakes.is_empty()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for mistake in &self.mistakes {
            mistake.to_tokens(tokens);
        }
    }
}

/// A mistake that ends the parsing of whatever holds it.
pub fn refuse<T>(span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) -> syn::Result<T> {
    Err(Mistake::new(span, problem, help).0)
}
