//! Gets states back from the deltas.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{Content, Recording};
use crate::snapshot::delta;

/// With this many, going to any state takes at most that fraction of a whole replay.
const MOST_LANDMARKS: usize = 32;

/// States that earlier questions have passed.
pub(super) struct Landmarks {
    /// The bytes that they may take.
    pub room: usize,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// The entries between two landmarks, once that has been worked out.
    distance: Option<usize>,
    /// By their positions.
    states: BTreeMap<usize, Vec<u8>>,
    /// The position of one more state, which was asked for last. The next question is mostly near it.
    last: Option<usize>,
}

impl Landmarks {
    pub fn new(room: usize) -> Self {
        Self { room, known: Mutex::default() }
    }

    fn distance(&self, content: &Content) -> usize {
        let count = self.room / content.largest_state().unwrap_or_default().max(1);
        content.entries.len() / count.clamp(1, MOST_LANDMARKS) + 1
    }
}

impl Clone for Landmarks {
    fn clone(&self) -> Self {
        Self::new(self.room)
    }
}

/// A state that moves forward through a recording.
pub(super) struct Replay<'a> {
    recording: &'a Recording,
    /// How many entries have been applied.
    position: usize,
    state: Vec<u8>,
    /// The state before the entries that `across` was last asked for, and its position.
    earlier: (Option<usize>, Vec<u8>),
}

impl<'a> Replay<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        Self {
            recording,
            position: 0,
            state: recording.content.first_state.clone(),
            earlier: (None, Vec::new()),
        }
    }

    pub fn at(recording: &'a Recording, position: usize) -> Self {
        let Recording { content, landmarks, .. } = recording;
        let mut known = landmarks.known.lock().unwrap_or_else(PoisonError::into_inner);
        let distance = *known.distance.get_or_insert_with(|| landmarks.distance(content));
        let nearest = known.states.range(..=position).next_back();
        let (&start, state) = nearest.unwrap_or((&0, &content.first_state));
        let mut replay =
            Self { recording, position: start, state: state.clone(), earlier: (None, Vec::new()) };

        for landmark in ((start + 1).next_multiple_of(distance)..position).step_by(distance) {
            known.states.insert(landmark, replay.state_at(landmark).to_vec());
        }
        if let Some(last) = known.last.replace(position).filter(|last| last % distance != 0) {
            known.states.remove(&last);
        }
        known.states.insert(position, replay.state_at(position).to_vec());
        replay
    }

    /// The state after the first `position` entries. Going back is slow.
    pub fn state_at(&mut self, position: usize) -> &[u8] {
        if position < self.position {
            *self = Self::at(self.recording, position);
        }
        for entry in &self.recording.content.entries[self.position..position] {
            delta::apply(&mut self.state, &entry.delta);
        }
        self.position = position;
        &self.state
    }

    /// The states before and after some entries.
    pub fn across(&mut self, entries: std::ops::Range<usize>) -> [&[u8]; 2] {
        if self.recording.content.entries[entries.clone()]
            .iter()
            .all(|entry| entry.delta.is_empty())
        {
            return [self.state_at(entries.end); 2];
        }
        if self.earlier.0 != Some(entries.start) || self.position != entries.end {
            self.state_at(entries.start);
            self.earlier.0 = Some(entries.start);
            self.earlier.1.clone_from(&self.state);
            self.state_at(entries.end);
        }
        [&self.earlier.1, &self.state]
    }

    /// The states before and after one entry. `None` if it changed nothing.
    pub fn around(&mut self, entry: usize) -> Option<[&[u8]; 2]> {
        let has_changes = !self.recording.content.entries[entry].delta.is_empty();
        has_changes.then(|| self.across(entry..entry + 1))
    }
}
