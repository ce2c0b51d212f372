//! What the statements of the tree touch.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::access::{of_expression, of_indices};
use super::{Access, AccessKind, Cause, Effects};
use crate::ids::{BlockId, PhaseLoopId};
use crate::ir::{
    Arm, Count, Hop, If, IfLet, Invocation, Loan, Local, Reader, Repetition, Statement, Subject,
    Test, calls_in,
};
use crate::model::Variable;

impl Effects<'_> {
    /// All that a statement does, at any depth.
    pub fn of_statement(&self, statement: &Statement) -> Vec<Access> {
        let mut accesses = Vec::new();
        self.collect(statement, &mut BTreeSet::new(), &mut accesses);
        accesses
    }

    pub fn of_statements<'s>(&self, list: impl IntoIterator<Item = &'s Statement>) -> Vec<Access> {
        list.into_iter().flat_map(|statement| self.of_statement(statement)).collect()
    }

    /// `inner` has the arms whose names are bound inside the outermost statement.
    fn collect(
        &self,
        statement: &Statement,
        inner: &mut BTreeSet<Arm>,
        accesses: &mut Vec<Access>,
    ) {
        accesses.extend(self.of_head(statement).into_iter().map(|mut access| {
            access.is_in_scope &= access.place.arm().is_none_or(|arm| !inner.contains(&arm));
            access
        }));
        for (position, list) in statement.lists().into_iter().enumerate() {
            let bound = statement.arm_of_list(position).filter(|&arm| inner.insert(arm));
            list.iter().for_each(|one| self.collect(one, inner, accesses));
            bound.inspect(|arm| _ = inner.remove(arm));
        }
    }

    /// What a statement does by itself, apart from the statements in its lists.
    pub fn of_head(&self, statement: &Statement) -> Vec<Access> {
        let of_schedule =
            |variable, kind| vec![Access::of_variable(variable, kind, Cause::Schedule)];
        let mut accesses = match statement {
            Statement::Call(invocation) => self.of_invocation(invocation),
            Statement::Queue(operation) => {
                let reader = &operation.reader;
                let cause = Cause::Param(reader.call, reader.position);
                let mut accesses = self.of_route(&operation.route);
                accesses.push(Access::new(&reader.place, AccessKind::Receive, cause));
                hide(accesses, |arm| operation.route.iter().any(|hop| hop.arm == arm))
            }
            Statement::If(If { test, .. }) => self.of_test(test),
            Statement::Match(statement) => {
                hide(self.of_block[statement.block].clone(), |arm| arm.block == statement.block)
            }
            Statement::For(statement) => self.of_block[statement.hop.arm.block].clone(),
            Statement::IfLet(IfLet { hop, .. }) => self.of_pattern_tests(hop.arm.block).collect(),
            Statement::Note(_) | Statement::Lend(_) => {
                of_schedule(Variable::Memory, AccessKind::Write)
            }
            Statement::BeginFrame(_) | Statement::Steps(_) => {
                of_schedule(Variable::Clock, AccessKind::Write)
            }
            Statement::Phase(run) if run.reads_clock && self.takes_a_time(&run.body) => {
                of_schedule(Variable::Clock, AccessKind::Copy)
            }
            Statement::PhaseLoop(run) => {
                let reads_clock = run.reads_clock || run.timer.is_some();
                let clock = of_schedule(Variable::Clock, AccessKind::Copy)
                    .into_iter()
                    .filter(|_| reads_clock);
                clock.chain(self.of_repeat(run.id)).collect()
            }
            &Statement::Declare(Local::Turns(Repetition::Repeat(id))) => self.of_repeat(id),
            Statement::Observed(_) => of_schedule(Variable::State, AccessKind::Read),
            Statement::DropRequest(next) => {
                vec![Access::new(next, AccessKind::Write, Cause::Schedule)]
            }
            Statement::MarkOutput(output) => {
                vec![Access::new(&output.place, AccessKind::Lend, Cause::Schedule)]
            }
            _ => Vec::new(),
        };
        if let Some((subject, loan)) = statement.header() {
            accesses.extend(of_borrowing(subject, loan));
        }
        accesses
    }

    fn of_invocation(&self, invocation: &Invocation) -> Vec<Access> {
        let mut accesses = self.of_call[invocation.call].clone();
        for reader in invocation.readers.iter().filter(|reader| reader.window_loop.is_some()) {
            let cause = Cause::Param(reader.call, reader.position);
            for access in accesses.iter_mut().filter(|access| access.cause == cause) {
                access.kind = AccessKind::Offered;
            }
        }
        accesses
    }

    fn of_test(&self, test: &Test) -> Vec<Access> {
        let memory = |kind| Access::of_variable(Variable::Memory, kind, Cause::Schedule);
        match test {
            Test::Condition(block, _) | Test::Scale { block, .. } => self.of_block[*block].clone(),
            Test::Edge { block, condition, .. } => {
                let reads = self.of_block[*block].iter().filter(|_| condition.is_some()).cloned();
                reads.chain([memory(AccessKind::Write)]).collect()
            }
            Test::IsEntered(test) => {
                let tests = self.of_pattern_tests(test.block).chain([memory(AccessKind::Test)]);
                tests.chain(of_borrowing(&test.subject, &Loan::default())).collect()
            }
            Test::HasEvents(readers) => {
                let look = |reader: &Rc<Reader>| {
                    let kind =
                        reader.window_loop.map_or(AccessKind::Receive, |_| AccessKind::Offered);
                    Access::new(&reader.place, kind, Cause::Param(reader.call, reader.position))
                };
                readers.iter().map(look).collect()
            }
            Test::Repeats(count) => self.of_count(count),
            Test::IsSet(_) => Vec::new(),
            Test::Flag(_) | Test::IsExiting(_) | Test::IsChangingScene(_) => {
                vec![memory(AccessKind::Test)]
            }
            Test::Pauses(_) => {
                let clock = Access::of_variable(Variable::Clock, AccessKind::Copy, Cause::Schedule);
                vec![memory(AccessKind::Write), clock]
            }
            Test::TakeFlag(_) | Test::Begin(_) | Test::BeginSystem { .. } => {
                vec![memory(AccessKind::Write)]
            }
        }
    }

    fn takes_a_time(&self, statements: &[Statement]) -> bool {
        calls_in(statements).into_iter().any(|call| self.calls[call].needs_a_time())
    }

    fn of_repeat(&self, id: PhaseLoopId) -> Vec<Access> {
        self.resolved.phase_loops[id].count().map(|count| self.of_count(count)).unwrap_or_default()
    }

    pub fn of_count(&self, count: &Count) -> Vec<Access> {
        let mut accesses = Vec::new();
        for (route, expression) in &count.sources {
            accesses.extend(self.of_route(route));
            accesses.extend(of_expression(expression, Cause::Schedule));
        }
        hide(accesses, |_| true)
    }

    /// What a block's header and patterns read, without its guards.
    fn of_pattern_tests(&self, block: BlockId) -> impl Iterator<Item = Access> {
        self.of_block[block].iter().filter(move |one| one.cause == Cause::Header(block)).cloned()
    }

    fn of_route(&self, route: &[Hop]) -> Vec<Access> {
        route
            .iter()
            .flat_map(|hop| self.of_pattern_tests(hop.arm.block).chain(self.of_binding(hop)))
            .collect()
    }

    /// The borrow that binding the names of `hop` takes.
    pub fn of_binding(&self, hop: &Hop) -> Vec<Access> {
        of_borrowing(&hop.subject, &hop.loan)
    }
}

fn of_borrowing(subject: &Subject, loan: &Loan) -> Vec<Access> {
    let kind =
        if subject.is_borrowed_mutably(loan) { AccessKind::Lend } else { AccessKind::Borrow };
    let mut accesses = Vec::new();
    for place in subject.places() {
        accesses.push(Access::new(place, kind, Cause::Schedule));
        let indices = of_indices(place, Cause::Schedule);
        accesses.extend(indices.map(|read| Access { kind: AccessKind::Borrow, ..read }));
    }
    accesses
}

/// Marks the accesses through the names of some arms as out of scope.
fn hide(mut accesses: Vec<Access>, is_inner: impl Fn(Arm) -> bool) -> Vec<Access> {
    for access in &mut accesses {
        access.is_in_scope = !access.place.arm().is_some_and(&is_inner);
    }
    accesses
}
