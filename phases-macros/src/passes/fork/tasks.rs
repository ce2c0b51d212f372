//! Which tasks of a `parallel` block must wait for which. Tasks are numbered in running order.

use crate::bit_set::BitSet;
use crate::effects::{Access, Effects, PlaceMap};
use crate::ids::CallId;
use crate::ir::{Location, PhaseOrder, Place, Probe, ProbeKind, Statement};

/// All that one statement does, at any depth.
pub(super) struct Task {
    calls: Vec<CallId>,
    accesses: Vec<Access>,
}

impl Task {
    pub fn new(statement: &Statement, effects: &Effects<'_>) -> Self {
        Self { calls: calls_and_readers(statement), accesses: effects.of_statement(statement) }
    }
}

/// The calls that a statement makes, or whose events it skips.
pub(super) fn calls_and_readers(statement: &Statement) -> Vec<CallId> {
    let mut calls = Vec::new();
    statement.walk(&mut |inner| match inner {
        Statement::Call(invocation) => calls.push(invocation.call),
        Statement::Queue(operation) => calls.push(operation.reader.call),
        _ => {}
    });
    calls
}

/// What a closure captures with a place. To the borrow checker, all indices are alike.
fn captured(place: &Place) -> Location {
    place.prefix(place.leading_members().len()).location.clone()
}

pub(super) struct Waits {
    /// For each task, the earlier ones that it must wait for, directly or not.
    earlier: Vec<BitSet>,
    /// For each task: itself, those that it waits for, and those that wait for it.
    related: Vec<BitSet>,
}

/// The tasks so far that borrow a place.
#[derive(Default)]
struct Borrowers {
    all: BitSet,
    exclusive: BitSet,
    /// How many of the places that any task writes overlap this one.
    written_parts: usize,
}

impl Waits {
    pub fn new(tasks: &[Task], order: &PhaseOrder<'_>) -> Self {
        let mut written = PlaceMap::<()>::default();
        for access in tasks.iter().flat_map(|task| &task.accesses).filter(|one| one.is_exclusive())
        {
            written.entry(&captured(&access.place));
        }
        let capture = |access: &Access| {
            let place = captured(&access.place);
            let written_parts = written.overlapping(&place).count();
            (place, written_parts, access.is_exclusive())
        };
        let mut borrowers = PlaceMap::<Borrowers>::default();
        let mut direct: Vec<BitSet> = Vec::new();
        for (number, task) in tasks.iter().enumerate() {
            let mut conflicts = constrained_before(task, &tasks[..number], order);
            let captures = Vec::from_iter(task.accesses.iter().map(capture));
            for &(ref place, written_parts, is_exclusive) in &captures {
                for (_, others) in borrowers.overlapping(place) {
                    // A closure that reads `a` and writes `a.x` takes all of `a` by `&mut`. So
                    // the reader of `a` cannot run beside one of `a.y`.
                    let may_be_widened = others.written_parts != written_parts;
                    conflicts.insert_all(if is_exclusive || may_be_widened {
                        &others.all
                    } else {
                        &others.exclusive
                    });
                }
            }
            for (place, written_parts, is_exclusive) in captures {
                let entry = borrowers.entry(&place);
                entry.written_parts = written_parts;
                entry.all.insert(number);
                if is_exclusive {
                    entry.exclusive.insert(number);
                }
            }
            direct.push(conflicts);
        }
        Self::from_direct(&direct)
    }

    fn from_direct(direct: &[BitSet]) -> Self {
        let mut earlier = vec![BitSet::default(); direct.len()];
        // Going from the last conflict down skips those that it already waits for.
        let mut nearest: Vec<(usize, usize)> = Vec::new();
        for (task, conflicts) in direct.iter().enumerate() {
            let mut all = BitSet::default();
            while let Some(other) = conflicts.last_outside(&all) {
                all.insert(other);
                all.insert_all(&earlier[other]);
                nearest.push((other, task));
            }
            earlier[task] = all;
        }
        let mut later: Vec<BitSet> =
            (0..direct.len()).map(|task| BitSet::from_iter([task])).collect();
        for &(other, task) in nearest.iter().rev() {
            let followers = later[task].clone();
            later[other].insert_all(&followers);
        }
        let mut related = later;
        related.iter_mut().zip(&earlier).for_each(|(set, more)| set.insert_all(more));
        Self { earlier, related }
    }

    pub fn earlier(&self, task: usize) -> &BitSet {
        &self.earlier[task]
    }

    pub fn related(&self, task: usize) -> &BitSet {
        &self.related[task]
    }
}

/// The tasks among `earlier` that `before` and `after` put before `task`.
fn constrained_before(task: &Task, earlier: &[Task], order: &PhaseOrder<'_>) -> BitSet {
    let mut found = BitSet::default();
    for &call in task.calls.iter().filter(|&&call| order.has_predecessor(call)) {
        for (number, other) in earlier.iter().enumerate() {
            if other.calls.iter().any(|&other_call| order.demands(other_call, call)) {
                found.insert(number);
            }
        }
    }
    found
}

/// The places that two tasks read although neither waits for the other. A lock in such a place
/// would let the result depend on which task gets there first.
pub(super) fn shared_places(tasks: &[Task], waits: &Waits) -> Vec<Probe> {
    let mut users = PlaceMap::<(BitSet, Option<&Place>)>::default();
    for (number, task) in tasks.iter().enumerate() {
        // Matching a place cannot tell what a lock in it holds.
        for access in task.accesses.iter().filter(|access| access.sees_contents()) {
            let (tasks, place) = users.entry(&access.place.location);
            tasks.insert(number);
            *place = Some(&access.place);
        }
    }
    let mut shared = Vec::new();
    for (number, task) in tasks.iter().enumerate() {
        for access in task.accesses.iter().filter(|access| access.needs_interior_mutability_probe())
        {
            for (_, (others, place)) in users.overlapping(&access.place.location) {
                let Some(place) =
                    place.filter(|_| others.last_outside(waits.related(number)).is_some())
                else {
                    continue;
                };
                let mut probe = Probe::of_common_part(&access.place, place, ProbeKind::Shared);
                if access.names_lock && probe.place == access.place {
                    probe.kind = ProbeKind::SharedLock;
                }
                shared.push(probe);
            }
        }
    }
    shared
}
