//! What becomes of events while their readers wait for a step or a period.
//!
//! Such a reader keeps all that is sent while the clock runs, and passes over all that is sent in an
//! update which is paused. To tell the two apart, a queue notes how many events it holds as the clock
//! stops, and at the end of each update in which it ran. In the same way it notes how many it holds
//! after the steps, as a reader that is off in an update without a step must keep those.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Context, queues};
use crate::ir::{QueueAction, Reader, Statement, Test, calls_in};

/// An operation for each reader, outside all blocks.
pub(super) fn for_readers<'a>(
    action: QueueAction,
    readers: impl Iterator<Item = &'a Rc<Reader>>,
) -> Vec<Statement> {
    readers.filter_map(|reader| queues::operation(action, reader, |_| true)).collect()
}

/// An operation for each of the readers' queues.
fn for_queues<'a>(
    action: QueueAction,
    readers: impl Iterator<Item = &'a Rc<Reader>>,
) -> Vec<Statement> {
    let mut seen = BTreeSet::new();
    for_readers(action, readers.filter(|reader| seen.insert(&reader.place)))
}

/// Follows the steps of an update that has any.
pub(super) fn after_steps(context: Context<'_>) -> Vec<Statement> {
    for_queues(QueueAction::NoteStep, context.queues.waiting().filter(|one| one.keeps_steps))
}

/// Follows the `enter { }` blocks. What a change of scene sends counts as a step's, since whether an
/// update begins with a step depends on the frame rate.
pub(super) fn after_entering(context: Context<'_>) -> Vec<Statement> {
    let readers =
        context.queues.waiting().filter(|one| one.keeps_steps && one.senders.scene_change);
    for_queues(QueueAction::NoteStep, readers)
}

/// Begins an update. If the last one failed, it has noted nothing.
pub(super) fn first(context: Context<'_>) -> Vec<Statement> {
    let after_failure = |flag| Statement::when(Test::Flag(flag), after_steps(context));
    context.memory.running.map(after_failure).into_iter().chain(check(context)).collect()
}

/// A phase or a check for a scene change, and then a check for a pause if it could begin one.
pub(super) fn with_check(context: Context<'_>, statement: Statement) -> Vec<Statement> {
    let calls = match statement {
        Statement::CheckScenes(_) => context.calls_at_changes.to_vec(),
        _ => calls_in([&statement]),
    };
    let check = context.effects.writes_clock(calls).then(|| check(context)).flatten();
    [statement].into_iter().chain(check).collect()
}

fn check(context: Context<'_>) -> Option<Statement> {
    let notes = for_queues(QueueAction::NoteRunning, context.queues.waiting());
    Some(Statement::when(Test::Pauses(context.memory.running?), notes))
}

/// Ends an update.
pub(super) fn last(context: Context<'_>) -> Option<Statement> {
    let notes = for_queues(QueueAction::NoteRunning, context.queues.waiting());
    let skips = for_readers(QueueAction::SkipPause, context.queues.waiting());
    Some(Statement::either(Test::TakeFlag(context.memory.running?), notes, skips))
}
