//! The questions that only rustc can answer. Each becomes code that compiles if the answer is good.

use std::rc::Rc;

use super::{Part, Place};

#[derive(Clone, Debug)]
pub struct Probe {
    pub place: Rc<Place>,
    pub kind: ProbeKind,
}

impl Probe {
    /// A probe of what two overlapping places have in common. An error on it points at `ours`.
    pub fn of_common_part(ours: &Rc<Place>, theirs: &Place, kind: ProbeKind) -> Self {
        let theirs_is_inside = theirs.root == ours.root
            && theirs.segments.len() > ours.segments.len()
            && ours.indices.is_empty();
        Self {
            place: if theirs_is_inside { theirs.shown_at(ours.span) } else { ours.clone() },
            kind,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProbeKind {
    /// Rendering reads the place, so it may hold no cell and no lock.
    Rendered,
    /// Rendering loops over the place. Unless its iterator only lends out elements, it is `Rendered`.
    Iterated,
    /// Fusing changes the order of the place's readers, so it may hold no cell and no lock.
    Reordered,
    /// Threads share the place, so it may hold no lock. rustc refuses a cell there anyway.
    Shared,
    /// As `Shared`, but a parameter's type shows that the place holds a lock.
    SharedLock,
    /// The place is an item that one loop changes for another, so it must not be a copy.
    Lasting,
    /// These fields of the place, some of them changed, must be separate. They are not if one is
    /// reached through `Deref`.
    SeparateFields(Vec<(Rc<Place>, bool)>),
    /// The place is a queue that counts as another than a second one, so one of these pairs of
    /// constant indices must differ.
    DifferentIndices(Vec<[Part; 2]>),
    /// A system takes the place by `&` and nothing empties it, so it must not be a queue.
    Unemptied,
}
