//! The calls of an observer around one run of systems.

use phases_core::PhaseKind;
use proc_macro2::TokenStream;

use super::Body;
use crate::generate::number;
use crate::ids::{CallId, Id};
use crate::ir::{Arm, For, Iteration, Statement, calls_in};
use crate::model::Variable;

/// A run of several systems. The observer is told which of them are called, and for which element.
#[derive(Clone, Copy)]
pub(in crate::generate) struct SharedRun<'a> {
    calls: &'a [CallId],
    /// The loop that the whole run is, if it goes through a collection.
    counted_loop: Option<Arm>,
}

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

        let is_shared = calls.len() > 1 && !statements.iter().any(has_parallel_loop);
        let collection = collection(statements).filter(|_| is_shared);
        run_value.extend(collection.iter().map(|(_, path)| code!(.over(#path))));
        let counted_loop = collection.map(|(arm, _)| arm);
        let shared_run = is_shared.then_some(SharedRun { calls: &calls, counted_loop });
        let inner = Body { shared_run, ..*self };

        let state = self.signatures.arguments(&[Variable::State]);
        let before = code!(let run = #run_value; observer.before(run, #state););
        if !self.can_fail(statements) {
            let body = inner.statements(statements);
            return code!(#before { #body } observer.after(run, #state););
        }
        let closure = inner.in_closure(statements);
        code! {
            #before
            let outcome = #closure;
            observer.after(run.ended(&outcome), #state);
            outcome?;
        }
    }

    pub(super) fn calling_hook(&self, call: CallId) -> Option<TokenStream> {
        let position = number(self.shared_run?.calls.iter().position(|&one| one == call)?);
        Some(code!(observer.calling(#position);))
    }

    pub(super) fn element_hook(&self, for_loop: &For) -> Option<TokenStream> {
        let is_counted = self.shared_run?.counted_loop == Some(for_loop.hop.arm);
        is_counted.then(|| code!(observer.next_element();))
    }
}

/// The threads of such a loop cannot share the observer.
fn has_parallel_loop(statement: &Statement) -> bool {
    let mut is_found = false;
    statement.walk(&mut |inner| {
        is_found |=
            matches!(inner, Statement::For(one) if one.hop.iteration == Some(Iteration::Parallel));
    });
    is_found
}

fn collection(statements: &[Statement]) -> Option<(Arm, String)> {
    let [Statement::For(For { hop, .. })] = statements else { return None };
    let [path] = hop.subject.source()?.serde_paths().try_into().ok()?;
    Some((hop.arm, path))
}
