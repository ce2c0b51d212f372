//! How far the readers of a queue have come, and which events can therefore go.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Range;

use super::cursor::{Cursor, Gap, Slots};
use super::list::Blank;
use super::owner::{Owner, Readers, pair};
use crate::name::ReaderId;

#[derive(Clone)]
pub struct Cursors<S> {
    pub(super) slots: S,
    owner: Owner,
    /// The queue is an output: events that all readers have passed wait for the host.
    pub(super) output: bool,
    /// False if no cursor has a gap.
    pub(super) may_have_gaps: bool,
    /// How many of the events were there when the clock last ran. A pause takes none of those from a
    /// reader.
    pub(super) before_pause: usize,
    /// How many were there after the last step. An update without a step takes none of those from a
    /// step's reader.
    pub(super) after_step: usize,
}

impl<S: Slots> Cursors<S> {
    pub(super) const NEW: Self = Self {
        slots: S::EMPTY,
        owner: Owner::NONE,
        output: false,
        may_have_gaps: false,
        before_pause: 0,
        after_step: 0,
    };

    /// The slots of `readers`, in the schedule whose type is called `name`.
    #[inline]
    pub(super) fn claim(&mut self, name: &str, readers: &Readers) -> &mut [Cursor<S::Gaps>] {
        if !self.owner.is(name, readers) {
            self.change_owner(name, readers);
        }
        &mut self.slots
    }

    #[cold]
    fn change_owner(&mut self, name: &str, readers: &Readers) {
        self.owner.require(name, readers);
        let is_moved = self.owner.exists() && self.owner.key.build == readers.key.build;
        // The queue was moved here from a place with other readers, which have no say here.
        if is_moved && self.slots.len() != readers.names.len() {
            self.slots.truncate(0);
        }
        self.output = readers.is_output;
        self.owner = Owner::new(name, readers);

        let ids = readers.names.iter().map(|&name| ReaderId::new(name));
        if self.slots.iter().map(|cursor| cursor.id).eq(ids.clone()) {
            return;
        }
        let old = self.slots.clone();
        self.slots.truncate(0);
        if !is_moved && old.iter().any(|cursor| cursor.id.is_known()) {
            return pair(old, readers.names, &mut self.slots);
        }
        // A moved queue has its readers by position, and so has a save of version 1.
        for (slot, id) in ids.enumerate() {
            self.slots.try_push(Cursor { id, ..old.get(slot).cloned().unwrap_or(Cursor::BLANK) });
        }
    }

    /// How many of the oldest events all readers have passed.
    #[inline]
    fn passed(&self) -> usize {
        self.slots.iter().map(|cursor| cursor.position).min().unwrap_or(0)
    }

    #[inline]
    fn renumber(&mut self, moved: impl Fn(usize) -> usize + Copy) {
        self.slots.iter_mut().for_each(|cursor| cursor.position = moved(cursor.position));
        if self.may_have_gaps {
            self.slots.iter_mut().for_each(|cursor| cursor.move_gaps(moved));
        }
        (self.before_pause, self.after_step) = (moved(self.before_pause), moved(self.after_step));
    }

    /// Moves the cursors back over the events that all readers have passed, which the caller must then
    /// remove. Returns how many.
    #[inline]
    pub(super) fn take_passed(&mut self) -> usize {
        let passed = self.passed();
        self.renumber(move |boundary| boundary.saturating_sub(passed));
        passed
    }

    /// Finds events in a gap that all readers have passed, and renumbers as if they stood before all
    /// that any reader waits for. The caller must then rotate the returned range to the right by the
    /// returned count.
    #[cold]
    pub(super) fn close_a_gap(&mut self) -> Option<(Range<usize>, usize)> {
        self.renumber(|boundary| boundary);
        let mut gaps = self.slots.iter().flat_map(|cursor| cursor.gaps.iter()).peekable();
        self.may_have_gaps = gaps.peek().is_some();
        let passed_from = |&Gap { start, .. }: &Gap| {
            let end = self.slots.iter().map(|cursor| cursor.first_unread_from(start)).min()?;
            (end > start).then_some(start..end)
        };
        let gap = gaps.filter_map(passed_from).min_by_key(|gap| gap.start)?;
        let front = self.passed();
        self.renumber(|boundary| match boundary {
            _ if boundary < front || boundary >= gap.end => boundary,
            _ => (boundary + gap.len()).min(gap.end),
        });
        Some((front..gap.end, gap.len()))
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
    pub(super) const fn is_owned(&self) -> bool {
        self.owner.exists()
    }

    pub(super) fn reset(&mut self) {
        self.slots.truncate(0);
        self.owner = Owner::NONE;
        (self.output, self.before_pause, self.after_step) = (false, 0, 0);
    }

    /// The cursors up to the last that has moved. A reader that has not claimed its slot yet then
    /// compares equal to one that is at the start.
    fn significant(&self) -> impl ExactSizeIterator<Item = (usize, &[Gap])> {
        let all = || self.slots.iter().map(|cursor| (cursor.position, cursor.gaps_ahead()));
        let last_moved = all().rposition(|(position, gaps)| position > 0 || !gaps.is_empty());
        all().take(last_moved.map_or(0, |last| last + 1))
    }
}

/// The position of each reader.
impl<S: Slots> fmt::Debug for Cursors<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.significant().map(|(position, _)| position)).finish()
    }
}

impl<S: Slots> PartialEq for Cursors<S> {
    fn eq(&self, other: &Self) -> bool {
        self.significant().eq(other.significant())
    }
}

impl<S: Slots> Eq for Cursors<S> {}

impl<S: Slots> Hash for Cursors<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.significant().len().hash(state);
        self.significant().for_each(|cursor| cursor.hash(state));
    }
}
