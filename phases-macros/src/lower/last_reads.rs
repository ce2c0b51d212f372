//! Before a scene exits, each of its readers for which events wait runs once more.

use super::blocks::{Lowering, Mode};
use super::{Context, pauses, scenes};
use crate::ids::{BlockId, CallId};
use crate::ir::{Arm, QueueAction, Statement, Test};
use crate::model::Role;

pub(super) fn statements(context: Context<'_>, block: BlockId) -> Vec<Statement> {
    let Context { effects, queues, memory, .. } = context;
    let in_block = effects.resolved.listed_calls().filter(|(_, call)| call.is_in(block));
    let calls: Vec<CallId> =
        in_block.map(|(id, _)| id).filter(|&id| may_run(context, id)).collect();
    let readers = || calls.iter().flat_map(|&call| &queues.of_call[call]);

    let of_input = readers().filter(|reader| reader.is_of_input());
    let mut statements = pauses::for_readers(QueueAction::Skip, of_input);
    let of_pause = pauses::for_readers(QueueAction::SkipPause, readers().filter(|one| one.waits));
    let unless_running = |flag| Statement::either(Test::Flag(flag), Vec::new(), of_pause);
    statements.extend(memory.running.map(unless_running));

    for run in calls.chunk_by(|&one, &other| effects.calls[one].phase == effects.calls[other].phase)
    {
        let phase = effects.calls[run[0]].phase;
        let maybe_unentered = &scenes::maybe_unentered(context, phase, &calls);
        let body = Lowering { context, mode: Mode::LastRead, maybe_unentered }.list(run, &[]);
        let counts = effects.resolved.counts_around(phase).filter(|count| count.is_repeatable());
        statements.extend(counts.rfold(vec![Statement::LastRead(phase, body)], |inner, count| {
            vec![Statement::when(Test::Repeats(count.clone()), inner)]
        }));
    }
    statements
}

/// Whether anything but input can make the system run. It cannot run alone under an `enter` or an
/// `exit`, or under a header that takes something out of a place.
fn may_run(context: Context<'_>, id: CallId) -> bool {
    let (call, blocks) = (&context.effects.calls[id], context.effects.blocks);
    let is_repeatable = |arm: &Arm| {
        let block = &blocks[arm.block];
        block.edge().is_none() && !block.consumes()
    };
    let role = if call.takes(Role::Each) { Role::Each } else { Role::Reader };
    let mut readers = context.queues.of_call[id].iter().filter(|reader| !reader.is_of_input());
    readers.any(|reader| call.arguments[reader.position].param.role == role)
        && call.arms.iter().all(is_repeatable)
}
