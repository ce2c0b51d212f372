//! What generated code does with a queue of either kind.
//!
//! `S` is the schedule, `readers` are its systems that read the queue, `READERS` is their number, and
//! `slot` says which of them this is.
//!
//! A frame may call these a thousand times. The bookkeeping is kept out of line, because inlining
//! it at every call makes a release build many times slower, and saves only nanoseconds.

use core::any::type_name;
use core::ops::Range;

use super::cursor::{Cursor, Slots, after_gap};
use super::cursors::Cursors;
use super::list::List;
use super::reading::Callbacks;
use super::{EventReader, EventWriter, ReadersOf, Window};

type CursorOf<Q> = Cursor<<<Q as Queue>::Slots as Slots>::Gaps>;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event queue",
    label = "this needs a field of type `Events<_>` or `FixedEvents<_, N>`"
)]
#[doc(hidden)]
pub trait Queue: Sized {
    type Event;
    type Slots: Slots;

    fn writer(&mut self) -> EventWriter<'_, Self::Event>;
    fn held(&self) -> EventReader<'_, Self::Event>;
    fn slots(&self) -> &Self::Slots;
    fn parts(&mut self) -> (EventReader<'_, Self::Event>, &mut Cursors<Self::Slots>);
    fn remove_oldest(&mut self, count: usize);
    fn rotate_right(&mut self, events: Range<usize>, count: usize);

    #[inline]
    fn cursors(&mut self) -> &mut Cursors<Self::Slots> {
        self.parts().1
    }

    /// The cursors of the `readers`. This belongs to the queue so that its error names the queue's type.
    #[inline]
    fn claim<S, const READERS: usize>(
        cursors: &mut Cursors<Self::Slots>,
        readers: ReadersOf<S, READERS>,
    ) -> &mut [CursorOf<Self>] {
        const {
            assert!(
                READERS <= Self::Slots::CAPACITY,
                "more systems read a `FixedEvents` than it has room for; raise its third parameter, `READERS`"
            );
        }
        cursors.claim(type_name::<S>(), readers.0)
    }

    /// Moves a reader to `end`, and returns where it was, with its cursor.
    #[inline(never)]
    fn mark_read<S, const READERS: usize>(
        cursors: &mut Cursors<Self::Slots>,
        readers: ReadersOf<S, READERS>,
        slot: usize,
        end: usize,
    ) -> (usize, &mut CursorOf<Self>) {
        let cursor = &mut Self::claim(cursors, readers)[slot];
        (core::mem::replace(&mut cursor.position, end), cursor)
    }

    /// Offers a reader its unread events, all of which then count as read.
    #[inline]
    fn read<S, const READERS: usize>(
        &mut self,
        readers: ReadersOf<S, READERS>,
        slot: usize,
    ) -> EventReader<'_, Self::Event> {
        let (held, cursors) = self.parts();
        let (start, cursor) = Self::mark_read(cursors, readers, slot, held.range().end);
        held.since(start, &cursor.gaps)
    }

    /// The same for a callback. An event counts as read once it is given out.
    #[inline]
    fn each<S, const READERS: usize>(
        &mut self,
        readers: ReadersOf<S, READERS>,
        slot: usize,
    ) -> Callbacks<'_, Self::Event> {
        let (held, cursors) = self.parts();
        let (start, cursor) = Self::mark_read(cursors, readers, slot, held.range().end);
        Callbacks { events: held.since(start, &cursor.gaps), position: &mut cursor.position }
    }

    /// Takes a reader's unread events, to offer them to each element of a loop. Nothing may be
    /// released until the loop ends.
    #[inline]
    fn open_window<S, const READERS: usize>(
        &mut self,
        readers: ReadersOf<S, READERS>,
        slot: usize,
    ) -> Window {
        let end = self.held().len();
        let (start, _) = Self::mark_read(self.cursors(), readers, slot, end);
        Window { slot, start, end }
    }

    #[inline]
    fn through(&self, Window { slot, start, end }: Window) -> EventReader<'_, Self::Event> {
        match self.slots().get(slot) {
            Some(cursor) if cursor.position == end => {
                let mut held = self.held();
                held.end_at(end);
                held.since(start, &cursor.gaps)
            }
            _ => EventReader::new(&[]),
        }
    }

    /// Passes over the unread events of some readers.
    #[inline(never)]
    fn skip<S, const READERS: usize>(
        &mut self,
        readers: ReadersOf<S, READERS>,
        slots: Range<usize>,
    ) {
        let end = self.held().len();
        Self::claim(self.cursors(), readers)[slots]
            .iter_mut()
            .for_each(|cursor| cursor.position = end);
        if !readers.0.is_output {
            self.release();
        }
    }

    /// Notes that the events so far were sent before any pause.
    #[inline]
    fn note_running(&mut self) {
        self.cursors().before_pause = self.held().len();
    }

    /// Passes over the events that were sent since [`Self::note_running`].
    #[inline(never)]
    fn skip_pause<S, const READERS: usize>(
        &mut self,
        readers: ReadersOf<S, READERS>,
        slots: Range<usize>,
    ) {
        pass_over(self, readers, slots, |cursors| cursors.before_pause);
    }

    /// Notes that a step may have sent the events so far.
    #[inline]
    fn note_step(&mut self) {
        self.cursors().after_step = self.held().len();
    }

    /// Passes over the events that were sent since [`Self::note_step`].
    #[inline(never)]
    fn skip_since_step<S, const READERS: usize>(
        &mut self,
        readers: ReadersOf<S, READERS>,
        slots: Range<usize>,
    ) {
        pass_over(self, readers, slots, |cursors| cursors.after_step);
    }

    /// How many events a reader has yet to get.
    #[inline(never)]
    fn unread<S, const READERS: usize>(
        &mut self,
        readers: ReadersOf<S, READERS>,
        slot: usize,
    ) -> usize {
        let start = Self::claim(self.cursors(), readers)[slot].position;
        self.held().since(start, &self.slots()[slot].gaps).len()
    }

    /// Takes one of the `left` events of a callback. The callback may have sent to the queue or
    /// replaced it since the last one.
    #[inline]
    fn next(&mut self, slot: usize, left: &mut usize) -> Option<&Self::Event> {
        *left = left.checked_sub(1)?;
        let (mut held, cursors) = self.parts();
        let Cursor { position, gaps, .. } = cursors.slots.get_mut(slot)?;
        let event = held.nth(*position)?;
        *position = if gaps.is_empty() { *position + 1 } else { after_gap(gaps, *position + 1) };
        Some(event)
    }

    #[inline]
    fn next_cloned(&mut self, slot: usize, left: &mut usize) -> Option<Self::Event>
    where
        Self::Event: Clone,
    {
        self.next(slot, left).cloned()
    }

    /// Frees what every reader has passed. An output keeps that for the caller.
    #[inline(never)]
    fn release(&mut self) {
        self.close_gaps();
        if !self.cursors().output {
            let passed = self.cursors().take_passed();
            self.remove_oldest(passed);
        }
    }

    /// Brings the events that all readers have passed over to the front, so that they need not wait
    /// for older ones to be read.
    #[inline]
    fn close_gaps(&mut self) {
        while self.cursors().may_have_gaps
            && let Some((events, count)) = self.cursors().close_a_gap()
        {
            self.rotate_right(events, count);
        }
    }

    /// Lets one of `outputs` know of its readers, so that `drain` leaves them their events.
    #[inline(never)]
    fn output<S, const READERS: usize>(&mut self, readers: ReadersOf<S, READERS>) {
        Self::claim(self.cursors(), readers);
    }

    /// The same for one that no system reads. If it was loaded, it must not wait for readers that no
    /// longer exist.
    #[inline]
    fn output_without_readers(&mut self) {
        let cursors = self.cursors();
        cursors.output &= cursors.is_owned();
    }
}

fn pass_over<Q: Queue, S, const READERS: usize>(
    queue: &mut Q,
    readers: ReadersOf<S, READERS>,
    slots: Range<usize>,
    start: fn(&Cursors<Q::Slots>) -> usize,
) {
    Q::claim(queue.cursors(), readers);
    for slot in slots {
        let len = queue.held().len();
        queue.close_gaps();
        let cursors = queue.cursors();
        let (start, cursor) = (start(cursors), &mut cursors.slots[slot]);
        cursor.pass_over(start..len);
        cursors.may_have_gaps |= !cursor.gaps.is_empty();
        if !readers.0.is_output {
            queue.release();
        }
    }
}
