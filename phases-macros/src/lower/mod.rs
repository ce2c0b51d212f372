//! From the resolved schedule to the tree of statements, in the plainest way. This program is what
//! the schedule means. The passes may make it faster, and never change its result.

mod blocks;
mod frame;
mod loops;
mod memory;
mod queues;
mod retests;
mod scenes;
mod torn;

use self::memory::Memory;
use self::queues::Queues;
use crate::effects::Effects;
use crate::ir::Program;

/// What all parts of the lowering need.
#[derive(Clone, Copy)]
struct Context<'a> {
    effects: &'a Effects<'a>,
    memory: &'a Memory,
    queues: &'a Queues,
}

pub fn lower(effects: &Effects<'_>) -> Program {
    let memory = Memory::new(effects);
    let queues = Queues::new(effects);
    let plain = frame::code(Context { effects, memory: &memory, queues: &queues });
    Program {
        plain,
        observed: None,
        flags: memory.flags,
        timers: memory.timers,
        readers: queues.of_queue,
    }
}
