//! `if`, `if let` and `match`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote_spanned};

use super::{Body, local_name};
use crate::generate::places::make_mutable;
use crate::generate::{number, support};
use crate::ir::{If, IfLet, Loan, Local, Match, SceneTest, Statement, Test};

impl Body<'_> {
    pub(super) fn branch(&self, If { test, then, otherwise, .. }: &If) -> TokenStream {
        let condition = self.test(test);
        let (first, second) = (self.statements(then), self.statements(otherwise));
        match (test, &then[..], &otherwise[..]) {
            (_, _, []) => code!(if #condition { #first }),
            (Test::Condition(..), [], _) => code!(if !(#condition) { #second }),
            (Test::IsSet(_) | Test::IsEntered(_) | Test::Edge { .. }, [], _) => {
                code!(if !#condition { #second })
            }
            (_, _, [Statement::If(inner)]) if inner.lints.is_empty() => {
                code!(if #condition { #first } else #second)
            }
            _ => code!(if #condition { #first } else { #second }),
        }
    }

    fn test(&self, test: &Test) -> TokenStream {
        match test {
            Test::Condition(_, condition) => condition.tokens.clone(),
            Test::Scale { block, factor, span, is_declared } => {
                let local = local_name(&Local::Scale(*block));
                let (new, factor) = (support(*span, &["Scale", "new"]), &factor.tokens);
                let scale = quote_spanned!(*span=> #new(#factor));
                if *is_declared {
                    code!(#local.set(#scale))
                } else {
                    code!(let ::core::option::Option::Some(#local) = #scale)
                }
            }
            Test::Edge { kind, flag, condition, remembers, .. } => {
                let method = format_ident!("{}{kind}", if *remembers { "" } else { "would_" });
                let value =
                    condition.as_ref().map_or(code!(false), |condition| condition.tokens.clone());
                code!(self.memory.#method(#flag, #value))
            }
            Test::IsSet(local) => local_name(local).into_token_stream(),
            Test::IsEntered(test) => self.is_entered(test),
            Test::EnterScene(flag, all) => {
                let (start, end) = (number(all.start), number(all.end));
                code!(self.memory.enter_scene(#flag, #start..#end))
            }
            Test::ExitScene(flag) => code!(self.memory.exit(#flag, false)),
        }
    }

    pub fn is_entered(&self, SceneTest { subject, arms, .. }: &SceneTest) -> TokenStream {
        let has_names = arms.iter().any(|(pattern, _)| !pattern.names.is_empty());
        let scrutinee = self.places.scrutinee(subject, &Loan::default(), has_names);
        let cases = arms.iter().enumerate().map(|(position, (pattern, flag))| {
            let pattern = if position + 1 == arms.len() {
                &code!(_)
            } else {
                scrutinee.pattern(&pattern.tokens)
            };
            code!(#pattern => #flag,)
        });
        let subject = &scrutinee.tokens;
        code!(self.memory.is_in_scene(match #subject { #(#cases)* }))
    }

    pub(super) fn match_statement(&self, statement: &Match) -> TokenStream {
        let Match { loan, cases, is_exhaustive, .. } = statement;
        let scrutinee = self.places.scrutinee(&statement.subject, loan, statement.has_names);
        let subject = &scrutinee.tokens;
        let mut arms = TokenStream::new();
        for case in cases {
            let pattern = scrutinee.pattern(&case.pattern.tokens);
            let (mutable, body) = (make_mutable(case.arm, loan), self.statements(&case.body));
            if cases.len() == 1 && case.guard.is_none() && !is_exhaustive {
                return code!(if let #pattern = #subject { #mutable #body });
            }
            let guard = case.guard.iter().map(|guard| &guard.tokens);
            arms.extend(quote_spanned!(case.span=> #pattern #(if #guard)* => { #mutable #body }));
        }
        let ends_in_wildcard =
            cases.last().is_some_and(|last| last.pattern.text == "_" && last.guard.is_none());
        if !is_exhaustive && !ends_in_wildcard {
            arms.extend(code!(_ => {}));
        }
        quote_spanned!(statement.span=> match #subject { #arms })
    }

    pub(super) fn if_let(&self, IfLet { hop, then, otherwise, .. }: &IfLet) -> TokenStream {
        let mut code = self.places.along(std::slice::from_ref(hop), self.statements(then));
        if !otherwise.is_empty() {
            let otherwise = self.statements(otherwise);
            code.extend(code!(else { #otherwise }));
        }
        code
    }
}
