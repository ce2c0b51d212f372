//! What generated code does with a queue of either kind.
//!
//! `S` is the schedule, `readers` are its systems that read the queue, `READERS` is their number, and
//! `slot` says which of them this is.
//!
//! A frame may call these a thousand times. The bookkeeping is kept out of line, because inlining
//! it at every call makes a release build many times slower, and saves only nanoseconds.

use core::any::type_name;

use super::cursors::{Cursors, Owner};
use super::positions::Positions;
use super::reading::Callbacks;
use super::{EventReader, EventWriter, Readers, Window};

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event queue",
    label = "this needs a field of type `Events<_>` or `FixedEvents<_, N>`"
)]
#[doc(hidden)]
pub trait Queue: Sized {
    type Event;
    type Positions: Positions;

    fn writer(&mut self) -> EventWriter<'_, Self::Event>;
    fn held(&self) -> EventReader<'_, Self::Event>;
    fn positions(&self) -> &[usize];
    fn parts(&mut self) -> (EventReader<'_, Self::Event>, &mut Cursors<Self::Positions>);
    fn remove_oldest(&mut self, count: usize);

    #[inline]
    fn cursors(&mut self) -> &mut Cursors<Self::Positions> {
        self.parts().1
    }

    /// Offers a reader its unread events, all of which then count as read.
    #[inline]
    fn read<S, const READERS: usize>(
        &mut self,
        readers: &'static Readers,
        slot: usize,
    ) -> EventReader<'_, Self::Event> {
        let start = self.mark_read::<S, READERS>(readers, slot);
        self.held().after(start)
    }

    /// The same for a callback. An event counts as read once it is given out.
    #[inline]
    fn each<S, const READERS: usize>(
        &mut self,
        readers: &'static Readers,
        slot: usize,
    ) -> Callbacks<'_, Self::Event> {
        let start = self.mark_read::<S, READERS>(readers, slot);
        let (held, cursors) = self.parts();
        Callbacks { events: held.after(start), position: &mut cursors.positions.all_mut()[slot] }
    }

    /// Moves a reader to the end, and returns where it was.
    #[inline(never)]
    fn mark_read<S, const READERS: usize>(
        &mut self,
        readers: &'static Readers,
        slot: usize,
    ) -> usize {
        let end = self.held().len();
        core::mem::replace(&mut claim::<Self, S, READERS>(self, readers)[slot], end)
    }

    /// Takes a reader's unread events, to offer them to each element of a loop. Nothing may be
    /// released until the loop ends.
    #[inline]
    fn open_window<S, const READERS: usize>(
        &mut self,
        readers: &'static Readers,
        slot: usize,
    ) -> Window {
        let start = self.mark_read::<S, READERS>(readers, slot);
        Window { slot, len: self.held().len() - start }
    }

    #[inline]
    fn through(&self, window: Window) -> EventReader<'_, Self::Event> {
        let end = self.positions().get(window.slot).copied().unwrap_or(0);
        self.held().before(end).after(end.saturating_sub(window.len))
    }

    /// Passes over a reader's unread events.
    #[inline(never)]
    fn skip<S, const READERS: usize>(&mut self, readers: &'static Readers, slot: usize) {
        self.mark_read::<S, READERS>(readers, slot);
        self.release();
    }

    /// How many events a callback is to be called for.
    #[inline(never)]
    fn unread<S, const READERS: usize>(&mut self, readers: &'static Readers, slot: usize) -> usize {
        self.held().len() - claim::<Self, S, READERS>(self, readers)[slot]
    }

    /// Takes one of the `left` events of a callback. The callback may have sent to the queue or
    /// replaced it since the last one.
    #[inline]
    fn next(&mut self, slot: usize, left: &mut usize) -> Option<&Self::Event> {
        *left = left.checked_sub(1)?;
        let end = self.held().len();
        let position = self.cursors().positions.all_mut().get_mut(slot)?;
        let index = *position;
        if index >= end {
            return None;
        }
        *position += 1;
        self.held().after(index).next()
    }

    #[inline]
    fn next_cloned(&mut self, slot: usize, left: &mut usize) -> Option<Self::Event>
    where
        Self::Event: Clone,
    {
        self.next(slot, left).cloned()
    }

    /// Frees what every reader has passed.
    #[inline(never)]
    fn release(&mut self) {
        let cursors = self.cursors();
        if !cursors.output {
            let passed = cursors.take_passed();
            self.remove_oldest(passed);
        }
    }

    /// Marks the queue as one of `outputs`.
    #[inline(never)]
    fn output<S, const READERS: usize>(&mut self, readers: &'static Readers) {
        claim::<Self, S, READERS>(self, readers);
        self.cursors().output = true;
    }

    /// The same for one that no system reads. If it was loaded, it must not wait for readers that no
    /// longer exist.
    #[inline]
    fn output_without_readers(&mut self) {
        let cursors = self.cursors();
        cursors.output &= cursors.is_owned();
    }
}

/// Whether two constant indices differ.
#[derive(Debug)]
#[doc(hidden)]
pub struct Indices<const DIFFER: bool>;

#[diagnostic::on_unimplemented(
    message = "another system reads this queue, by another spelling of its index",
    label = "the two would count as different queues",
    note = "write both indices the same way"
)]
#[doc(hidden)]
pub trait DifferentQueues {}

#[diagnostic::do_not_recommend]
impl DifferentQueues for Indices<true> {}

#[doc(hidden)]
pub const fn require_different_queues<const DIFFER: bool>()
where
    Indices<DIFFER>: DifferentQueues,
{
}

#[inline]
fn claim<'q, Q: Queue, S, const READERS: usize>(
    queue: &'q mut Q,
    readers: &'static Readers,
) -> &'q mut [usize] {
    const {
        assert!(
            READERS <= Q::Positions::MOST,
            "more systems read a `FixedEvents` than it has room for; raise its third parameter, `READERS`"
        );
    }
    queue.cursors().claim(Owner { name: type_name::<S>(), readers }, READERS)
}
