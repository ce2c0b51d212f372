//! What callbacks and loops hold while they read a queue.

use super::EventReader;

/// The events of a callback that takes them by reference. They count as read in advance, so that
/// the loop need not write to the queue. If it ends early, as in a panic, the rest is given back.
#[derive(Debug)]
pub struct Callbacks<'q, T> {
    pub(super) events: EventReader<'q, T>,
    /// The reader's, which is at the end.
    pub(super) position: &'q mut usize,
}

impl<'q, T> Iterator for Callbacks<'q, T> {
    type Item = &'q T;

    #[inline]
    fn next(&mut self) -> Option<&'q T> {
        self.events.next()
    }
}

impl<T> Drop for Callbacks<'_, T> {
    // Any more code here would not be inlined where a panic unwinds, and then each loop would keep its
    // iterator in memory.
    #[inline]
    fn drop(&mut self) {
        *self.position -= self.events.range().len();
    }
}

/// The events that a reader offers to each element of a loop.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Window {
    pub(super) slot: usize,
    /// The reader's position before the loop, and in it. If the second changes, a system has replaced
    /// the queue, and the events are gone.
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Window {
    pub const EMPTY: Self = Self { slot: 0, start: 0, end: 0 };

    /// Returns the window, and leaves an empty one.
    #[inline]
    pub fn take(&mut self) -> Self {
        core::mem::replace(self, Self::EMPTY)
    }
}

#[doc(hidden)]
#[inline]
pub fn clone_event<T: Clone>(mut events: EventReader<'_, T>, index: usize) -> Option<T> {
    events.nth(index).cloned()
}
