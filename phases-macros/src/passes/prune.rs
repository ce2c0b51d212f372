//! Removes the statements that do nothing, such as an `if` with empty branches.

use std::collections::BTreeSet;

use crate::effects::Effects;
use crate::ids::BlockId;
use crate::ir::{Case, Code, If, Lend, Local, Match, Statement, Test};

/// Which `match` statements keep all their arms, for rustc to check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exhaustive {
    FirstOfEachBlock,
    Never,
}

pub(super) fn run(code: &mut Code, effects: &Effects<'_>, exhaustive: Exhaustive) {
    let is_checked = |&block: &BlockId| {
        exhaustive == Exhaustive::Never
            || effects.blocks[block].as_match().is_some_and(|one| one.if_let.is_some())
    };
    let mut checked: BTreeSet<BlockId> = effects.blocks.ids().filter(is_checked).collect();
    for body in code.bodies_mut() {
        prune(body, &mut BTreeSet::new());
        trim_matches(body, &mut checked);
    }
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

fn trim_matches(list: &mut [Statement], checked: &mut BTreeSet<BlockId>) {
    for statement in list {
        if let Statement::Match(statement) = statement {
            statement.is_exhaustive = checked.insert(statement.block);
            if !statement.is_exhaustive {
                trim_cases(statement);
            }
        }
        statement.lists_mut().into_iter().for_each(|inner| trim_matches(inner, checked));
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
