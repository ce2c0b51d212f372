//! Lets a routine go on after a failure, with the systems that had not begun.
//!
//! Each call of the routine gets a test around it, which notes that the call begins. A `parallel` block
//! or a `parallel for` has one test for all of it, as threads cannot share the note. This comes after
//! the observer's pass, which must be free to split a loop.

use std::ops::Range;

use crate::effects::Effects;
use crate::ids::ParallelId;
use crate::ir::{Code, If, Iteration, Local, Routine, Statement, Test, calls_in};

pub(super) fn run(code: &mut Code, effects: &Effects<'_>) {
    code.bodies_mut().flatten().for_each(|statement| find_routines(statement, effects));
}

fn find_routines(statement: &mut Statement, effects: &Effects<'_>) {
    statement.lists_mut().into_iter().flatten().for_each(|inner| find_routines(inner, effects));
    if let Statement::If(If { test: Test::Begin(routine), then, .. }) = statement {
        Pass { routine, effects }.list(then, None);
    }
}

struct Pass<'a> {
    routine: &'a Routine,
    effects: &'a Effects<'a>,
}

impl Pass<'_> {
    /// `in_loop` has the numbers of the systems in the outermost loop around the list.
    fn list(&self, list: &mut Vec<Statement>, in_loop: Option<&Range<usize>>) {
        let mut statements = std::mem::take(list).into_iter().peekable();
        while let Some(mut statement) = statements.next() {
            let Some(numbers) = self.numbers(std::slice::from_ref(&statement)) else {
                list.push(statement);
                continue;
            };
            let block = self.parallel_block(&statement);
            if block.is_some() || is_indivisible(&statement) {
                let mut unit = vec![statement];
                let is_beside =
                    |next: &Statement| block.is_some() && self.parallel_block(next) == block;
                unit.extend(std::iter::from_fn(|| statements.next_if(is_beside)));
                let (sequence, in_loop) = (self.routine.sequence, in_loop.cloned());
                let number = self.numbers(&unit).unwrap_or(numbers).end - 1;
                list.push(Statement::when(Test::BeginSystem { sequence, number, in_loop }, unit));
                continue;
            }
            if let Statement::For(for_loop) = &mut statement {
                let outermost = in_loop.unwrap_or(&numbers);
                let turn = Local::Turn(outermost.start);
                self.list(&mut for_loop.body, Some(outermost));
                for_loop.body.insert(0, Statement::Set(turn.clone()));
                list.extend(in_loop.is_none().then_some(Statement::Declare(turn)));
            } else {
                statement.lists_mut().into_iter().for_each(|inner| self.list(inner, in_loop));
            }
            list.push(statement);
        }
    }

    /// The numbers, from 1, of the routine's systems among the statements.
    fn numbers(&self, statements: &[Statement]) -> Option<Range<usize>> {
        let calls = calls_in(statements);
        let positions = calls.iter().filter_map(|call| self.routine.calls.binary_search(call).ok());
        Some(positions.clone().min()? + 1..positions.max()? + 2)
    }

    /// The `parallel` block that all of the statement's systems are in.
    fn parallel_block(&self, statement: &Statement) -> Option<ParallelId> {
        let calls = calls_in([statement]);
        let block = self.effects.calls[*calls.first()?].parallel;
        block.filter(|_| calls.iter().all(|&call| self.effects.calls[call].parallel == block))
    }
}

fn is_indivisible(statement: &Statement) -> bool {
    match statement {
        Statement::Call(_) => true,
        Statement::For(for_loop) => for_loop.hop.iteration == Some(Iteration::Parallel),
        Statement::Observed(run) => matches!(&run[..], [only] if is_indivisible(only)),
        _ => false,
    }
}
