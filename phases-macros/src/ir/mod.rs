//! The data that the stages from `resolve` on hand to each other. It holds no analysis.
//!
//! [`Resolved`] says what the schedule lists, with every name looked up. [`Program`] says what the
//! schedule's methods do, as trees of [`Statement`]s.

/// Implements equality and order for a type by a key, which leaves out spans and derived data.
macro_rules! order_by {
    ($type:ty, |$value:ident| $key:expr) => {
        impl Ord for $type {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                let $value = self;
                let ours = $key;
                let $value = other;
                ours.cmp(&$key)
            }
        }

        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $type {}
    };
}

mod block;
mod call;
mod choice;
mod expression;
mod location;
mod order;
mod pattern;
mod phase;
mod place;
mod place_tokens;
mod probe;
mod program;
mod route;
mod test;
mod tree;

use std::rc::Rc;

pub use block::{Arm, Block, Blocks, Condition, Form, LoopBlock, MatchArm, MatchBlock, Transition};
pub use call::{Argument, Call, Calls, Reason};
pub use expression::{Behaviour, Expression, Ownership, Read, Subject, SubjectKind};
pub use location::{Location, Origin, Part, Step, Value};
pub use order::{OrderedPair, PhaseOrder};
pub use pattern::{Binding, Pattern};
pub use phase::{BuiltIn, Count, Phase, PhaseLoop, PhaseLoops, Phases, Setting, Turns};
pub use place::{Advice, Place, Root};
pub use probe::{Probe, ProbeKind};
pub use program::{
    Code, Flag, Invocation, Output, Program, Reader, Routine, RoutineKind, SceneChange, SceneCheck,
    SceneTest, Senders,
};
pub use route::{Hop, Loan, PatternTokens, Route};
pub use test::{Local, Note, Test};
pub use tree::{
    Case, For, Fork, If, IfLet, Lend, Match, PhaseLoopRun, PhaseRun, QueueAction, QueueOperation,
    Repetition, Search, Statement, Steps, calls_in,
};

use crate::ids::{CallId, IdVec, ParallelId, PhaseId};
pub use crate::model::Iteration;
use crate::model::{Nodes, Schedule};

/// A schedule with its groups spliced in, its names looked up and its calls sorted.
pub struct Resolved<'a> {
    pub schedule: &'a Schedule,
    pub nodes: &'a Nodes,
    /// Every phase in running order, also those without a system.
    pub phases: Phases,
    pub phase_loops: PhaseLoops,
    /// Every block of this build. An outer block has a lower id than those in it.
    pub blocks: Blocks,
    /// The keyword of each `parallel` block.
    pub parallels: IdVec<ParallelId, proc_macro2::Span>,
    /// Every listing of a system, in running order.
    pub calls: Calls<'a>,
    /// The calls of each phase, and the constraints among them.
    pub orders: IdVec<PhaseId, PhaseOrder<'a>>,
    /// The queues of `outputs:`.
    pub outputs: Vec<Rc<Place>>,
}

impl<'a> Resolved<'a> {
    /// The calls that the phases hold, in running order. A call with a mistake is not among them
    /// once it has been removed from its phase.
    pub fn listed_calls(&self) -> impl Iterator<Item = (CallId, &Call<'a>)> + Clone {
        self.orders.iter().flat_map(|order| &order.calls).map(|&id| (id, &self.calls[id]))
    }

    /// The counts that the state gives to the loops around a phase, outermost first.
    pub fn counts_around(&self, phase: PhaseId) -> impl DoubleEndedIterator<Item = &Rc<Count>> {
        self.phases[phase].loops.iter().filter_map(|&id| self.phase_loops[id].count())
    }

    pub fn phase_of(&self, call: CallId) -> &Phase {
        &self.phases[self.calls[call].phase]
    }
}
