//! The arguments of a macro in an expression, which syn leaves as tokens.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{Expr, Ident, Pat, Token};

use super::{Resolver, Usage};
use crate::model::{Name, Segment};

impl Resolver<'_> {
    pub(super) fn visit_macro_call(&mut self, call: &mut syn::Macro) {
        let tokens = call.tokens.clone();
        let is_matches = call.path.segments.last().is_some_and(|last| last.ident == "matches");
        let visit = |input: ParseStream<'_>| self.visit_matches(input);
        call.tokens = match is_matches.then(|| visit.parse2(tokens.clone())) {
            Some(Ok(rewritten)) => rewritten,
            _ => {
                self.behaviour.calls_unknown_code = true;
                self.visit_arguments(tokens)
            }
        };
    }

    /// The arguments of `matches!`.
    fn visit_matches(&mut self, input: ParseStream<'_>) -> syn::Result<TokenStream> {
        let mut value: Expr = input.parse()?;
        let comma: Token![,] = input.parse()?;
        let mut pattern = input.call(Pat::parse_multi_with_leading_vert)?;
        let keyword: Option<Token![if]> = input.parse()?;
        let mut guard = keyword.as_ref().map(|_| input.parse::<Expr>()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        self.visit_expr_mut(&mut value);
        self.scoped(|this| {
            this.declare(&mut pattern);
            guard.iter_mut().for_each(|guard| this.visit_operand(guard));
        });
        Ok(quote!(#value #comma #pattern #keyword #guard))
    }

    /// The arguments of any other macro.
    fn visit_arguments(&mut self, tokens: TokenStream) -> TokenStream {
        let Ok(arguments) = expression_list.parse2(tokens.clone()) else {
            let visit = |input: ParseStream<'_>| self.visit_unknown_syntax(input);
            return visit.parse2(tokens.clone()).unwrap_or(tokens);
        };
        let visit = |(mut argument, separator): (Expr, Option<TokenTree>)| {
            self.visit_expr_mut(&mut argument);
            quote!(#argument #separator)
        };
        arguments.into_iter().map(visit).collect()
    }

    /// Arguments that are not Rust expressions. Any word may be a variable.
    fn visit_unknown_syntax(&mut self, input: ParseStream<'_>) -> syn::Result<TokenStream> {
        let mut rewritten = TokenStream::new();
        while !input.is_empty() {
            let is_member =
                input.peek(Token![::]) || input.peek(Token![.]) && !input.peek(Token![..]);
            if input.peek(Token![..]) || input.peek(Token![::]) {
                rewritten.extend([input.parse::<TokenTree>()?]);
            }
            match input.parse()? {
                TokenTree::Punct(punct) if is_member && input.peek(Ident) => {
                    rewritten.extend([TokenTree::from(punct), input.parse()?]);
                }
                TokenTree::Ident(word) if !input.peek(Token![::]) => {
                    // The fields that follow are not told apart from methods, so all of it counts.
                    let fields = following_fields(&input.fork());
                    let is_known = self.scope.group().is_none()
                        || self.scope.own_binding(&Name::new(word.clone())).is_some();
                    match is_known.then(|| self.read(&word, fields)).flatten() {
                        Some((ours, _)) if self.usage != Usage::Text => rewritten.extend(ours),
                        _ => word.to_tokens(&mut rewritten),
                    }
                }
                TokenTree::Group(old) => {
                    let mut new = Group::new(old.delimiter(), self.visit_arguments(old.stream()));
                    new.set_span(old.span());
                    new.to_tokens(&mut rewritten);
                }
                other => other.to_tokens(&mut rewritten),
            }
        }
        Ok(rewritten)
    }
}

/// The named fields that come next, up to any method or number.
fn following_fields(input: ParseStream<'_>) -> Vec<Segment> {
    let mut fields = Vec::new();
    while input.peek(Token![.])
        && input.peek2(Ident)
        && !input.peek3(syn::token::Paren)
        && !input.peek3(Token![::])
    {
        let field = input.parse::<Token![.]>().and_then(|_| input.parse());
        fields.extend(field.map(|name| Segment::field(Name::new(name))));
    }
    fields
}

/// The arguments of most macros: expressions, each with the comma or semicolon after it.
fn expression_list(input: ParseStream<'_>) -> syn::Result<Vec<(Expr, Option<TokenTree>)>> {
    let mut expressions = Vec::new();
    while !input.is_empty() {
        let expression = input.parse()?;
        if !input.is_empty() && !input.peek(Token![,]) && !input.peek(Token![;]) {
            return Err(input.error("not a list"));
        }
        expressions.push((expression, input.parse()?));
    }
    Ok(expressions)
}
