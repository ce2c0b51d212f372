//! Systems that run at the same time.

use std::collections::BTreeSet;

use phases_core::PhaseKind;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::{Generator, support};
use crate::model::{Place, Root};
use crate::plan::{Stage, Step};

impl Generator<'_> {
    pub(super) fn fork(
        &self,
        fork: &Step,
        branches: &[Vec<Step>],
        stage: &Stage<'_>,
    ) -> TokenStream {
        let (check, joins) = (self.send_check(fork, stage), self.joins(branches, stage));
        quote!({ #check #joins })
    }

    /// A balanced tree of `join`s.
    pub(super) fn joins(&self, branches: &[Vec<Step>], stage: &Stage<'_>) -> TokenStream {
        if let [only] = branches {
            return self.inner_steps(only, stage, true);
        }
        let join = self.schedule.options.join.as_ref().map(|join| &join.value);
        let (left, right) = branches.split_at(branches.len() / 2);
        let [left, right] = [left, right].map(|half| self.joins(half, stage));
        quote!(#join(|| { #left }, || { #right });)
    }

    /// Passes the variables through a check that each borrow is `Send`. When one is not, the error
    /// is on its system and the variables' types are errors too, so that the closures around the
    /// system do not each report it again.
    fn send_check(&self, fork: &Step, stage: &Stage<'_>) -> TokenStream {
        let mut chain = support(Span::call_site(), &["Borrows"]);
        // It is the method after a bad borrow that fails, so each has the span of the one before.
        let mut previous = Span::call_site();
        let (mut seen, mut names, mut reborrows) = (BTreeSet::new(), Vec::new(), Vec::new());
        fork.walk(&mut |step| {
            let Step::Call(call) = step else { return };
            for param in &self.plan.calls[*call].params {
                let Some(place) = param.place().filter(|place| place.root != Root::Clock) else {
                    continue;
                };
                let span = place.span;
                // A closure takes all that is behind a `&`, whichever part it uses.
                let is_shared = place.root == Root::State && stage.phase.kind == PhaseKind::Render;
                let whole = Place { segments: Vec::new(), ..*place };
                let place = if is_shared { &whole } else { place };
                if seen.insert(format!("{} {}", param.borrows_mutably(), place.text())) {
                    let with = Ident::new("with", std::mem::replace(&mut previous, span));
                    // The closure is never called: an index may be valid only by the time its system runs.
                    let borrow = self.borrow(place, param.borrows_mutably());
                    let closure = quote!(|| #borrow);
                    chain.extend(quote_spanned!(span=> .#with(#closure).send()));
                }

                if seen.insert(place.root.word().into()) {
                    names.push(self.variable(place.root, span));
                    reborrows.push(if is_shared { quote!(&*) } else { quote!(&mut *) });
                }
            }
        });
        let pass = Ident::new("pass", previous);
        match names.len() {
            0 => TokenStream::new(),
            1 => quote!(let #(#names)* = #chain.#pass(#(#reborrows #names)*);),
            _ => quote!(let (#(#names),*) = #chain.#pass((#(#reborrows #names),*));),
        }
    }
}
