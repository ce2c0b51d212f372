//! The reading end of a queue.

use core::iter::FusedIterator;
use core::ops::Range;
use core::{fmt, slice};

use super::cursor::{Gap, after_gap, before_gap, count_in_gaps};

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
    /// The events that are left, with those in gaps.
    events: Stored<'q, T>,
    /// The position in the queue at which they end.
    end: usize,
    /// These events are left out, and the first event is never one of them. The list never changes, so
    /// that the compiler can make a plain loop for a reader with none.
    gaps: &'q [Gap],
}

/// Events as each kind of queue keeps them.
enum Stored<'q, T> {
    Plain(slice::Iter<'q, T>),
    /// Every slot is `Some`.
    Slots(slice::Iter<'q, Option<T>>),
}

impl<T> Clone for Stored<'_, T> {
    fn clone(&self) -> Self {
        match self {
            Self::Plain(events) => Self::Plain(events.clone()),
            Self::Slots(slots) => Self::Slots(slots.clone()),
        }
    }
}

impl<'q, T> EventReader<'q, T> {
    /// A reader of `events`, for calling a system from a test.
    #[inline]
    pub fn new(events: &'q [T]) -> Self {
        Self { events: Stored::Plain(events.iter()), end: events.len(), gaps: &[] }
    }

    #[inline]
    pub(super) fn of_slots(slots: &'q [Option<T>]) -> Self {
        Self { events: Stored::Slots(slots.iter()), end: slots.len(), gaps: &[] }
    }

    /// Of all the events that a queue holds, those from `start` on that are in none of the `gaps`.
    #[inline]
    pub(super) fn since(mut self, start: usize, gaps: &'q [Gap]) -> Self {
        self.cut_front(start);
        Self { gaps, ..self }
    }

    /// Whether no event is left.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The positions of the events that are left, with those in gaps.
    #[inline]
    pub(super) fn range(&self) -> Range<usize> {
        let len = match &self.events {
            Stored::Plain(events) => events.len(),
            Stored::Slots(slots) => slots.len(),
        };
        self.end - len..self.end
    }

    #[inline]
    fn cut_front(&mut self, count: usize) {
        match &mut self.events {
            Stored::Plain(events) => *events = without_first(events, count),
            Stored::Slots(slots) => *slots = without_first(slots, count),
        }
    }

    /// Leaves out the events from the position `end` on.
    #[inline]
    pub(super) fn end_at(&mut self, end: usize) {
        let len = self.range().len().saturating_sub(self.end - end);
        match &mut self.events {
            Stored::Plain(events) => *events = events.as_slice()[..len].iter(),
            Stored::Slots(slots) => *slots = slots.as_slice()[..len].iter(),
        }
        self.end = end;
    }
}

#[inline]
fn without_first<'q, E>(items: &slice::Iter<'q, E>, count: usize) -> slice::Iter<'q, E> {
    items.as_slice().get(count..).unwrap_or_default().iter()
}

/// Takes the first of the `items`, which end at the position `end`, and passes the gap after it.
#[inline]
fn take_first<'q, E>(items: &mut slice::Iter<'q, E>, end: usize, gaps: &[Gap]) -> Option<&'q E> {
    // Out of line, because every loop over events would hold a copy.
    #[cold]
    #[inline(never)]
    fn pass_gap<'q, E>(items: slice::Iter<'q, E>, end: usize, gaps: &[Gap]) -> slice::Iter<'q, E> {
        let start = end - items.len();
        without_first(&items, after_gap(gaps, start) - start)
    }

    let first = items.next()?;
    if !gaps.is_empty() {
        *items = pass_gap(items.clone(), end, gaps);
    }
    Some(first)
}

impl<'q, T> Iterator for EventReader<'q, T> {
    type Item = &'q T;

    #[inline]
    fn next(&mut self) -> Option<&'q T> {
        match &mut self.events {
            Stored::Plain(events) => take_first(events, self.end, self.gaps),
            Stored::Slots(slots) => take_first(slots, self.end, self.gaps)?.as_ref(),
        }
    }

    #[inline]
    fn nth(&mut self, mut count: usize) -> Option<&'q T> {
        let start = self.range().start;
        for gap in self.gaps.iter().filter(|gap| gap.end > start) {
            if gap.start <= start.saturating_add(count) {
                count = count.saturating_add(gap.end - gap.start.max(start));
            }
        }
        self.cut_front(count);
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let in_gaps = if self.gaps.is_empty() { 0 } else { count_in_gaps(self.gaps, self.range()) };
        let len = self.range().len() - in_gaps;
        (len, Some(len))
    }
}

impl<T> DoubleEndedIterator for EventReader<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        if !self.gaps.is_empty() {
            self.end_at(before_gap(self.gaps, self.end));
        }
        let event = match &mut self.events {
            Stored::Plain(events) => events.next_back()?,
            Stored::Slots(slots) => slots.next_back()?.as_ref()?,
        };
        self.end -= 1;
        Some(event)
    }
}

impl<T> ExactSizeIterator for EventReader<'_, T> {}

impl<T> FusedIterator for EventReader<'_, T> {}

impl<T> Clone for EventReader<'_, T> {
    fn clone(&self) -> Self {
        Self { events: self.events.clone(), ..*self }
    }
}

impl<T: fmt::Debug> fmt::Debug for EventReader<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    #[test]
    fn every_way_of_iterating_leaves_out_the_gaps() {
        let mut rng = fastrand::Rng::with_seed(1);
        let plain: [usize; 9] = core::array::from_fn(|number| number);
        let slots = plain.map(Some);
        for _ in 0..2000 {
            let end = rng.usize(..=9);
            let start = rng.usize(..=end);
            let is_left_out = plain.map(|event| event != start && rng.bool());
            let runs = plain.chunk_by(|&a, &b| is_left_out[a] == is_left_out[b]);
            let gaps = runs.filter(|run| is_left_out[run[0]]).map(|run| run[0]..run[0] + run.len());
            let gaps: std::vec::Vec<Gap> = gaps.collect();
            let mut model: VecDeque<usize> =
                (start..end).filter(|&event| !is_left_out[event]).collect();
            let mut all =
                if rng.bool() { EventReader::new(&plain) } else { EventReader::of_slots(&slots) };
            all.end_at(end);
            let mut reader = all.since(start, &gaps);
            for _ in 0..8 {
                assert_eq!(
                    (reader.len(), reader.clone().sum()),
                    (model.len(), model.iter().sum::<usize>())
                );
                // A callback that ends early is put back to this position.
                assert_eq!(reader.range().next(), model.front().copied());
                match rng.usize(..5) {
                    3 => assert_eq!(reader.next().copied(), model.pop_front()),
                    4 => assert_eq!(reader.next_back().copied(), model.pop_back()),
                    count => {
                        model.drain(..count.min(model.len()));
                        assert_eq!(reader.nth(count).copied(), model.pop_front());
                    }
                }
            }
        }
    }
}
