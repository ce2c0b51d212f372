//! From the resolved schedule to the tree of statements, in the plainest way. This program is what
//! the schedule means. The passes may make it faster, and never change its result.

mod blocks;
mod frame;
mod last_reads;
mod loops;
mod memory;
mod pauses;
mod phases;
mod queues;
mod retests;
mod scenes;
mod torn;

use self::memory::Memory;
use self::queues::Queues;
use crate::effects::Effects;
use crate::ids::CallId;
use crate::ir::Program;

/// What all parts of the lowering need.
#[derive(Clone, Copy)]
struct Context<'a> {
    effects: &'a Effects<'a>,
    memory: &'a Memory,
    queues: &'a Queues,
    /// The systems that a change of scene can run. Empty while those changes are being lowered.
    calls_at_changes: &'a [CallId],
}

pub fn lower(effects: &Effects<'_>) -> Program {
    let queues = Queues::new(effects);
    let memory = Memory::new(effects, &queues);
    let plain =
        frame::code(Context { effects, memory: &memory, queues: &queues, calls_at_changes: &[] });
    Program {
        plain,
        observed: None,
        flags: memory.flags,
        timers: memory.timers,
        sequence_count: memory.sequence_count,
        readers: queues.of_queue,
    }
}
