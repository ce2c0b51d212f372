//! Systems that run at the same time.

use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::Body;
use crate::generate::support;
use crate::ir::{Fork, Place, Root, Statement, calls_in};
use crate::model::{Lints, Variable};

impl Body<'_> {
    pub(super) fn fork(&self, fork: &Fork) -> TokenStream {
        let joins = self.joins(&fork.branches, fork.is_in_arm);
        let Some(borrows) = &fork.borrows else { return joins };
        let check = self.send_check(borrows);
        let check = if fork.is_in_arm {
            code!(let checked = #check;)
        } else {
            self.pass_variables(&check, borrows, fork.is_rendering)
        };
        // The check names each system's places once more.
        let mut lints = Lints::default();
        for call in fork.branches.iter().flat_map(calls_in) {
            lints = lints.and(&self.calls[call].lints);
        }
        if check.is_empty() { quote!({ #joins }) } else { quote!({ #lints #check #joins }) }
    }

    /// A balanced tree of `join`s. In an arm, it is the closures that pass through the check.
    fn joins(&self, branches: &[Vec<Statement>], is_in_arm: bool) -> TokenStream {
        if let [only] = branches {
            return self.statements(only);
        }
        let join = self.signatures.options.join.as_ref().map(|join| &join.value);
        let middle = branches.len() / 2;
        let left = self.joins(&branches[..middle], is_in_arm);
        let right = self.joins(&branches[middle..], is_in_arm);
        if is_in_arm {
            code!(#join(checked.pass(|| { #left }), checked.pass(|| { #right }));)
        } else {
            quote!(#join(|| { #left }, || { #right });)
        }
    }

    /// A check that each borrow is `Send`. When one is not, the error is on its system, and whatever
    /// passes through the check has an error in its type. So the closures around the system do not
    /// each report it again.
    fn send_check(&self, borrows: &[(Rc<Place>, bool)]) -> TokenStream {
        let mut chain = support(Span::call_site(), &["Borrows"]);
        // The method after a bad borrow is the one that fails, so each has the span of the one before.
        let mut previous_span = Span::call_site();
        for (place, is_mutable) in borrows {
            let with = Ident::new("with", previous_span);
            previous_span = place.span;
            let borrow = self.places.borrow(place, *is_mutable);
            chain.extend(quote_spanned!(place.span=> .#with(#borrow).send()));
        }
        let end = Ident::new("end", previous_span);
        quote!(__phases::check_borrows(|| #chain.#end()))
    }

    fn pass_variables(
        &self,
        check: &TokenStream,
        borrows: &[(Rc<Place>, bool)],
        is_rendering: bool,
    ) -> TokenStream {
        let mut roots: Vec<&Root> = Vec::new();
        let mut variables = Vec::new();
        let mut reborrows = Vec::new();
        for (place, _) in borrows {
            if roots.contains(&&place.root) {
                continue;
            }
            roots.push(&place.root);
            let variable = self.places.variable(&place.root, place.span);
            let is_shared = is_rendering && place.starts_at(Variable::State);
            reborrows.push(if is_shared { quote!(&*#variable) } else { quote!(&mut *#variable) });
            variables.push(variable);
        }
        match variables.len() {
            0 => TokenStream::new(),
            1 => quote!(let #(#variables)* = #check.pass(#(#reborrows)*);),
            _ => quote!(let (#(#variables),*) = #check.pass((#(#reborrows),*));),
        }
    }
}
