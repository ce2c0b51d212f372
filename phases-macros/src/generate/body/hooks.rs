//! The calls of an observer around one run of systems.

use phases_core::PhaseKind;
use proc_macro2::TokenStream;

use super::Body;
use crate::generate::number;
use crate::ids::Id;
use crate::ir::{Statement, calls_in};
use crate::model::Variable;

impl Body<'_> {
    /// `follows` is the statement before this run in its list.
    pub(super) fn observed(
        &self,
        statements: &[Statement],
        follows: Option<&Statement>,
    ) -> TokenStream {
        let calls = calls_in(statements);
        let krate = self.signatures.krate;
        let moment = match calls.first().map(|&call| self.phases[self.calls[call].phase].kind) {
            _ if self.is_at_scene_change => code!(time.steps(), time.steps() != self.clock.steps()),
            Some(PhaseKind::Step) => code!(time.steps(), true),
            _ => code!(self.clock.steps(), false),
        };
        let numbers = calls.iter().map(|call| number(call.index()));
        let mut run_value = code!(#krate::SystemRun::new(Self::PLAN, &[#(#numbers),*], #moment));
        if matches!(follows, Some(Statement::Observed(_))) {
            run_value.extend(code!(.right_after_another()));
        }

        let state = self.signatures.arguments(&[Variable::State]);
        let before = code!(let run = #run_value; observer.before(run, #state););
        if !self.can_fail(statements) {
            let body = self.statements(statements);
            return code!(#before { #body } observer.after(run, #state););
        }
        let closure = self.in_closure(statements);
        code! {
            #before
            let outcome = #closure;
            observer.after(run.ended(&outcome), #state);
            outcome?;
        }
    }
}
