//! What the schedule's methods do, and what the schedule remembers between calls.

use std::ops::Range;
use std::rc::Rc;

use super::{Arm, Pattern, Place, Route, Statement, Subject};
use crate::ids::{
    BlockId, CallId, FlagId, IdVec, PhaseId, PhaseLoopId, QueueId, SequenceId, SlotId, TimerId,
};

pub struct Program {
    pub plain: Code,
    /// The methods that take an observer, with `observe: true`.
    pub observed: Option<Code>,
    /// Saves of version 1 have the flags in this order.
    pub flags: IdVec<FlagId, Flag>,
    /// The `every` of each timer.
    pub timers: IdVec<TimerId, PhaseLoopId>,
    pub sequence_count: usize,
    /// The readers of each queue, by slot.
    pub readers: IdVec<QueueId, Vec<Rc<Reader>>>,
}

/// The bodies of one set of methods.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub update: Vec<Statement>,
    /// The body of each render phase, also of those without a system.
    pub render: Vec<(PhaseId, Vec<Statement>)>,
    pub shutdown: Vec<Statement>,
    /// Enters the scenes that are not entered.
    pub enter_scenes: Vec<Statement>,
    /// One for each `#[next]` match, outer ones first.
    pub scene_changes: Vec<SceneChange>,
}

impl Code {
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Statement>> {
        let render = self.render.iter_mut().map(|(_, body)| body);
        let exits =
            self.scene_changes.iter_mut().flat_map(|one| [&mut one.last_reads, &mut one.exit]);
        let others = [&mut self.shutdown, &mut self.enter_scenes];
        [&mut self.update].into_iter().chain(render).chain(others).chain(exits)
    }

    /// All that a check for a scene change can run.
    pub fn scene_statements(&self) -> impl Iterator<Item = &Statement> {
        let exits =
            self.scene_changes.iter().flat_map(|one| one.last_reads.iter().chain(&one.exit));
        exits.chain(&self.enter_scenes)
    }
}

/// A `bool` that the schedule remembers.
pub enum Flag {
    /// `Startup` has finished.
    Startup(Rc<Routine>),
    /// `Shutdown` has finished.
    Shutdown,
    /// The condition held when that phase last checked it.
    Edge { block: BlockId, phase: PhaseId },
    /// The scene is entered.
    Scene { scene: Arm, enter: Rc<Routine>, exit: Rc<Routine> },
    /// The update is not paused. Between updates this is set only after a failure.
    Running,
}

/// Systems that run once: those of `Startup`, of `Shutdown`, or of one scene's `enter { }` or `exit { }`.
#[derive(Debug)]
pub struct Routine {
    pub kind: RoutineKind,
    pub sequence: SequenceId,
    pub flag: FlagId,
    /// In running order.
    pub calls: Vec<CallId>,
}

#[derive(Debug)]
pub enum RoutineKind {
    Once,
    /// `arms` has the flags of the match, and those of the matches inside it follow up to `end`.
    Enter {
        arms: Range<usize>,
        end: usize,
    },
    Exit,
}

/// How one `#[next]` match changes its scene.
#[derive(Clone, Debug)]
pub struct SceneChange {
    pub scene: Rc<Place>,
    pub next: Rc<Place>,
    /// The flag of the scene around the match, and the patterns of all scenes around it.
    pub outer: Option<(FlagId, Route)>,
    pub is_entered: Rc<SceneTest>,
    pub sequence: SequenceId,
    /// Runs the readers for which events wait. They may still change the request.
    pub last_reads: Vec<Statement>,
    /// The match's readers skip, and then the old scene exits.
    pub exit: Vec<Statement>,
}

/// Tests that the arm which a `#[next]` match would choose is the one that was entered.
#[derive(Debug)]
pub struct SceneTest {
    pub block: BlockId,
    pub subject: Rc<Subject>,
    pub arms: Vec<(Rc<Pattern>, FlagId)>,
}

/// Changes any scene whose `next` place holds a value.
#[derive(Clone, Debug)]
pub struct SceneCheck {
    /// The check also enters a scene that is there because the state was replaced.
    pub looks_for_replacement: bool,
    pub is_in_step: bool,
    /// A system that makes the check necessary.
    pub cause: Option<CallId>,
}

/// A call, with all that surrounds it in the generated code.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub call: CallId,
    pub readers: Vec<Rc<Reader>>,
    /// The outputs that the call may replace, and that are marked again after it.
    pub replaced_outputs: Vec<Rc<Output>>,
    /// The queues that a skip frees right after the call, which then need not.
    pub freed_by_skips: Vec<QueueId>,
    /// The positions of the arguments to copy into locals, because another borrows their place.
    pub copied_first: Vec<usize>,
    /// The `#[scale]` blocks around the call.
    pub scales: Vec<BlockId>,
    pub is_in_loop: bool,
    /// A variable in scope has the system's name.
    pub is_callee_hidden: bool,
}

/// A parameter that reads events.
#[derive(Debug)]
pub struct Reader {
    pub call: CallId,
    pub position: usize,
    pub place: Rc<Place>,
    pub queue: QueueId,
    pub slot: SlotId,
    /// The caller frees the queue's events, by draining it.
    pub is_output: bool,
    /// The loop that opens a window for this reader.
    pub window_loop: Option<Arm>,
    /// The reader waits for a step or a period, and so is off in a pause.
    pub waits: bool,
    /// The reader is a step's that can be off, and steps may send to its queue.
    pub keeps_steps: bool,
    pub senders: Senders,
}

/// Which systems may send to a queue. One that takes the queue by `&mut`, or a place around it, may.
#[derive(Clone, Copy, Debug, Default)]
pub struct Senders {
    pub after_input: bool,
    /// In a step, or at a change of scene.
    pub step: bool,
    /// At a change of scene, and by an `EventWriter`.
    pub scene_change: bool,
}

impl Reader {
    /// Whether only the caller and the phases up to `Input` send to the queue.
    pub fn is_of_input(&self) -> bool {
        !self.senders.after_input
    }
}

/// A queue of `outputs:`.
#[derive(Debug)]
pub struct Output {
    pub place: Rc<Place>,
    /// `None` if no system reads the queue.
    pub queue: Option<QueueId>,
    /// The way to the queue, if it is named through a pattern.
    pub route: Route,
}
