//! The queue that grows as needed.

use alloc::vec::Vec;
use core::ops::Range;

use super::cursor::{Cursor, Gap};
use super::cursors::Cursors;
use super::writer::Buffer;
use super::{EventReader, EventWriter, Queue};

/// A queue in which each reader gets each event once, in order, at any frame and step rate.
///
/// Make it a field of the state. Systems take an [`EventWriter`] or [`EventReader`] of the same
/// name, or become callbacks with `#[each(field)]`. An event is freed once every reader has passed
/// it, and the buffer is reused.
///
/// Two queues are equal when they hold the same events and their readers have come equally far.
///
/// One schedule reads a queue. A second one panics, naming both, unless the queue was
/// [cleared](Self::clear) in between.
///
/// Needs the `alloc` feature, which is on by default.
///
/// ```
/// use phases::{Events, schedule, system};
///
/// struct Game {
///     hits: Events<u32>,
///     health: u32,
/// }
///
/// #[system]
/// fn hurt(#[each(hits)] damage: u32, health: &mut u32) {
///     *health -= damage;
/// }
///
/// schedule! { struct GameLoop { state: Game, systems: [hurt] } }
///
/// let mut game = Game { hits: Events::new(), health: 10 };
/// game.hits.send(3);
/// GameLoop::new().tick(&mut game);
/// assert_eq!(game.health, 7);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Events<T> {
    pub(super) events: Vec<T>,
    pub(super) cursors: Cursors<Slots>,
}

type Slots = Vec<Cursor<Vec<Gap>>>;

impl<T> Events<T> {
    /// An empty queue, which has not allocated yet.
    #[must_use]
    pub const fn new() -> Self {
        Self { events: Vec::new(), cursors: Cursors::NEW }
    }

    /// An empty queue with room for `capacity` events.
    #[must_use]
    pub fn with_capacity(capacity: usize) -> Self {
        Self { events: Vec::with_capacity(capacity), ..Self::new() }
    }

    /// Adds an event.
    #[inline]
    pub fn send(&mut self, event: T) {
        self.events.push(event);
    }

    /// A writer, for calling a system from a test.
    #[inline]
    pub fn writer(&mut self) -> EventWriter<'_, T> {
        EventWriter(Buffer::Growable(&mut self.events))
    }

    /// Looks at the events that are held, without reading them.
    #[inline]
    #[must_use]
    pub fn iter(&self) -> EventReader<'_, T> {
        EventReader::new(&self.events)
    }

    /// The number of events that are held.
    #[must_use]
    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Whether no event is held.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// How many events the buffer has room for.
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.events.capacity()
    }

    /// Takes the events out, oldest first.
    ///
    /// If the queue is one of a schedule's `outputs` and systems read it too, an event that one of
    /// them still waits for stays until a later call.
    ///
    /// ```
    /// let mut sounds = phases::Events::new();
    /// sounds.extend(["jump", "land"]);
    /// assert!(sounds.drain().eq(["jump", "land"]));
    /// assert!(sounds.is_empty());
    /// ```
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = T> {
        self.close_gaps();
        let count = self.cursors.take_drained(self.events.len());
        self.events.drain(..count)
    }

    /// Drops all events, read or not. Any schedule may read the queue next.
    ///
    /// To empty an output and leave its readers their events, [`drain`](Self::drain) it.
    pub fn clear(&mut self) {
        self.cursors.reset();
        self.events.clear();
    }
}

impl<T> Default for Events<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Extend<T> for Events<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, events: I) {
        self.events.extend(events);
    }
}

impl<'q, T> IntoIterator for &'q Events<T> {
    type Item = &'q T;
    type IntoIter = EventReader<'q, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T> Queue for Events<T> {
    type Event = T;
    type Slots = Slots;

    #[inline]
    fn writer(&mut self) -> EventWriter<'_, T> {
        self.writer()
    }

    #[inline]
    fn held(&self) -> EventReader<'_, T> {
        self.iter()
    }

    #[inline]
    fn slots(&self) -> &Slots {
        &self.cursors.slots
    }

    #[inline]
    fn parts(&mut self) -> (EventReader<'_, T>, &mut Cursors<Slots>) {
        (EventReader::new(&self.events), &mut self.cursors)
    }

    #[inline]
    fn remove_oldest(&mut self, count: usize) {
        if count == self.events.len() {
            self.events.clear();
        } else if count > 0 {
            self.events.drain(..count);
        }
    }

    fn rotate_right(&mut self, events: Range<usize>, count: usize) {
        self.events[events].rotate_right(count);
    }
}
