//! The queue that never allocates.

use core::hash::{Hash, Hasher};
use core::ops::Range;
use core::{fmt, slice};

use super::cursor::{Cursor, Gap};
use super::cursors::Cursors;
use super::list::FixedList;
use super::writer::Buffer;
use super::{EventReader, EventWriter, Queue};

/// An event queue with room for `N` events, which needs no allocator.
///
/// Systems use it through the same parameters as `Events`, and by the same rules. When it is full,
/// the sender gets the event back and nothing is overwritten. Up to `READERS` systems may read it;
/// one more fails `cargo build`, though not `cargo check`.
///
/// A waiting reader can hold its place across three stretches of events that it has skipped and another
/// reader still waits for. A fourth makes it skip the events between the last two as well.
///
/// ```
/// let mut keys = phases::FixedEvents::<char, 1>::new();
/// assert_eq!(keys.send('a'), None);
/// assert_eq!(keys.send('b'), Some('b')); // The queue is full.
/// assert!(keys.drain().eq(['a']));
/// ```
#[derive(Clone)]
pub struct FixedEvents<T, const N: usize, const READERS: usize = 8> {
    /// The first `len` are `Some`. The others hold nothing that needs dropping.
    pub(super) slots: [Option<T>; N],
    pub(super) len: usize,
    pub(super) refused: u32,
    pub(super) cursors: Cursors<FixedSlots<READERS>>,
}

type FixedSlots<const READERS: usize> = FixedList<Cursor<FixedList<Gap, 3>>, READERS>;

impl<T, const N: usize, const READERS: usize> FixedEvents<T, N, READERS> {
    /// An empty queue.
    #[must_use]
    pub const fn new() -> Self {
        Self { slots: [const { None }; N], len: 0, refused: 0, cursors: Cursors::NEW }
    }

    /// Adds an event and returns `None`, or returns the event if the queue is full.
    #[inline]
    #[must_use = "a full queue returns the event"]
    pub fn send(&mut self, event: T) -> Option<T> {
        self.writer().send(event)
    }

    /// A writer, for calling a system from a test.
    #[inline]
    pub fn writer(&mut self) -> EventWriter<'_, T> {
        let Self { slots, len, refused, .. } = self;
        EventWriter(Buffer::Fixed { slots, next: *len, len, refused })
    }

    /// Looks at the events that are held, without reading them.
    #[inline]
    #[must_use]
    pub fn iter(&self) -> EventReader<'_, T> {
        EventReader::of_slots(&self.slots[..self.len])
    }

    /// The number of events that are held.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether no event is held.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether the next event would be given back.
    #[must_use]
    pub const fn is_full(&self) -> bool {
        self.len == N
    }

    /// How many events it has given back because it was full, since it was made. If that is not 0 after
    /// a test of the game, `N` is too small. The count plays no part in comparing and hashing.
    ///
    /// ```
    /// # use phases::FixedEvents;
    /// let mut keys = FixedEvents::<char, 2>::new();
    /// "abc".chars().for_each(|key| _ = keys.send(key));
    /// assert_eq!(keys.refused(), 1);
    /// ```
    #[must_use]
    pub const fn refused(&self) -> u32 {
        self.refused
    }

    /// Takes the events out, oldest first.
    ///
    /// If the queue is one of a schedule's `outputs` and systems read it too, an event that one of
    /// them still waits for stays until a later call.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = T> {
        self.close_gaps();
        let count = self.cursors.take_drained(self.len);
        self.take_oldest(count)
    }

    /// Drops all events, read or not. Any schedule may read the queue next.
    ///
    /// To empty an output and leave its readers their events, [`drain`](Self::drain) it.
    pub fn clear(&mut self) {
        self.cursors.reset();
        self.remove_oldest(self.len);
    }

    #[inline]
    fn take_oldest(&mut self, count: usize) -> Drain<'_, T> {
        let held = &mut self.slots[..self.len];
        if count < held.len() {
            held.rotate_left(count);
        }
        self.len -= count;
        Drain(held[self.len..].iter_mut())
    }
}

/// Empties slots that are past the queue's end.
struct Drain<'q, T>(slice::IterMut<'q, Option<T>>);

impl<T> Iterator for Drain<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()?.take()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> ExactSizeIterator for Drain<'_, T> {}

impl<T> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        if core::mem::needs_drop::<T>() {
            self.0.by_ref().for_each(|slot| *slot = None);
        }
    }
}

impl<T, const N: usize, const READERS: usize> Default for FixedEvents<T, N, READERS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: PartialEq, const N: usize, const READERS: usize> PartialEq for FixedEvents<T, N, READERS> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other) && self.cursors == other.cursors
    }
}

impl<T: Eq, const N: usize, const READERS: usize> Eq for FixedEvents<T, N, READERS> {}

impl<T: Hash, const N: usize, const READERS: usize> Hash for FixedEvents<T, N, READERS> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.slots[..self.len], &self.cursors).hash(state);
    }
}

impl<T: fmt::Debug, const N: usize, const READERS: usize> fmt::Debug
    for FixedEvents<T, N, READERS>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FixedEvents")
            .field("events", &self.iter())
            .field("cursors", &self.cursors)
            .field("refused", &self.refused)
            .finish()
    }
}

impl<'q, T, const N: usize, const READERS: usize> IntoIterator for &'q FixedEvents<T, N, READERS> {
    type Item = &'q T;
    type IntoIter = EventReader<'q, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T, const N: usize, const READERS: usize> Queue for FixedEvents<T, N, READERS> {
    type Event = T;
    type Slots = FixedSlots<READERS>;

    #[inline]
    fn writer(&mut self) -> EventWriter<'_, T> {
        self.writer()
    }

    #[inline]
    fn held(&self) -> EventReader<'_, T> {
        self.iter()
    }

    #[inline]
    fn slots(&self) -> &Self::Slots {
        &self.cursors.slots
    }

    #[inline]
    fn parts(&mut self) -> (EventReader<'_, T>, &mut Cursors<Self::Slots>) {
        (EventReader::of_slots(&self.slots[..self.len]), &mut self.cursors)
    }

    #[inline]
    fn remove_oldest(&mut self, count: usize) {
        drop(self.take_oldest(count));
    }

    fn rotate_right(&mut self, events: Range<usize>, count: usize) {
        self.slots[events].rotate_right(count);
    }
}
