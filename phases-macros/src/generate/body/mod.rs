//! Prints the statements of the tree.

mod branches;
mod call;
mod fork;
mod frame;
mod hooks;
mod queues;

use proc_macro2::{Ident, Span, TokenStream};
pub(super) use queues::readers_static;
use quote::{quote, quote_spanned};
use syn::Lifetime;

use super::places::{Places, make_mutable};
use super::signatures::Signatures;
use super::{hidden, number, under_lints};
use crate::ids::{Id, IdVec, PhaseId, TimerId};
use crate::ir::{Calls, Code, For, Iteration, Lend, Local, Phases, Search, Statement, calls_in};

/// All that the statements of one set of methods are printed from.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub signatures: &'a Signatures<'a>,
    pub places: Places<'a>,
    pub calls: &'a Calls<'a>,
    pub phases: &'a Phases<'a>,
    /// The phases that have systems, and so a stopwatch.
    pub listed_phases: &'a [PhaseId],
    /// The phase of each timer.
    pub timers: &'a IdVec<TimerId, PhaseId>,
    pub code: &'a Code,
}

impl Body<'_> {
    pub fn statements(&self, statements: &[Statement]) -> TokenStream {
        let earlier = [None].into_iter().chain(statements.iter().map(Some));
        statements.iter().zip(earlier).map(|(one, follows)| self.statement(one, follows)).collect()
    }

    fn statement(&self, statement: &Statement, follows: Option<&Statement>) -> TokenStream {
        let this = hidden("self");
        match statement {
            Statement::BeginFrame(timers) => self.begin_frame(timers),
            Statement::Steps(steps) => self.steps(steps),
            Statement::Phase(run) => self.phase(run),
            Statement::CheckScenes(check) => self.check_scenes(check),
            Statement::MarkOutput(output) => self.mark_output(output),
            Statement::Call(invocation) => self.call(invocation),
            Statement::Queue(operation) => self.queue_operation(operation),
            Statement::If(branch) => under_lints(&branch.lints, self.branch(branch)),
            Statement::Match(statement) => {
                under_lints(&statement.lints, self.match_statement(statement))
            }
            Statement::IfLet(if_let) => under_lints(&if_let.lints, self.if_let(if_let)),
            Statement::For(for_loop) => under_lints(&for_loop.lints, self.for_loop(for_loop)),
            Statement::Search(Search { body, otherwise }) => {
                let (label, body, otherwise) =
                    (search_label(), self.statements(body), self.statements(otherwise));
                quote!(#label: { #body #otherwise })
            }
            Statement::Found => {
                let label = search_label();
                quote!(break #label;)
            }
            Statement::Forget(flag) => quote!(#this.memory.forget(#flag);),
            Statement::Declare(local) => declare(local),
            Statement::Set(local) => set(local),
            Statement::Lend(lend) => self.lend(lend),
            Statement::Rebind(hop) => {
                let binding = self.places.binding(hop);
                quote!(let #binding else { ::core::unreachable!() };)
            }
            Statement::Fork(fork) => self.fork(fork),
            Statement::Part(statements) => {
                let (closure, can_fail) = self.in_closure(statements);
                if can_fail { quote!(#closure?;) } else { quote!(#closure;) }
            }
            Statement::Observed(statements) => self.observed(statements, follows),
        }
    }

    /// A call of a closure that runs the statements, and whether it gives a `Result`.
    fn in_closure(&self, statements: &[Statement]) -> (TokenStream, bool) {
        let body = self.statements(statements);
        if !self.can_fail(statements) {
            return (quote!((|| { #body })()), false);
        }
        let (returns, success) = (self.signatures.returns(None), self.signatures.success(None));
        (quote!((|| #returns { #body #success })()), true)
    }

    fn can_fail(&self, statements: &[Statement]) -> bool {
        calls_in(statements).into_iter().any(|call| self.calls[call].system.is_fallible)
    }

    fn for_loop(&self, for_loop: &For) -> TokenStream {
        let For { hop, span, before, body, after, .. } = for_loop;
        let printed_body = self.statements(body);
        if for_loop.is_search && hop.iteration == Some(Iteration::Parallel) {
            let (label, pattern, elements) =
                (search_label(), &hop.pattern.plain, self.places.elements(hop));
            let mutable = make_mutable(hop.arm, &hop.loan);
            let is_found =
                quote!(|#pattern| { #label: { #mutable #printed_body return false; } true });
            return quote!(if (#elements).any(#is_found) { break #label; });
        }
        let code = [
            self.statements(before),
            self.places.hop(hop, *span, &printed_body),
            self.statements(after),
        ];
        // Reading the time for each element would cost more than most systems do.
        let first = if for_loop.is_outermost { calls_in(body).first().copied() } else { None };
        let profile = first
            .map(|call| self.profile(self.calls[call].label(), call.index()))
            .unwrap_or_default();
        if profile.is_empty() { quote!(#(#code)*) } else { quote!({ #profile #(#code)* }) }
    }

    /// The names go back into their local afterwards, for the next run of the arm's systems.
    fn lend(&self, Lend { arm, names, body }: &Lend) -> TokenStream {
        let kept = Local::Names(*arm, names.clone());
        let (local, body, put_back) = (local_name(&kept), self.statements(body), set(&kept));
        let names = names.iter().map(|name| &name.ident);
        quote!(if let ::core::option::Option::Some((#(mut #names,)*)) = #local.take() { #body #put_back })
    }

    /// Statements that measure until the end of their block.
    fn profile(&self, name: &str, stopwatch: usize) -> TokenStream {
        let options = self.signatures.options;
        let mut code = TokenStream::new();
        if let Some(span) = options.scopes {
            code.extend(quote_spanned!(span=> ::profiling::scope!(#name);));
        }
        if options.timings.is_some() {
            let (this, running, stopwatch) =
                (hidden("self"), hidden("_running"), number(stopwatch));
            code.extend(quote!(let #running = #this.stopwatches.start(#stopwatch);));
        }
        code
    }
}

fn search_label() -> Lifetime {
    Lifetime::new("'is_on", Span::mixed_site())
}

fn local_name(local: &Local) -> Ident {
    hidden(&match local {
        Local::Chosen(arm) => format!("block_{}_arm_{}", arm.block.index(), arm.position),
        Local::StillMatches => "still_matches".into(),
        Local::Scale(block) => format!("scale_{}", block.index()),
        Local::Names(arm, _) => format!("block_{}_names_{}", arm.block.index(), arm.position),
    })
}

fn declare(local: &Local) -> TokenStream {
    let value = match local {
        Local::Chosen(_) | Local::StillMatches => quote!(false),
        Local::Scale(_) => quote!(__phases::Scale::ONE),
        Local::Names(..) => quote!(::core::option::Option::None),
    };
    let name = local_name(local);
    quote!(let mut #name = #value;)
}

fn set(local: &Local) -> TokenStream {
    let name = local_name(local);
    let Local::Names(_, names) = local else { return quote!(#name = true;) };
    let names = names.iter().map(|name| &name.ident);
    quote!(#name = ::core::option::Option::Some((#(#names,)*));)
}
