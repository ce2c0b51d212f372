//! The sending end of a queue.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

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
        /// A copy of `len`, which the compiler can keep in a register.
        next: usize,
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
            Buffer::Fixed { slots, len, next, refused } => {
                let Some(slot) = slots.get_mut(*next) else {
                    **refused = refused.saturating_add(1);
                    return Some(event);
                };
                *slot = Some(event);
                *next += 1;
                **len = *next;
            }
        }
        None
    }
}
