//! A call: one listing of a system, with the places of its arguments.

use std::fmt;
use std::rc::Rc;

use proc_macro2::Span;

use super::{Arm, Blocks, Place, Transition};
use crate::ids::{BlockId, CallId, IdVec, NodeId, ParallelId, PhaseId};
use crate::model::{Item, Lints, Listing, Name, NamePath, Param, Role, Side, System};

pub type Calls<'a> = IdVec<CallId, Call<'a>>;

#[derive(Debug)]
pub struct Call<'a> {
    pub node: NodeId,
    pub listing: &'a Listing,
    pub item: &'a Item,
    pub system: &'a System,
    /// The schedule's own entry that the call came in by: its listing, or its outermost group.
    pub entry: NodeId,
    /// The span of the outermost listing inside the innermost block. Errors on its position point here.
    pub entry_span: Span,
    /// The call's position among all calls, in the order of the list.
    pub list_position: usize,
    pub phase: PhaseId,
    /// The `#[order]` that put the call in its phase.
    pub moved: Option<&'a Name>,
    /// The arms around the call, outermost first.
    pub arms: Vec<Arm>,
    /// The `enter { }` or `exit { }` around the call.
    pub transition: Option<Transition>,
    /// The `#[again]` on the entry, or on a block or group around it.
    pub again: Option<Span>,
    /// The outermost `parallel` block around the call.
    pub parallel: Option<ParallelId>,
    /// The lint attributes of the entry, and of the blocks and groups around it.
    pub lints: Lints,
    /// One for each of the system's parameters.
    pub arguments: Vec<Argument<'a>>,
    /// An index of an argument names `time`, or a block around the call does.
    pub names_time: bool,
    /// The systems that a constraint puts before the call, in any phase, if either is in a fused loop.
    pub predecessors: Vec<NodeId>,
    /// What holds the call in place within its phase.
    pub reasons: Vec<Reason<'a>>,
}

#[derive(Debug)]
pub struct Argument<'a> {
    pub param: &'a Param,
    /// `None` for the times, which have no place.
    pub place: Option<Rc<Place>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reason<'a> {
    Constraint(Side, &'a NamePath),
    /// The label of a system that is to run after the call.
    NeededBy(&'a str),
}

impl Call<'_> {
    pub fn label(&self) -> &str {
        &self.listing.label
    }

    pub fn takes(&self, role: Role) -> bool {
        self.system.params.iter().any(|param| param.role == role)
    }

    /// Whether the code for the call needs the local that holds one of the times.
    pub fn needs(&self, role: Role) -> bool {
        self.takes(role) || role == Role::Time && self.names_time
    }

    pub fn needs_a_time(&self) -> bool {
        [Role::Time, Role::RealTime, Role::Alpha].into_iter().any(|role| self.needs(role))
    }

    pub fn places(&self) -> impl Iterator<Item = &Rc<Place>> {
        self.arguments.iter().filter_map(|argument| argument.place.as_ref())
    }

    /// The queues that the call reads, each with the position of its parameter.
    pub fn read_queues(&self) -> impl Iterator<Item = (usize, &Rc<Place>)> {
        let readers =
            self.arguments.iter().enumerate().filter(|(_, one)| one.param.role.reads_events());
        readers.filter_map(|(position, argument)| Some((position, argument.place.as_ref()?)))
    }

    /// The outermost loop around the call whose elements all read the same `queue`. That loop takes
    /// the unread events once, as a *window*, and offers them to each element.
    pub fn window_loop(&self, queue: &Place, blocks: &Blocks) -> Option<Arm> {
        let loops = self.arms.iter().rev().copied().filter(|&arm| blocks.is_loop(arm));
        loops.take_while(|&arm| !queue.is_through(arm)).last()
    }

    /// Whether the two calls need different arms of one block, so that a run of a phase has only one.
    pub fn excludes(&self, other: &Self, blocks: &Blocks) -> bool {
        let start = blocks.first_required(&self.arms).max(blocks.first_required(&other.arms));
        let mut pairs = self.arms.iter().zip(&other.arms).skip(start);
        pairs.any(|(ours, theirs)| ours.block == theirs.block && ours.position != theirs.position)
    }

    pub fn is_in(&self, block: BlockId) -> bool {
        self.arms.iter().any(|arm| arm.block == block)
    }
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constraint(side, other) => write!(f, "{side} {other}"),
            Self::NeededBy(label) => write!(f, "needed by {label}"),
        }
    }
}
