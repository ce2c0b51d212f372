//! Joins the skips of readers that stand side by side, so that an arm has a line for each queue, and not
//! for each reader of the other arms.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::effects::Effects;
use crate::ids::{Id, QueueId};
use crate::ir::{Code, QueueAction, QueueOperation, Statement};

pub(super) fn run(code: &mut Code, effects: &Effects<'_>) {
    code.bodies_mut().for_each(|body| join(body, effects));
}

fn join(list: &mut Vec<Statement>, effects: &Effects<'_>) {
    // Since the last statement that is no skip: where each queue's latest skip is, and the call, if it was one.
    let mut latest: BTreeMap<QueueId, usize> = BTreeMap::new();
    let mut call = None;
    for mut statement in std::mem::take(list) {
        statement.lists_mut().into_iter().for_each(|inner| join(inner, effects));
        let Some(skip) = as_skip(&statement, effects) else {
            latest.clear();
            call = matches!(statement, Statement::Call(_)).then_some(list.len());
            list.push(statement);
            continue;
        };
        let queue = skip.reader.queue;
        if let Some(Statement::Call(invocation)) = call.map(|position| &mut list[position])
            && skip.action == QueueAction::Skip
        {
            Rc::make_mut(invocation).freed_by_skips.push(queue);
        }
        match latest.get(&queue).map(|&position| &mut list[position]) {
            Some(Statement::Queue(earlier)) if is_continued_by(earlier, skip) => earlier.count += 1,
            _ => {
                latest.insert(queue, list.len());
                list.push(statement);
            }
        }
    }
}

/// A skip that needs no pattern and no lint attribute around it.
fn as_skip<'s>(statement: &'s Statement, effects: &Effects<'_>) -> Option<&'s QueueOperation> {
    let Statement::Queue(operation) = statement else { return None };
    let is_plain =
        operation.route.is_empty() && effects.calls[operation.reader.call].lints.is_empty();
    (operation.action.is_skip() && is_plain).then_some(operation)
}

fn is_continued_by(earlier: &QueueOperation, later: &QueueOperation) -> bool {
    earlier.action == later.action
        && earlier.reader.slot.index() + earlier.count == later.reader.slot.index()
}
