//! Removes the statements that do nothing, such as an `if` with empty branches.

use std::collections::{BTreeMap, BTreeSet};

use crate::effects::Effects;
use crate::ids::BlockId;
use crate::ir::{Case, Code, If, Lend, Local, Match, Statement, Test};

/// Which `match` statements keep all their arms, for rustc to check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exhaustive {
    OneOfEachBlock,
    Never,
}

pub(super) fn run(code: &mut Code, effects: &Effects<'_>, exhaustive: Exhaustive) {
    code.bodies_mut().for_each(|body| prune(body, &mut BTreeSet::new()));
    // The statement with the fewest empty arms keeps them.
    let busy_arms =
        |statement: &Match| statement.cases.iter().filter(|case| !case.body.is_empty()).count();
    let mut fullest: BTreeMap<BlockId, usize> = BTreeMap::new();
    each_match(code, &mut |statement| {
        let is_if_let =
            effects.blocks[statement.block].as_match().is_some_and(|one| one.if_let.is_some());
        if exhaustive == Exhaustive::OneOfEachBlock && !is_if_let {
            let most = fullest.entry(statement.block).or_default();
            *most = busy_arms(statement).max(*most);
        }
    });
    each_match(code, &mut |statement| {
        statement.is_exhaustive = fullest.get(&statement.block) == Some(&busy_arms(statement));
        if statement.is_exhaustive {
            fullest.remove(&statement.block);
        } else {
            trim_cases(statement);
        }
    });
}

/// A statement that has all arms needs no `_ => {}` if it borrows as the checked one does. A missing arm
/// is then the same error twice, which rustc prints once.
pub(super) fn mark_complete_matches(code: &mut Code, effects: &Effects<'_>) {
    let mut checked: BTreeMap<BlockId, bool> = BTreeMap::new();
    each_match(code, &mut |statement| {
        checked.extend(
            statement.is_exhaustive.then(|| (statement.block, statement.loan.is_mutable())),
        );
    });
    each_match(code, &mut |statement| {
        statement.is_exhaustive |= statement.cases.len()
            == effects.blocks[statement.block].arm_count()
            && checked.get(&statement.block) == Some(&statement.loan.is_mutable());
    });
}

fn each_match(code: &mut Code, visit: &mut dyn FnMut(&mut Match)) {
    fn within(list: &mut [Statement], visit: &mut dyn FnMut(&mut Match)) {
        for statement in list {
            if let Statement::Match(statement) = statement {
                visit(statement);
            }
            statement.lists_mut().into_iter().for_each(|inner| within(inner, visit));
        }
    }
    code.bodies_mut().for_each(|body| within(body, visit));
}

/// Goes backwards, so that `read` has the locals that later statements need.
fn prune(list: &mut Vec<Statement>, read: &mut BTreeSet<Local>) {
    list.reverse();
    list.retain_mut(|statement| {
        statement.lists_mut().into_iter().for_each(|inner| prune(inner, read));
        let is_needed = match &*statement {
            Statement::Declare(local) => read.remove(local),
            Statement::Set(local) => read.contains(local),
            Statement::If(If {
                test: Test::Edge { remembers: true, .. } | Test::Pauses(_) | Test::TakeFlag(_),
                ..
            })
            | Statement::Steps(_) => true,
            Statement::Search(search) => !search.otherwise.is_empty(),
            other => {
                let lists = other.lists();
                lists.is_empty() || lists.iter().any(|list| !list.is_empty())
            }
        };
        read.extend(local_read_by(statement).filter(|_| is_needed));
        is_needed
    });
    list.reverse();
}

fn local_read_by(statement: &Statement) -> Option<Local> {
    match statement {
        Statement::If(If { test: Test::IsSet(local), .. }) => Some(local.clone()),
        Statement::If(If { test: Test::Scale { block, is_declared: true, .. }, .. }) => {
            Some(Local::Scale(*block))
        }
        &Statement::Turns(repetition, _) => Some(Local::Turns(repetition)),
        Statement::Lend(Lend { arm, names, .. }) => Some(Local::Names(*arm, names.clone())),
        _ => None,
    }
}

/// Removes each empty case that takes no value away from a later one.
fn trim_cases(statement: &mut Match) {
    let mut kept: Vec<Case> = Vec::new();
    for case in std::mem::take(&mut statement.cases).into_iter().rev() {
        let is_other_variant = |later: &Case| {
            case.pattern
                .variant
                .as_ref()
                .zip(later.pattern.variant.as_ref())
                .is_some_and(|(ours, theirs)| ours != theirs)
        };
        if !case.body.is_empty() || !kept.iter().all(is_other_variant) {
            kept.push(case);
        }
    }
    kept.reverse();
    statement.cases = kept;
}
