//! What an `if` of the tree tests, and what the schedule notes for later.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::Span;

use super::{Arm, Binding, Count, Expression, Reader, Repetition, Routine, SceneTest};
use crate::ids::{BlockId, FlagId, SequenceId};
use crate::model::ConditionKind;

#[derive(Clone, Debug)]
pub enum Test {
    Condition(BlockId, Rc<Expression>),
    /// The entry runs. In a step it does if the factor is above zero, and in any other phase always. The
    /// factor goes into the block's [`Local::Scale`] if that is declared, and otherwise into a local of
    /// the first branch.
    Scale {
        block: BlockId,
        factor: Rc<Expression>,
        span: Span,
        is_declared: bool,
        is_in_step: bool,
    },
    /// An `enter` or `exit` fires.
    Edge {
        block: BlockId,
        kind: ConditionKind,
        flag: FlagId,
        /// `None` if a block around the edge is off, which counts as `false`.
        condition: Option<Rc<Expression>>,
        /// If false, the flag is read but not updated.
        remembers: bool,
    },
    IsSet(Local),
    IsEntered(Rc<SceneTest>),
    /// The count of a `repeat` is not zero.
    Repeats(Rc<Count>),
    /// Events wait for one of the readers.
    HasEvents(Vec<Rc<Reader>>),

    Flag(FlagId),
    /// The flag was set. It is cleared.
    TakeFlag(FlagId),
    /// The clock ran, by the flag, and is now paused. The flag is updated.
    Pauses(FlagId),

    /// Begins a routine or goes on with it, and holds unless it is done.
    Begin(Rc<Routine>),
    /// Notes that a system of a routine begins, and holds unless it had begun before.
    BeginSystem {
        sequence: SequenceId,
        number: usize,
        /// The numbers of the systems in the outermost loop around it.
        in_loop: Option<Range<usize>>,
    },
    IsExiting(SequenceId),
    /// A failure has interrupted a change of one of the schedule's matches, of which there are so many.
    IsChangingScene(usize),
}

#[derive(Clone, Debug)]
pub enum Note {
    /// The condition of an `enter` does not hold, or its scene has ended.
    Forget(FlagId),
    /// The sequence's routine has come to its end.
    Finish(SequenceId),
    /// None of the scenes with these flags is entered.
    LeaveScenes(Range<usize>),
    /// A system may be about to replace the clock.
    Clock,
    /// The clock learns that `Startup` is over.
    EndStartup,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Local {
    /// A `bool`: the arm was chosen in this run of the phase.
    Chosen(Arm),
    /// A `bool`: the patterns that were just tested again all match.
    StillMatches,
    /// The factor of a `#[scale]`.
    Scale(BlockId),
    /// The names of an arm that matches an expression, which is evaluated only once.
    Names(Arm, Vec<Rc<Binding>>),
    /// Counts the turns of a routine's loop, which begins with the system of this number.
    Turn(usize),
    /// The times of the steps, or the count of a `repeat`, for a fused loop that goes through them.
    Turns(Repetition),
}
