//! What each call and each block's header touches, and when two accesses commute.

use std::collections::BTreeSet;
use std::rc::Rc;

use proc_macro2::Span;

use super::{borrows_overlap, overlap};
use crate::ids::{BlockId, CallId};
use crate::ir::{Arm, Blocks, Call, Expression, Form, Part, Place, Root};
use crate::model::{Hazard, Param, Passing, Role, Variable};

#[derive(Clone, Debug)]
pub struct Access {
    pub place: Rc<Place>,
    pub kind: AccessKind,
    pub cause: Cause,
    /// The user has lifted the check for cells and locks.
    pub is_trusted: bool,
    /// The parameter's type names a lock or an atomic.
    pub names_lock: bool,
    /// If false, the place begins with a name that is bound inside the statement being looked at.
    pub is_in_scope: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AccessKind {
    /// Takes a `&` for the names of a pattern, and reads nothing by itself.
    Borrow,
    /// Takes a `&mut` for the names of a pattern, and changes nothing by itself.
    Lend,
    /// Compares the place with a pattern, which runs no code of the user's.
    Test,
    /// Reads the place before a system starts: a parameter by value, an index or a condition.
    Copy,
    /// Holds a `&`.
    Read,
    /// Holds a `WorldView`, through which nothing can be changed.
    View,
    /// Holds a `&mut`.
    Write,
    /// Holds the sending end of a queue.
    Send,
    /// Moves a reader's cursor in a queue, frees events, and may hold some.
    Receive,
    /// As `Receive`, but is given a clone of each event, and so holds nothing of the queue.
    ReceiveClones,
    /// Looks at the events that a loop around the call has received for it.
    Offered,
}

/// The code that makes an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The parameter at this position, or the reader that it is.
    Param(CallId, usize),
    /// An index in the place of a parameter.
    Index(CallId),
    Header(BlockId),
    Guard(Arm),
    /// A change of scene, with a system that may ask for it.
    SceneChange(Option<CallId>),
    /// The schedule's own bookkeeping.
    Schedule,
}

impl Cause {
    /// The block whose arm the access helps to choose.
    pub fn block(self) -> Option<BlockId> {
        match self {
            Self::Header(block) | Self::Guard(Arm { block, .. }) => Some(block),
            _ => None,
        }
    }

    pub fn call(self) -> Option<CallId> {
        match self {
            Self::Param(call, _) | Self::Index(call) => Some(call),
            _ => None,
        }
    }
}

impl Access {
    pub fn new(place: &Rc<Place>, kind: AccessKind, cause: Cause) -> Self {
        Self {
            place: place.clone(),
            kind,
            cause,
            is_trusted: false,
            names_lock: false,
            is_in_scope: true,
        }
    }

    pub fn of_variable(variable: Variable, kind: AccessKind, cause: Cause) -> Self {
        let access =
            Self::new(&Place::whole(Root::Variable(variable), Span::call_site()), kind, cause);
        Self { is_trusted: true, ..access }
    }

    /// Whether other systems can tell that the access happened.
    pub fn writes(&self) -> bool {
        matches!(self.kind, AccessKind::Write | AccessKind::Send)
    }

    pub fn receives(&self) -> bool {
        matches!(self.kind, AccessKind::Receive | AccessKind::ReceiveClones)
    }

    /// Whether the access needs a `&mut` of the place.
    pub fn is_exclusive(&self) -> bool {
        self.writes() || self.receives() || self.kind == AccessKind::Lend
    }

    /// Whether the access may give `place` another value. Using a queue leaves it the same queue.
    pub fn replaces(&self, place: &Place) -> bool {
        self.kind == AccessKind::Write && overlap(&self.place.location, &place.location)
    }

    /// Whether the place stays borrowed while the system runs.
    pub fn is_held(&self) -> bool {
        !matches!(self.kind, AccessKind::Copy | AccessKind::Test | AccessKind::ReceiveClones)
    }

    /// Whether the access depends on all that the place holds, and not only on its shape.
    pub fn sees_contents(&self) -> bool {
        !matches!(self.kind, AccessKind::Borrow | AccessKind::Lend | AccessKind::Test)
    }

    /// Whether the access counts as a read, but could write if the place holds a cell or a lock.
    pub fn needs_interior_mutability_probe(&self) -> bool {
        let is_plain_read = matches!(self.kind, AccessKind::Copy | AccessKind::Read);
        is_plain_read && !self.is_trusted && !self.place.starts_at(Variable::Clock)
    }

    /// Whether the borrow checker would refuse the two at once.
    pub fn borrow_conflicts_with(&self, other: &Self) -> bool {
        (self.is_exclusive() || other.is_exclusive()) && borrows_overlap(&self.place, &other.place)
    }

    /// Whether the order of the two can change a result.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        !self.commutes_with(other) && overlap(&self.place.location, &other.place.location)
    }

    /// Whether the two give the same results in either order, even on the same place.
    pub(super) fn commutes_with(&self, other: &Self) -> bool {
        use AccessKind::{Borrow, Copy, Lend, Read, View};
        // Each reader has a cursor of its own, but whatever else looks at a queue sees it shrink.
        let sees_freeing = |reader: &Self, other: &Self| {
            reader.receives() && matches!(other.kind, Copy | Read | View)
        };
        let only_borrows = |access: &Self| matches!(access.kind, Borrow | Lend);
        // Each flag of the schedule belongs to one block.
        only_borrows(self)
            || only_borrows(other)
            || self.place.starts_at(Variable::Memory)
            || !(self.writes()
                || other.writes()
                || sees_freeing(self, other)
                || sees_freeing(other, self))
    }

    /// Such as "writes `score`".
    pub fn action(&self) -> String {
        format!("{} `{}`", if self.writes() { "writes" } else { "reads" }, self.place)
    }
}

pub(super) fn of_call(id: CallId, call: &Call<'_>) -> Vec<Access> {
    let mut accesses = Vec::new();
    for (position, argument) in call.arguments.iter().enumerate() {
        let param = argument.param;
        let Some(place) = &argument.place else { continue };
        let own = Access::new(place, kind_of(param), Cause::Param(id, position));
        let own = Access { names_lock: param.hazard == Some(Hazard::Lock), ..own };
        let all = std::iter::once(own).chain(of_indices(place, Cause::Index(id)));
        accesses.extend(all.map(|access| Access { is_trusted: param.is_trusted, ..access }));
    }
    accesses
}

fn kind_of(param: &Param) -> AccessKind {
    match (param.role, param.passing) {
        (Role::View, _) => AccessKind::View,
        (Role::Writer, _) => AccessKind::Send,
        (Role::Each, Passing::Value) => AccessKind::ReceiveClones,
        (Role::Each | Role::Reader, _) => AccessKind::Receive,
        (_, Passing::Mut) => AccessKind::Write,
        (_, Passing::Shared) => AccessKind::Read,
        (_, Passing::Value) => AccessKind::Copy,
    }
}

pub(super) fn of_block(id: BlockId, blocks: &Blocks) -> Vec<Access> {
    let block = &blocks[id];
    let cause = Cause::Header(id);
    let mut accesses: Vec<Access> = Vec::new();
    if let Form::Condition(condition) = &block.form {
        accesses.extend(of_expression(&condition.expression, cause));
    }
    if let Some(expression) = block.subject().and_then(|subject| subject.as_value()) {
        accesses.extend(of_expression(expression, cause));
    }
    if let Some(matched) = block.matched_place() {
        let length = block.as_loop().map(|_| matched.location.with(Part::Length, None));
        let tests =
            blocks.arms(id).filter_map(|arm| blocks.pattern(arm)).flat_map(|one| &one.tests);
        let tests = tests.filter(|_| length.is_none()).chain(&length);
        for location in BTreeSet::from_iter(tests) {
            accesses.push(Access::new(
                &matched.narrowed(location.clone()),
                AccessKind::Test,
                cause,
            ));
        }
        accesses.extend(of_indices(matched, cause));
    }
    for (arm, written) in
        blocks.arms(id).zip(block.as_match().into_iter().flat_map(|one| &one.arms))
    {
        accesses
            .extend(written.guard.iter().flat_map(|guard| of_expression(guard, Cause::Guard(arm))));
    }
    accesses.iter_mut().for_each(|access| access.is_trusted = block.is_trusted);
    accesses
}

pub(super) fn of_indices(place: &Place, cause: Cause) -> impl Iterator<Item = Access> {
    place.indices.iter().flat_map(move |index| of_expression(index, cause))
}

pub(super) fn of_expression(expression: &Expression, cause: Cause) -> impl Iterator<Item = Access> {
    expression.reads.iter().map(move |read| {
        let kind = match (read.is_view, read.is_consumed) {
            (true, _) => AccessKind::View,
            (_, true) => AccessKind::Write,
            _ => AccessKind::Copy,
        };
        Access::new(&read.place, kind, cause)
    })
}
