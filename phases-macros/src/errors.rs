//! Mistakes, collected so that independent ones are reported together.

use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

#[derive(Debug)]
pub struct Mistake {
    start: Span,
    end: Span,
    pub message: String,
}

impl ToTokens for Mistake {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        // rustc marks from the start of the macro's path to the end of its arguments.
        let message = &self.message;
        let mut arguments = Group::new(Delimiter::Brace, quote_spanned!(self.end=> #message));
        arguments.set_span(self.end);
        tokens.extend(quote_spanned!(self.start=> ::core::compile_error! #arguments));
    }
}

#[derive(Debug, Default)]
pub struct Errors(pub Vec<Mistake>);

impl Errors {
    /// `problem` is the headline, and `help` says how to mend it.
    pub fn at(&mut self, span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) {
        self.across(span, span, problem, help);
    }

    pub fn across(
        &mut self,
        start: Span,
        end: Span,
        problem: impl AsRef<str>,
        help: impl AsRef<str>,
    ) {
        self.0.push(Mistake { start, end, message: with_help(problem.as_ref(), help.as_ref()) });
    }

    /// Records a parser's failure.
    pub fn check<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        let record = |error: syn::Error| {
            self.0.push(Mistake {
                start: error.span(),
                end: error.span(),
                message: error.to_string(),
            });
        };
        result.map_err(record).ok()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mistakes = &self.0;
        tokens.extend(quote!(#(#mistakes)*));
    }
}

/// A mistake that ends the parsing of whatever holds it.
pub fn refuse<T>(span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) -> syn::Result<T> {
    Err(syn::Error::new(span, with_help(problem.as_ref(), help.as_ref())))
}

fn with_help(problem: &str, help: &str) -> String {
    format!("{problem}\nhelp: {help}")
}
