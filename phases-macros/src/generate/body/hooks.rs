//! The calls of an observer around one run of systems.

use phases_core::PhaseKind;
use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use crate::generate::{hidden, number};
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
        let (krate, this, time) = (self.signatures.krate, hidden("self"), hidden("time"));
        let moment = match calls.first().map(|&call| self.phases[self.calls[call].phase].kind) {
            Some(PhaseKind::Step) => quote!(#time.steps(), true),
            Some(PhaseKind::SceneChange) => {
                quote!(#time.steps(), #time.steps() != #this.clock.steps())
            }
            _ => quote!(#this.clock.steps(), false),
        };
        let numbers = calls.iter().map(|call| number(call.index()));
        let mut run_value = quote!(#krate::SystemRun::new(Self::PLAN, &[#(#numbers),*], #moment));
        if matches!(follows, Some(Statement::Observed(_))) {
            run_value.extend(quote!(.right_after_another()));
        }

        let (observer, run) = (hidden("observer"), hidden("run"));
        let state = self.signatures.arguments(&[Variable::State]);
        let before = quote!(let #run = #run_value; #observer.before(#run, #state););
        if !self.can_fail(statements) {
            let body = self.statements(statements);
            return quote!(#before { #body } #observer.after(#run, #state););
        }
        let (outcome, (closure, _)) = (hidden("outcome"), self.in_closure(statements));
        quote! {
            #before
            let #outcome = #closure;
            #observer.after(#run.ended(&#outcome), #state);
            #outcome?;
        }
    }
}
