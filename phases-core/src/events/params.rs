//! The two ends of a queue, as systems take them.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::iter::FusedIterator;
use core::{fmt, slice};

/// Sends events to the queue that the parameter is named after.
///
/// ```
/// use phases::{EventWriter, Events, system};
///
/// #[system(order = Collision)]
/// fn land(height: f32, sounds: EventWriter<&'static str>) {
///     if height <= 0.0 {
///         sounds.send("thud");
///     }
/// }
///
/// let mut sounds = Events::new();
/// land(0.0, sounds.writer());
/// assert!(sounds.drain().eq(["thud"]));
/// ```
#[derive(Debug)]
pub struct EventWriter<'q, T>(pub(super) Buffer<'q, T>);

#[derive(Debug)]
pub(super) enum Buffer<'q, T> {
    #[cfg(feature = "alloc")]
    Growable(&'q mut Vec<T>),
    Fixed {
        slots: &'q mut [Option<T>],
        len: &'q mut usize,
        refused: &'q mut u32,
    },
}

impl<T> EventWriter<'_, T> {
    /// Adds an event to the queue and returns `None`.
    ///
    /// A [`FixedEvents`](crate::FixedEvents) that is full returns the event instead, and counts it
    /// as [refused](crate::FixedEvents::refused). An `Events` is never full.
    #[inline]
    pub fn send(&mut self, event: T) -> Option<T> {
        match &mut self.0 {
            #[cfg(feature = "alloc")]
            Buffer::Growable(events) => events.push(event),
            Buffer::Fixed { slots, len, refused } => {
                let Some(slot) = slots.get_mut(**len) else {
                    **refused = refused.saturating_add(1);
                    return Some(event);
                };
                *slot = Some(event);
                **len += 1;
            }
        }
        None
    }
}

/// An iterator over the events that this system has not been offered before, oldest first.
///
/// Events that the system does not look at count as read.
///
/// ```
/// use phases::{EventReader, system};
///
/// #[system]
/// fn collect(coins: EventReader<u32>, score: &mut u32) {
///     *score += coins.sum::<u32>();
/// }
///
/// let mut score = 0;
/// collect(EventReader::new(&[1, 5]), &mut score);
/// assert_eq!(score, 6);
/// ```
pub struct EventReader<'q, T> {
    // One of the two is empty, by the kind of queue.
    plain: slice::Iter<'q, T>,
    slots: slice::Iter<'q, Option<T>>,
}

impl<'q, T> EventReader<'q, T> {
    /// A reader of `events`, for calling a system from a test.
    #[inline]
    pub fn new(events: &'q [T]) -> Self {
        Self { plain: events.iter(), slots: [].iter() }
    }

    #[inline]
    pub(super) fn of_slots(slots: &'q [Option<T>]) -> Self {
        Self { plain: [].iter(), slots: slots.iter() }
    }

    #[inline]
    pub(super) fn after(self, count: usize) -> Self {
        Self {
            plain: self.plain.as_slice().get(count..).unwrap_or_default().iter(),
            slots: self.slots.as_slice().get(count..).unwrap_or_default().iter(),
        }
    }

    /// The first `count`, or all if there are fewer.
    #[inline]
    pub(super) fn before(self, count: usize) -> Self {
        let plain = self.plain.as_slice();
        let slots = self.slots.as_slice();
        Self {
            plain: plain.get(..count).unwrap_or(plain).iter(),
            slots: slots.get(..count).unwrap_or(slots).iter(),
        }
    }

    /// Whether no event is left.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'q, T> Iterator for EventReader<'q, T> {
    type Item = &'q T;

    #[inline]
    fn next(&mut self) -> Option<&'q T> {
        // Asking which kind it is first lets the compiler make a plain loop of each.
        if self.slots.len() == 0 { self.plain.next() } else { self.slots.next()?.as_ref() }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.plain.len() + self.slots.len();
        (len, Some(len))
    }

    #[inline]
    fn fold<B, F: FnMut(B, &'q T) -> B>(self, init: B, f: F) -> B {
        self.plain.chain(self.slots.flatten()).fold(init, f)
    }
}

impl<T> DoubleEndedIterator for EventReader<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.plain.next_back().or_else(|| self.slots.next_back()?.as_ref())
    }
}

impl<T> ExactSizeIterator for EventReader<'_, T> {}

impl<T> FusedIterator for EventReader<'_, T> {}

impl<T> Clone for EventReader<'_, T> {
    fn clone(&self) -> Self {
        Self { plain: self.plain.clone(), slots: self.slots.clone() }
    }
}

impl<T: fmt::Debug> fmt::Debug for EventReader<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
