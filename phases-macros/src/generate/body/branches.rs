//! `if`, `if let` and `match`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote_spanned};

use super::{Body, range};
use crate::generate::names::{Constant, Names};
use crate::generate::places::make_mutable;
use crate::generate::{number, support};
use crate::ir::{If, IfLet, Loan, Local, Match, Routine, RoutineKind, SceneTest, Statement, Test};

impl Body<'_> {
    pub(super) fn branch(&self, If { test, then, otherwise, .. }: &If) -> TokenStream {
        let condition = self.test(test);
        let (first, second) = (self.statements(then), self.statements(otherwise));
        match (test, &then[..], &otherwise[..]) {
            (Test::Scale { is_in_step: false, .. }, ..) => code!({ #condition; #first }),
            (_, _, []) => code!(if #condition { #first }),
            (Test::Condition(..), [], _) => code!(if !(#condition) { #second }),
            (_, [], _)
                if !matches!(test, Test::Scale { .. } | Test::HasEvents(_) | Test::Repeats(_)) =>
            {
                code!(if !#condition { #second })
            }
            (_, _, [Statement::If(inner)]) if inner.lints.is_empty() => {
                code!(if #condition { #first } else #second)
            }
            _ => code!(if #condition { #first } else { #second }),
        }
    }

    fn test(&self, test: &Test) -> TokenStream {
        let Names { flags, sequences, .. } = self.names;
        let of_memory = |method: TokenStream, first: &Constant, rest: TokenStream| code!(self.memory.#method(#first #rest));
        match test {
            Test::Condition(_, condition) => condition.tokens.clone(),
            Test::Scale { block, factor, span, is_declared, is_in_step } => {
                let local = self.names.local(&Local::Scale(*block));
                let new = support(*span, &["Scale", if *is_in_step { "of_step" } else { "new" }]);
                let factor = &factor.tokens;
                let scale = quote_spanned!(*span=> #new(#factor));
                match (is_in_step, is_declared) {
                    (true, true) => code!(#local.set(#scale)),
                    (true, false) => code!(let ::core::option::Option::Some(#local) = #scale),
                    (false, true) => code!(#local = #scale),
                    (false, false) => code!(let #local = #scale),
                }
            }
            Test::Edge { kind, flag, condition, remembers, .. } => {
                let method = format_ident!("{}{kind}", if *remembers { "" } else { "would_" });
                let value =
                    condition.as_ref().map_or(code!(false), |condition| condition.tokens.clone());
                of_memory(code!(#method), &flags[*flag], code!(, #value))
            }
            Test::IsSet(local) => self.names.local(local).into_token_stream(),
            Test::IsEntered(test) => {
                let flag = self.scene_flag(test);
                code!(self.memory.may_be_in_scene(#flag))
            }
            Test::Repeats(count) => {
                let count = self.count(count);
                code!(#count > 0)
            }
            Test::HasEvents(readers) => {
                let tests = readers.iter().map(|reader| self.has_events(reader));
                code!(#(#tests)||*)
            }
            Test::Flag(flag) => of_memory(code!(is_set), &flags[*flag], code!()),
            Test::TakeFlag(flag) => of_memory(code!(exit), &flags[*flag], code!(, false)),
            Test::Pauses(flag) => {
                of_memory(code!(exit), &flags[*flag], code!(, self.clock.is_running(&frame)))
            }
            Test::Begin(routine) => begin(routine, self.names),
            Test::BeginSystem { sequence, number: system, in_loop } => {
                let (sequence, system) = (&sequences[sequence], number(*system));
                let Some(numbers) = in_loop else {
                    return code!(self.memory.begin_system(#sequence, #system));
                };
                let (turn, numbers) =
                    (self.names.local(&Local::Turn(numbers.start)), range(numbers));
                code!(self.memory.begin_in_loop(#sequence, #system, #numbers, #turn))
            }
            Test::IsExiting(sequence) => {
                of_memory(code!(is_exiting), &sequences[sequence], code!())
            }
            Test::IsChangingScene(count) => {
                let count = number(*count);
                code!(self.memory.is_changing_scene(#count))
            }
        }
    }

    /// The flag of the arm that a `#[next]` match would choose.
    pub fn scene_flag(&self, SceneTest { subject, arms, .. }: &SceneTest) -> TokenStream {
        let has_names = arms.iter().any(|(pattern, _)| !pattern.names.is_empty());
        let scrutinee = self.places.scrutinee(subject, &Loan::default(), has_names);
        let cases = arms.iter().enumerate().map(|(position, (pattern, flag))| {
            let pattern = if position + 1 == arms.len() {
                &code!(_)
            } else {
                scrutinee.pattern(&pattern.tokens)
            };
            let flag = &self.names.flags[*flag];
            code!(#pattern => #flag,)
        });
        let subject = &scrutinee.tokens;
        code!(match #subject { #(#cases)* })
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

fn begin(Routine { kind, sequence, flag, .. }: &Routine, names: &Names) -> TokenStream {
    let (sequence, flag) = (&names.sequences[sequence], &names.flags[*flag]);
    match kind {
        RoutineKind::Once => code!(self.memory.begin(#sequence, #flag)),
        RoutineKind::Enter { arms, end } => {
            let (arms, end) = (range(arms), number(*end));
            code!(self.memory.begin_enter(#sequence, #flag, #arms, #end))
        }
        RoutineKind::Exit => code!(self.memory.begin_exit(#sequence, #flag)),
    }
}
