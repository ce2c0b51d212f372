//! The frames that a recorder keeps, and how it forgets them.

use std::collections::VecDeque;

use crate::recording::{Entry, FrameRecord};
use crate::snapshot::delta;

#[derive(Clone, Default)]
pub(super) struct Log {
    /// The state before the first entry.
    pub first_state: Vec<u8>,
    pub frames: VecDeque<KeptFrame>,
    pub entries: VecDeque<Entry>,
    /// The sums over what is kept.
    played: u64,
    heap_size: usize,
}

#[derive(Clone, Copy)]
pub(super) struct KeptFrame {
    pub record: FrameRecord,
    /// The nanoseconds that count towards `keeping_last`.
    played: u64,
}

impl Log {
    pub fn memory(&self) -> usize {
        // A list may have room for twice its items.
        let lists =
            self.frames.len() * size_of::<KeptFrame>() + self.entries.len() * size_of::<Entry>();
        self.first_state.capacity() + 2 * lists + self.heap_size
    }

    pub fn begin_frame(&mut self, record: FrameRecord) {
        self.frames.push_back(KeptFrame { record, played: 0 });
    }

    pub fn current_frame(&mut self) -> Option<&mut FrameRecord> {
        self.frames.back_mut().map(|frame| &mut frame.record)
    }

    pub fn add_played(&mut self, nanos: u64) {
        if let Some(frame) = self.frames.back_mut() {
            frame.played = nanos;
            self.played += nanos;
        }
    }

    /// Adds an entry to the current frame.
    pub fn push(&mut self, entry: Entry, is_in_update: bool) {
        let Some(frame) = self.current_frame() else { return };
        frame.entries += 1;
        frame.after_update += usize::from(!is_in_update);
        self.heap_size += entry.heap_size();
        self.entries.push_back(entry);
    }

    /// Forgets the frames that are not needed for the last `nanos` of play.
    pub fn keep_last(&mut self, nanos: u64) {
        while self.frames.len() > 1 && self.played - self.frames[0].played >= nanos {
            self.forget_oldest_frame();
        }
    }

    /// Forgets the oldest frames, and at last the oldest entries of the current one.
    pub fn keep_within(&mut self, bytes: usize) {
        while self.memory() > bytes && self.frames.len() > 1 {
            self.forget_oldest_frame();
        }
        while self.memory() > bytes && !self.entries.is_empty() {
            let entry = self.forget_oldest_entry();
            let frame = &mut self.frames[0].record;
            frame.entries -= 1;
            frame.after_update = frame.after_update.min(frame.entries);
            frame.first_step = entry.steps.saturating_add(entry.is_in_step.into());
            frame.next_step = frame.next_step.max(frame.first_step);
            frame.is_partial = true;
        }
    }

    pub fn drop_current_frame(&mut self) {
        let Some(frame) = self.frames.pop_back() else { return };
        self.played -= frame.played;
        let dropped = self.entries.drain(self.entries.len() - frame.record.entries..);
        self.heap_size -= dropped.map(|entry| entry.heap_size()).sum::<usize>();
    }

    fn forget_oldest_frame(&mut self) {
        let Some(frame) = self.frames.pop_front() else { return };
        self.played -= frame.played;
        (0..frame.record.entries).for_each(|_| _ = self.forget_oldest_entry());
        give_back_room(&mut self.frames);
    }

    fn forget_oldest_entry(&mut self) -> Entry {
        let entry = self.entries.pop_front().unwrap_or_default();
        self.heap_size -= entry.heap_size();
        delta::apply(&mut self.first_state, &entry.delta);
        self.first_state.shrink_to(2 * self.first_state.len());
        give_back_room(&mut self.entries);
        entry
    }
}

fn give_back_room<T>(list: &mut VecDeque<T>) {
    if list.capacity() > 2 * list.len() {
        list.shrink_to(list.len() * 3 / 2);
    }
}
