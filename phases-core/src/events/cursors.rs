//! How far each reader of a queue has come.

use core::hash::{Hash, Hasher};
use core::ptr;

use super::Readers;
use super::positions::Positions;
#[cfg(feature = "serde")]
use crate::name::{Packed, likeness};

#[derive(Clone, Debug)]
pub struct Cursors<P> {
    /// Counted from the oldest event that the queue holds.
    pub(super) positions: P,
    owner: Option<Owner>,
    /// The queue is an output: events that all readers have passed wait for the host.
    pub(super) output: bool,
}

/// The schedule that reads a queue.
#[derive(Clone, Copy, Debug)]
pub(super) struct Owner {
    /// The name of the schedule's type, which tells apart the instances of a generic one.
    pub(super) name: &'static str,
    pub(super) readers: &'static Readers,
}

impl<P: Positions> Cursors<P> {
    pub(super) const fn new(positions: P, output: bool) -> Self {
        Self { positions, owner: None, output }
    }

    /// The positions of `owner`'s `count` readers.
    #[inline]
    pub(super) fn claim(&mut self, owner: Owner, count: usize) -> &mut [usize] {
        let is_known =
            |known: Owner| ptr::eq(known.readers, owner.readers) && ptr::eq(known.name, owner.name);
        if !self.owner.is_some_and(is_known) {
            self.change_owner(owner.name, owner.readers, count);
        }
        self.positions.all_mut()
    }

    #[cold]
    fn change_owner(&mut self, name: &'static str, readers: &'static Readers, count: usize) {
        if let Some(old) = self.owner {
            assert!(
                ptr::eq(old.readers.schedule, readers.schedule) && old.name == name,
                "`{name}` reads an event queue that `{}` reads too; \
                 give each its own queue, or `clear()` it when changing schedules",
                old.name,
            );
            // The queue was moved here from a place with other readers, which have no say here.
            if self.positions.all().len() != count {
                self.reset();
            }
        }
        // The queue may have been an output in its old place, or in an earlier version of the game.
        if self.owner.is_none_or(|old| !ptr::eq(old.readers, readers)) {
            self.output = false;
        }
        #[cfg(feature = "serde")]
        if !self.positions.loaded_names().is_empty() {
            self.match_loaded(readers.names);
        }
        self.owner = Some(Owner { name, readers });
        self.positions.resize(count);
    }

    /// Each saved position goes to the reader that is most like its old one. Any other starts at 0.
    #[cfg(feature = "serde")]
    fn match_loaded(&mut self, names: &[Packed]) {
        let loaded = self.positions.clone();
        self.positions.resize(0);
        self.positions.resize(names.len());
        for (position, &name) in self.positions.all_mut().iter_mut().zip(names) {
            let saved = loaded.loaded_names().iter().zip(loaded.all());
            let offers = saved.filter_map(|(&old, &old_position)| {
                let own = likeness(old, name)?;
                let is_closest = names.iter().all(|&other| likeness(old, other) <= Some(own));
                is_closest.then_some((own, old_position))
            });
            *position = offers.max().map_or(0, |(_, old_position)| old_position);
        }
    }

    /// Whose positions it holds, if that is known.
    #[cfg(feature = "serde")]
    pub(super) fn names(&self) -> &[Packed] {
        self.owner.map_or(self.positions.loaded_names(), |owner| owner.readers.names)
    }

    /// Moves the positions back over the events that all readers have passed, which the caller
    /// must then remove. Returns how many.
    #[inline]
    pub(super) fn take_passed(&mut self) -> usize {
        let positions = self.positions.all_mut();
        let passed = positions.iter().copied().min().unwrap_or(0);
        for position in positions {
            *position -= passed;
        }
        passed
    }

    /// As `take_passed`, for the events that `drain` gives out of `len`.
    pub(super) fn take_drained(&mut self, len: usize) -> usize {
        if self.output {
            return self.take_passed();
        }
        self.reset();
        len
    }

    #[inline]
    pub(super) fn is_owned(&self) -> bool {
        self.owner.is_some()
    }

    pub(super) fn reset(&mut self) {
        self.positions.resize(0);
        self.owner = None;
        self.output = false;
    }

    /// The positions without any zeros at the end. A reader that has not claimed its slot yet then
    /// compares equal to one that is at the start.
    pub(super) fn significant(&self) -> &[usize] {
        let positions = self.positions.all();
        let last_moved = positions.iter().rposition(|&position| position != 0);
        last_moved.map_or(&[], |last| &positions[..=last])
    }
}

impl<P: Positions> PartialEq for Cursors<P> {
    fn eq(&self, other: &Self) -> bool {
        self.significant() == other.significant()
    }
}

impl<P: Positions> Eq for Cursors<P> {}

impl<P: Positions> Hash for Cursors<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.significant().hash(state);
    }
}
