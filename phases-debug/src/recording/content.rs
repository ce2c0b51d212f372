//! What a recording holds. In this order and with these types, it is also the body of a file of format
//! version 1, so a change here needs a new version.

use serde::{Deserialize, Serialize};

use crate::snapshot::delta;

#[derive(Clone, Serialize, Deserialize)]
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
}

/// Who can change the state.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Author {
    pub system: String,
    /// Empty if it is no system.
    pub phase: String,
}

/// The first two authors.
pub(crate) const CALLER: u32 = 0;
pub(crate) const SCHEDULE: u32 = 1;

impl Author {
    pub fn built_in() -> [Self; 2] {
        ["the caller", "the schedule"].map(Self::outside_phases)
    }

    pub fn outside_phases(name: &str) -> Self {
        Self { system: name.into(), phase: String::new() }
    }
}

/// An update and what follows it until the next.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct FrameRecord {
    pub number: u64,
    pub has_update: bool,
    /// The clock's steps before and after the update.
    pub first_step: u64,
    pub next_step: u64,
    /// The nanoseconds that the update was told.
    pub elapsed: u64,
    pub entries: usize,
}

impl FrameRecord {
    /// A list may have room for twice its items.
    pub const MEMORY: usize = 2 * size_of::<Self>();
}

/// A run of a system, or a change by the caller or the schedule.
#[derive(Clone, Default, Serialize, Deserialize)]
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
}

impl Entry {
    pub fn is_system(&self) -> bool {
        self.author > SCHEDULE
    }

    pub fn memory(&self) -> usize {
        2 * size_of::<Self>() + self.delta.len()
    }
}

impl Content {
    /// Whether every number in it leads somewhere, and its names are safe to print.
    pub fn is_whole(&self) -> bool {
        let is_plain = |text: &str| !text.contains(char::is_control);
        let count =
            self.frames.iter().try_fold(0_usize, |sum, frame| sum.checked_add(frame.entries));
        let last_len = self
            .entries
            .iter()
            .try_fold(self.first_state.len(), |len, entry| delta::new_len(&entry.delta, len));
        count == Some(self.entries.len())
            && last_len.is_some()
            && self.entries.iter().all(|entry| (entry.author as usize) < self.authors.len())
            && self.authors.iter().all(|author| is_plain(&author.system) && is_plain(&author.phase))
    }
}
