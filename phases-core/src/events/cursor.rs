//! Which of a queue's events one reader has yet to get.
//!
//! All numbers are counted from the oldest event that the queue holds.

use core::ops::Range;

use super::list::{Blank, List};
use crate::name::ReaderId;

/// Events that a reader has passed over, while it still waits for earlier ones.
pub type Gap = Range<usize>;

impl Blank for Gap {
    const BLANK: Self = 0..0;
}

/// The first event from `position` on that is in none of the `gaps`.
pub(super) fn after_gap(gaps: &[Gap], position: usize) -> usize {
    let gap = gaps.get(gaps.partition_point(|gap| gap.end <= position));
    gap.filter(|gap| gap.start <= position).map_or(position, |gap| gap.end)
}

/// The same going backwards, for the end of some events.
pub(super) fn before_gap(gaps: &[Gap], end: usize) -> usize {
    let gap = gaps.get(gaps.partition_point(|gap| gap.end < end));
    gap.map_or(end, |gap| gap.start.min(end))
}

/// How many of `events` are in the `gaps`.
pub(super) fn count_in_gaps(gaps: &[Gap], events: Range<usize>) -> usize {
    gaps.iter().map(|gap| gap.end.min(events.end).saturating_sub(gap.start.max(events.start))).sum()
}

#[derive(Clone, Debug)]
pub struct Cursor<G> {
    pub(super) id: ReaderId,
    /// The reader has passed all events before this one, which is in no gap.
    pub(super) position: usize,
    /// In order, with events between them. Those that `position` has overtaken stay for a time, as an
    /// `EventReader` borrows them.
    pub(super) gaps: G,
}

impl<G: List> Blank for Cursor<G> {
    const BLANK: Self = Self { id: ReaderId::UNKNOWN, position: 0, gaps: G::EMPTY };
}

impl<G: List<Item = Gap>> Cursor<G> {
    pub(super) fn gaps_ahead(&self) -> &[Gap] {
        &self.gaps[self.gaps.partition_point(|gap| gap.end <= self.position)..]
    }

    /// The first event from `start` on that the reader has not passed.
    pub(super) fn first_unread_from(&self, start: usize) -> usize {
        after_gap(&self.gaps, start.max(self.position))
    }

    /// Passes over the `events`, which are the newest. If there is no room for another gap, the last one
    /// grows to cover them.
    pub(super) fn pass_over(&mut self, events: Range<usize>) {
        self.move_gaps(|boundary| boundary);
        let start = before_gap(&self.gaps, events.start);
        if start <= self.position {
            self.position = events.end;
        } else if !events.is_empty() {
            self.gaps.truncate(self.gaps.partition_point(|gap| gap.start < start));
            if !self.gaps.try_push(start..events.end)
                && let Some(last) = self.gaps.last_mut()
            {
                last.end = events.end;
            }
        }
    }

    /// Follows a move of the events, as `position` already has. `moved` gives the new place of each
    /// boundary. Drops the gaps that then hold no event ahead of the reader.
    #[cold]
    pub(super) fn move_gaps(&mut self, moved: impl Fn(usize) -> usize) {
        let mut kept = 0;
        for index in 0..self.gaps.len() {
            let gap = moved(self.gaps[index].start)..moved(self.gaps[index].end);
            if !gap.is_empty() && gap.end > self.position {
                self.gaps[kept] = gap;
                kept += 1;
            }
        }
        self.gaps.truncate(kept);
    }

    /// Whether a queue of `len` events can have this cursor's gaps.
    #[cfg(feature = "serde")]
    pub(super) fn fits(&self, len: usize) -> bool {
        let boundaries = self.gaps.iter().flat_map(|gap| [gap.start, gap.end]);
        let all = [self.position].into_iter().chain(boundaries).chain([len.saturating_add(1)]);
        all.is_sorted_by(|earlier, later| earlier < later)
    }
}

/// A cursor for each reader, in running order.
pub trait Slots: List<Item = Cursor<Self::Gaps>> {
    type Gaps: List<Item = Gap>;
}

impl<G: List<Item = Gap>, L: List<Item = Cursor<G>>> Slots for L {
    type Gaps = G;
}
