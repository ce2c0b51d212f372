//! Which schedule reads a queue, and which cursor each of its readers has.
//!
//! A queue keeps only numbers and copies of text, and no pointer into the program. So it outlives a
//! reload of the library that has the schedule.

use core::marker::PhantomData;
use core::ptr;

use super::cursor::{Cursor, Slots};
use super::list::Blank;
use crate::name::{Likeness, ReaderId, hash};

/// The readers of one queue of one schedule.
#[derive(Debug)]
#[doc(hidden)]
pub struct Readers {
    /// The path of the schedule's module, in a static that is this schedule's alone.
    module: &'static &'static str,
    pub(super) key: Key,
    /// The queue is one of the schedule's `outputs`.
    pub(super) is_output: bool,
    /// A packed [`ReaderName`](crate::name::ReaderName) for each slot.
    pub(super) names: &'static [u128],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key {
    /// A hash of the readers of all the schedule's queues. It tells two builds of a game apart.
    pub(super) build: u32,
    /// The queue's number in the schedule.
    queue: u32,
}

impl Readers {
    #[must_use]
    pub const fn new(
        module: &'static &'static str,
        build: u32,
        queue: u32,
        is_output: bool,
        names: &'static [u128],
    ) -> Self {
        Self { module, key: Key { build, queue }, is_output, names }
    }

    #[inline]
    fn static_address(&self) -> usize {
        ptr::from_ref(self.module).addr()
    }

    /// Whether the schedule called `name` is declared in a block, such as a function's body. Its path
    /// then has more segments than its module gives it.
    fn is_in_a_block(&self, name: &str) -> bool {
        let colons = |path: &str| {
            path.bytes().take_while(|&byte| byte != b'<').filter(|&byte| byte == b':').count()
        };
        colons(name) > colons(self.module) + "::".len()
    }
}

/// The same with the schedule's type and the number of readers, so that no call need name those.
#[derive(Debug)]
#[doc(hidden)]
pub struct ReadersOf<S, const COUNT: usize>(pub(super) &'static Readers, PhantomData<fn() -> S>);

impl<S, const COUNT: usize> ReadersOf<S, COUNT> {
    #[must_use]
    pub const fn new(readers: &'static Readers) -> Self {
        Self(readers, PhantomData)
    }
}

impl<S, const COUNT: usize> Clone for ReadersOf<S, COUNT> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, const COUNT: usize> Copy for ReadersOf<S, COUNT> {}

const KEPT_BYTES: usize = 24;

/// The schedule that reads a queue.
///
/// A schedule is known by the name of its type, which a reload keeps. But two types in the blocks of
/// one function can have the same name, so those are known by their static too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Owner {
    pub(super) key: Key,
    /// Where the name of the schedule's type lay, or 0 if no schedule reads the queue. Comparing that
    /// spares hashing the name at each read.
    name_address: usize,
    static_address: usize,
    name_hash: u64,
    /// The end of the name, for a message. It is filled with zeros.
    name_end: [u8; KEPT_BYTES],
}

impl Owner {
    pub(super) const NONE: Self = Self {
        key: Key { build: 0, queue: 0 },
        name_address: 0,
        static_address: 0,
        name_hash: 0,
        name_end: [0; KEPT_BYTES],
    };

    pub(super) fn new(name: &str, readers: &Readers) -> Self {
        // Searching the `str` would link its Unicode tables, which a microcontroller has no room for.
        let (bytes, earliest) = (name.as_bytes(), name.len().saturating_sub(KEPT_BYTES));
        let begins_a_segment = |&start: &usize| start == 0 || bytes[..start].ends_with(b"::");
        let kept = &bytes[(earliest..bytes.len()).find(begins_a_segment).unwrap_or(earliest)..];
        let mut name_end = [0; KEPT_BYTES];
        name_end[..kept.len()].copy_from_slice(kept);
        Self {
            key: readers.key,
            name_address: name.as_ptr().addr(),
            static_address: readers.static_address(),
            name_hash: hash(name),
            name_end,
        }
    }

    #[inline]
    pub(super) const fn exists(&self) -> bool {
        self.name_address != 0
    }

    /// A quick test, which may miss that the two are the same.
    #[inline]
    pub(super) fn is(&self, name: &str, readers: &Readers) -> bool {
        self.name_address == name.as_ptr().addr()
            && self.static_address == readers.static_address()
            && self.key == readers.key
    }

    /// # Panics
    /// If another schedule than the one called `name` is the owner.
    pub(super) fn require(&self, name: &str, readers: &Readers) {
        let is_a_namesake =
            readers.is_in_a_block(name) && self.static_address != readers.static_address();
        let kept = self.name_end.utf8_chunks().map(|chunk| chunk.valid()).last();
        assert!(
            !self.exists() || (self.name_hash == hash(name) && !is_a_namesake),
            "`{name}` reads an event queue that `{}` reads too; \
             give each its own queue, or `clear()` it when changing schedules",
            kept.unwrap_or_default().trim_end_matches('\0'),
        );
    }
}

/// Gives the cursors of `old` to the readers called `names`, which fill the empty list `new`.
///
/// The most alike are paired first, one to one, down to those that have nothing in common. Among
/// equally alike ones a reader takes the furthest cursor, so that it gets no event twice. A reader
/// that is left over starts at the first event.
pub(super) fn pair<S: Slots>(mut old: S, names: &[u128], new: &mut S) {
    // An old cursor has an id until it has found a partner, and a new one from then on.
    for _ in names {
        new.try_push(Cursor::BLANK);
    }
    let ids = names.iter().map(|&name| ReaderId::new(name));
    loop {
        let waiting = new.iter().zip(ids.clone()).filter(|(cursor, _)| !cursor.id.is_known());
        let likenesses = waiting.flat_map(|(_, id)| offers(&old, id));
        let Some(best) = likenesses.map(|(likeness, _)| likeness).max() else { break };
        let before = new.clone();
        for (cursor, id) in new.iter_mut().zip(ids.clone()) {
            let closest = offers(&old, id).filter(|&(likeness, _)| likeness == best);
            let furthest = closest.map(|(_, partner)| partner).max_by_key(|one| one.position);
            if let Some(partner) = furthest.filter(|_| !cursor.id.is_known()) {
                *cursor = Cursor { id, ..partner.clone() };
            }
        }
        for cursor in old.iter_mut() {
            let mut just_paired = before.iter().zip(new.iter()).filter(|(a, b)| a.id != b.id);
            if just_paired.any(|(_, partner)| cursor.id.likeness(partner.id) == best) {
                cursor.id = ReaderId::UNKNOWN;
            }
        }
    }
    new.iter_mut().zip(ids).for_each(|(cursor, id)| cursor.id = id);
}

fn offers<G>(old: &[Cursor<G>], reader: ReaderId) -> impl Iterator<Item = (Likeness, &Cursor<G>)> {
    let unpaired = old.iter().filter(|cursor| cursor.id.is_known());
    unpaired.map(move |cursor| (cursor.id.likeness(reader), cursor))
}

#[cfg(test)]
mod tests {
    use super::{Owner, Readers};

    /// Gives a queue of one schedule to another, which has the same name and its own static.
    fn hand_over(name: &str) -> bool {
        static MODULES: [&str; 2] = ["game::rules"; 2];
        let [old, new] = MODULES.each_ref().map(|module| Readers::new(module, 0, 0, false, &[]));
        let owner = Owner::new(name, &old);
        owner.require(name, &new);
        owner.is(name, &new)
    }

    #[test]
    fn a_reloaded_schedule_takes_over_its_queue() {
        assert!(!hand_over("game::rules::Loop"));
        assert!(!hand_over("game::rules::Loop<game::screen::Window>"));
    }

    #[test]
    #[should_panic(expected = "reads too")]
    fn a_namesake_in_a_function_does_not() {
        hand_over("game::rules::play::Loop");
    }
}
