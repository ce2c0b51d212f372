//! Puts an observer's hooks around each system, for the methods that end in `_with`.
//!
//! An observer borrows the whole state. In an arm that matches a place, `rematch` gets the names back
//! afterwards. The names of a loop, or of a matched expression, cannot be got back, so such a block is
//! observed as one run. A loop is first split into one for each system, where fusing those loops
//! could be proved right with no help from rustc.

use crate::effects::{Access, AccessKind, Doubt, Effects, History, Interleaving};
use crate::ids::BlockId;
use crate::ir::{Code, For, If, Lend, Local, Match, Ownership, Statement, Test, calls_in};

pub(super) fn run(code: &mut Code, effects: &Effects<'_>) {
    code.bodies_mut().for_each(|body| observe(body, effects));
}

fn observe(list: &mut Vec<Statement>, effects: &Effects<'_>) {
    let mut rest = std::mem::take(list);
    rest.reverse();
    while let Some(mut statement) = rest.pop() {
        match statement {
            Statement::Declare(Local::Names(..)) => {
                let run = while_names_are_kept(statement, &mut rest);
                // Statements after the run may need its other locals.
                let is_flag = |one: &Statement| {
                    one.declares() && !matches!(one, Statement::Declare(Local::Names(..)))
                };
                let (flags, run): (Vec<Statement>, Vec<Statement>) =
                    run.into_iter().partition(is_flag);
                list.extend(flags.into_iter().chain(one_run(run)));
            }
            Statement::For(for_loop) => {
                list.extend(split(for_loop, effects).into_iter().flat_map(|one| one_run(vec![one])))
            }
            Statement::Call(_) => list.extend(one_run(vec![statement])),
            _ if keeps_state_borrowed(&statement, effects) => list.extend(one_run(vec![statement])),
            _ => {
                statement.lists_mut().into_iter().for_each(|inner| observe(inner, effects));
                list.push(statement);
            }
        }
    }
}

fn one_run(statements: Vec<Statement>) -> Vec<Statement> {
    if calls_in(&statements).is_empty() {
        statements
    } else {
        vec![Statement::Observed(statements)]
    }
}

/// Takes the statements from `declaration` on, until no local holds names that are still needed.
/// `rest` is in reverse order.
fn while_names_are_kept(declaration: Statement, rest: &mut Vec<Statement>) -> Vec<Statement> {
    let mut run = vec![declaration];
    let mut searched = 0;
    while let Some(statement) = run.get(searched) {
        searched += 1;
        let &Statement::Declare(Local::Names(declared, _)) = statement else { continue };
        let lends = |statement: &Statement| {
            let mut lends = false;
            statement.walk(&mut |inner| {
                lends |= matches!(inner, Statement::Lend(Lend { arm, .. }) if *arm == declared)
            });
            lends
        };
        let last = rest.iter().position(lends).unwrap_or(rest.len());
        run.extend(rest.drain(last..).rev());
    }
    run
}

/// Whether the statement evaluates an expression whose result may borrow from the state while its
/// systems run.
fn keeps_state_borrowed(statement: &Statement, effects: &Effects<'_>) -> bool {
    let Statement::Match(match_statement) = statement else { return false };
    let Some(expression) = match_statement.subject.as_value() else { return false };
    let uses_reference = |access: &Access| {
        access.place.bindings().any(|name| {
            name.arm.block == match_statement.block && name.ownership != Ownership::Owned
        })
    };
    expression.borrows_mutably()
        || effects.of_statements(statement.lists().into_iter().flatten()).iter().any(uses_reference)
}

/// One loop for each piece of the body, or else the loop as it is.
fn split(for_loop: For, effects: &Effects<'_>) -> Vec<Statement> {
    let header = for_loop.hop.subject.behaviour();
    let calls = calls_in(&for_loop.body);
    let can_fail = calls.iter().any(|&call| effects.calls[call].system.is_fallible);
    if header.calls_unknown_code || can_fail || calls.len() < 2 {
        return vec![Statement::For(for_loop)];
    }
    let mut all = History::default();
    let lists = [&for_loop.before, &for_loop.body, &for_loop.after];
    effects.of_statements(lists.into_iter().flatten()).iter().for_each(|access| all.add(access));
    let loops: Vec<Statement> = pieces(&for_loop.body, &all, effects)
        .into_iter()
        .map(|piece| own_loop(&for_loop, piece))
        .collect();

    let mut interleaving = Interleaving::new(effects, for_loop.hop.arm);
    let is_proved =
        loops.iter().all(|one| interleaving.add_pass(&effects.of_statement(one)).is_ok());
    if is_proved && !interleaving.doubts.iter().any(is_serious) {
        loops
    } else {
        vec![Statement::For(for_loop)]
    }
}

/// A copy changes nothing, but a `&` may lead to a cell.
fn is_serious(doubt: &Doubt) -> bool {
    match doubt {
        Doubt::InteriorMutability { reader, .. } => reader.kind == AccessKind::Read,
        Doubt::ChangedItem(_) => true,
    }
}

/// The statements of a list. An `if` or a `match` that chooses the same each time is repeated around
/// each of its own. `all` has the accesses of the whole loop.
fn pieces(list: &[Statement], all: &History, effects: &Effects<'_>) -> Vec<Vec<Statement>> {
    if list.iter().any(Statement::declares) {
        return vec![list.to_vec()];
    }
    let reads_no_change = |block: BlockId| {
        let mut doubts = Vec::new();
        effects.of_block[block].iter().all(|read| all.allows_ahead(read, &mut doubts).is_ok())
            && !doubts.iter().any(is_serious)
    };
    let is_steady = |test: &Test| {
        matches!(test, Test::Condition(block, condition)
            if !condition.behaviour.calls_unknown_code && reads_no_change(*block))
    };
    // The names of a value would be made anew for each piece.
    let is_steady_match = |Match { block, subject, cases, has_names, .. }: &Match| {
        let guards = cases.iter().flat_map(|case| &case.guard).map(|guard| guard.behaviour);
        (subject.as_place().is_some() || !has_names)
            && !guards.chain([subject.behaviour()]).any(|one| one.calls_unknown_code)
            && reads_no_change(*block)
    };
    let mut found = Vec::new();
    for statement in list {
        match statement {
            Statement::If(If { test, lints, then, otherwise }) if is_steady(test) => {
                let branch =
                    |then, otherwise| vec![Statement::branch(test.clone(), lints, then, otherwise)];
                found.extend(
                    pieces(then, all, effects).into_iter().map(|piece| branch(piece, Vec::new())),
                );
                found.extend(
                    pieces(otherwise, all, effects)
                        .into_iter()
                        .map(|piece| branch(Vec::new(), piece)),
                );
            }
            Statement::Match(whole) if is_steady_match(whole) => {
                let mut empty = whole.clone();
                empty.cases.iter_mut().for_each(|case| case.body.clear());
                for (position, case) in whole.cases.iter().enumerate() {
                    for piece in pieces(&case.body, all, effects) {
                        let mut own = empty.clone();
                        own.cases.truncate(position + 1);
                        own.cases[position].body = piece;
                        found.push(vec![Statement::Match(own)]);
                    }
                }
            }
            other => found.push(vec![other.clone()]),
        }
    }
    found
}

/// A loop over one piece, with the windows of its readers. It keeps the whole loan, because a header
/// that lends its elements mutably does so whatever the piece needs.
fn own_loop(whole: &For, body: Vec<Statement>) -> Statement {
    let calls = calls_in(&body);
    let own = |operations: &[Statement]| {
        let is_own = |one: &&Statement| matches!(one, Statement::Queue(operation) if calls.contains(&operation.reader.call));
        operations.iter().filter(is_own).cloned().collect()
    };
    let For { hop, lints, .. } = whole;
    Statement::For(For {
        hop: hop.clone(),
        lints: lints.clone(),
        before: own(&whole.before),
        after: own(&whole.after),
        body,
        ..*whole
    })
}
