//! Prints the statements of the tree.

mod branches;
mod call;
mod fork;
mod frame;
mod hooks;
mod loops;
mod queues;

use std::ops::Range;

use hooks::SharedRun;
use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::names::Names;
use super::places::Places;
use super::signatures::{Signatures, UPDATED};
use super::{number, under_lints};
use crate::ids::{IdVec, PhaseId, PhaseLoopId, TimerId};
use crate::ir::{Calls, Code, Lend, Local, Note, PhaseLoops, Phases, Search, Statement, calls_in};

/// All that the statements of one set of methods are printed from.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub signatures: &'a Signatures<'a>,
    pub places: Places<'a>,
    pub names: &'a Names,
    pub calls: &'a Calls<'a>,
    pub phases: &'a Phases,
    pub phase_loops: &'a PhaseLoops,
    /// The phases that have systems, and so a stopwatch.
    pub listed_phases: &'a [PhaseId],
    /// The `every` of each timer.
    pub timers: &'a IdVec<TimerId, PhaseLoopId>,
    pub code: &'a Code,
    pub vis: &'a syn::Visibility,
    /// The statements run within a change of scene, whatever their phase.
    pub is_at_scene_change: bool,
    /// The observed run of several systems that the statements are in.
    pub shared_run: Option<SharedRun<'a>>,
}

impl Body<'_> {
    pub fn statements(&self, statements: &[Statement]) -> TokenStream {
        let earlier = [None].into_iter().chain(statements.iter().map(Some));
        statements.iter().zip(earlier).map(|(one, follows)| self.statement(one, follows)).collect()
    }

    fn statement(&self, statement: &Statement, follows: Option<&Statement>) -> TokenStream {
        match statement {
            Statement::BeginFrame(timers) => self.begin_frame(timers),
            Statement::Steps(steps) => self.steps(steps),
            Statement::PhaseLoop(run) => self.phase_loop(run),
            Statement::Phase(run) => self.phase(run),
            Statement::LastRead(phase, body) => self.last_read(*phase, body),
            Statement::CheckScenes(check) => self.check_scenes(check),
            Statement::FinishSceneChanges => {
                let call = self.signatures.call(
                    "__finish_changes",
                    UPDATED,
                    code!(self.clock.instant(false),),
                );
                code!(#call;)
            }
            Statement::DropRequest(next) => {
                let slot = self.next_slot(next);
                code!(#slot.take();)
            }
            Statement::MarkOutput(output) => self.mark_output(output),
            Statement::Call(invocation) => self.call(invocation),
            Statement::Queue(operation) => self.queue_operation(operation),
            Statement::If(branch) => under_lints(&branch.lints, self.branch(branch)),
            Statement::Match(statement) => {
                under_lints(&statement.lints, self.match_statement(statement))
            }
            Statement::IfLet(if_let) => under_lints(&if_let.lints, self.if_let(if_let)),
            Statement::For(for_loop) => under_lints(&for_loop.lints, self.for_loop(for_loop)),
            Statement::Turns(repetition, body) => self.turns(*repetition, body),
            Statement::Search(Search { body, otherwise }) => {
                let (body, otherwise) = (self.statements(body), self.statements(otherwise));
                code!('is_on: { #body #otherwise })
            }
            Statement::Found => code!(break 'is_on;),
            Statement::Note(what) => self.note(what),
            Statement::Declare(local) => self.declare(local),
            Statement::Set(local) => self.set(local),
            Statement::Lend(lend) => self.lend(lend),
            Statement::Rebind(hop) => {
                let binding = self.places.binding(hop);
                code!(let #binding else { ::core::unreachable!() };)
            }
            Statement::Fork(fork) => self.fork(fork),
            Statement::Part(statements) => {
                let closure = self.in_closure(statements);
                if self.can_fail(statements) { code!(#closure?;) } else { code!(#closure;) }
            }
            Statement::Observed(statements) => self.observed(statements, follows),
        }
    }

    /// A call of a closure that runs the statements. It gives a `Result` if they can fail.
    fn in_closure(&self, statements: &[Statement]) -> TokenStream {
        let body = self.statements(statements);
        if !self.can_fail(statements) {
            return code!((|| { #body })());
        }
        let (returns, success) = (self.signatures.returns(None), self.signatures.success(None));
        code!((|| #returns { #body #success })())
    }

    fn can_fail(&self, statements: &[Statement]) -> bool {
        calls_in(statements).into_iter().any(|call| self.calls[call].system.is_fallible)
    }

    fn declare(&self, local: &Local) -> TokenStream {
        let value = match local {
            Local::Chosen(_) | Local::StillMatches => code!(false),
            Local::Scale(_) => code!(__phases::Scale::ONE),
            Local::Names(..) => code!(::core::option::Option::None),
            Local::Turn(_) => code!(0),
            Local::Turns(repetition) => return self.declare_turns(*repetition),
        };
        let name = self.names.local(local);
        code!(let mut #name = #value;)
    }

    /// The names go back into their local afterwards, for the next run of the arm's systems.
    fn lend(&self, Lend { arm, names, body }: &Lend) -> TokenStream {
        let kept = Local::Names(*arm, names.clone());
        let (local, body, put_back) =
            (self.names.local(&kept), self.statements(body), self.set(&kept));
        let names = names.iter().map(|name| &name.ident);
        code!(if let ::core::option::Option::Some((#(mut #names,)*)) = #local.take() { #body #put_back })
    }

    fn set(&self, local: &Local) -> TokenStream {
        let name = self.names.local(local);
        match local {
            Local::Names(_, names) => {
                let names = names.iter().map(|name| &name.ident);
                code!(#name = ::core::option::Option::Some((#(#names,)*));)
            }
            Local::Turn(_) => code!(#name += 1;),
            _ => code!(#name = true;),
        }
    }

    fn note(&self, note: &Note) -> TokenStream {
        match note {
            Note::Forget(flag) => {
                let flag = &self.names.flags[*flag];
                code!(self.memory.forget(#flag);)
            }
            Note::Finish(sequence) => {
                let sequence = &self.names.sequences[sequence];
                code!(self.memory.finish(#sequence);)
            }
            Note::LeaveScenes(flags) => {
                let flags = range(flags);
                code!(self.memory.leave_scenes(#flags);)
            }
            Note::Clock => code!(self.memory.note_clock(&self.clock);),
            Note::EndStartup => code!(self.clock.end_startup();),
        }
    }

    /// Statements that measure until the end of their block.
    fn profile(&self, name: &str, stopwatch: usize) -> TokenStream {
        let options = self.signatures.options;
        let mut code = TokenStream::new();
        if let Some(span) = options.scopes {
            code.extend(quote_spanned!(span=> ::profiling::scope!(#name);));
        }
        if options.timings.is_some() {
            let stopwatch = number(stopwatch);
            code.extend(code!(let _running = self.stopwatches.start(#stopwatch);));
        }
        code
    }
}

fn range(numbers: &Range<usize>) -> TokenStream {
    let (start, end) = (number(numbers.start), number(numbers.end));
    code!(#start..#end)
}
