//! What a recording holds. In this order and with these types, it is also the body of a file of format
//! version 2, so a change here needs a new version. `decode` reads it.

use serde::Serialize;

use crate::snapshot::delta;

#[derive(Clone, Serialize)]
pub(crate) struct Content {
    pub authors: Vec<Author>,
    pub ignored: Vec<String>,
    /// The first reason why the state could not be serialized.
    pub error: Option<String>,
    #[serde(with = "serde_bytes")]
    pub first_state: Vec<u8>,
    pub frames: Vec<FrameRecord>,
    /// The entries of all frames, one after another.
    pub entries: Vec<Entry>,
    pub unordered: Vec<String>,
    /// The step at which it was asked to end.
    pub until: Option<u64>,
}

/// Who can change the state.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Author {
    pub system: String,
    /// Empty if it is no system.
    pub phase: String,
    /// The systems of the run. Version 1 does not have them.
    pub members: Vec<Member>,
    /// The place whose elements the run goes through, if it is one loop of several systems.
    pub collection: Option<String>,
}

/// A system, with its places as the plan writes them.
#[derive(Clone, Serialize)]
pub(crate) struct Member {
    pub name: String,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

/// The first two authors.
pub(crate) const CALLER: u32 = 0;
pub(crate) const SCHEDULE: u32 = 1;

impl Author {
    pub fn built_in() -> [Self; 2] {
        ["the caller", "the schedule"].map(|name| Self { system: name.into(), ..Self::default() })
    }

    /// The bytes of one row of [`Entry::calls`].
    pub fn row_len(&self) -> usize {
        self.members.len().div_ceil(8)
    }
}

/// The time of an update that has panicked, or in which a system has replaced the clock.
pub(crate) const UNKNOWN_TIME: u64 = u64::MAX;

/// An update and what follows it until the next.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct FrameRecord {
    pub number: u64,
    pub has_update: bool,
    /// The clock's steps before and after the update.
    pub first_step: u64,
    pub next_step: u64,
    /// The nanoseconds that the update was told, or [`UNKNOWN_TIME`].
    pub elapsed: u64,
    pub entries: usize,
    /// How many of the entries follow the update.
    pub after_update: usize,
    /// How often the game had been restarted. See [`Plays`](super::Plays).
    pub play: u64,
    /// The clock's sum of real time before the update, in nanoseconds. Version 1 does not have it.
    pub real_start: Option<u64>,
    /// Its first or its last entries are gone. It has all of the steps that it names.
    pub is_partial: bool,
}

/// A run of a system, or a change by the caller or the schedule.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Entry {
    pub author: u32,
    pub steps: u64,
    pub is_in_step: bool,
    pub is_rendering: bool,
    pub has_failed: bool,
    /// In nanoseconds.
    pub start: u64,
    pub duration: u64,
    #[serde(with = "serde_bytes")]
    pub delta: Box<[u8]>,
    /// In a run of several systems: rows with a bit for each member that was called. The first row is
    /// for calls before any element, and each element of the author's collection has one more.
    #[serde(with = "serde_bytes")]
    pub calls: Box<[u8]>,
}

impl Entry {
    pub fn is_system(&self) -> bool {
        self.author > SCHEDULE
    }

    /// The bytes that it holds outside itself.
    pub fn heap_size(&self) -> usize {
        self.delta.len() + self.calls.len()
    }
}

impl Content {
    /// The length of its largest state. `None` if a delta does not fit the state before it.
    pub fn largest_state(&self) -> Option<usize> {
        let first = self.first_state.len();
        let lengths = self.entries.iter().try_fold((first, first), |(len, most), entry| {
            delta::new_len(&entry.delta, len).map(|len| (len, most.max(len)))
        });
        lengths.map(|(_, most)| most)
    }

    /// Whether every number in it leads somewhere, and its names are safe to print.
    pub fn is_whole(&self) -> bool {
        let count =
            self.frames.iter().try_fold(0_usize, |sum, frame| sum.checked_add(frame.entries));
        let members = self.authors.iter().flat_map(|author| &author.members);
        let mut names = (self.authors.iter().flat_map(|author| [&author.system, &author.phase]))
            .chain(members.map(|member| &member.name));
        count == Some(self.entries.len())
            && self.frames.iter().all(|frame| frame.after_update <= frame.entries)
            && self.frames.is_sorted_by_key(|frame| frame.play)
            && self.entries.iter().all(|entry| (entry.author as usize) < self.authors.len())
            && self.largest_state().is_some()
            && !names.any(|name| name.contains(char::is_control))
    }
}
