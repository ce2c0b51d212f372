//! The rules of the manual's page on events.

use std::collections::BTreeSet;

/// Readers are known by the position of their call.
#[derive(Clone, Default)]
pub struct Queue {
    held: Vec<Event>,
    readers: BTreeSet<usize>,
    is_output: bool,
}

#[derive(Clone)]
struct Event {
    value: u64,
    waiting: BTreeSet<usize>,
    survives: BTreeSet<Hazard>,
}

/// A reason to take an event from a reader that has not run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    Pause,
    /// The reader is off in an update without a step.
    NoStep,
}

impl Queue {
    pub fn add_reader(&mut self, call: usize) {
        self.readers.insert(call);
    }

    pub fn make_output(&mut self) {
        self.is_output = true;
    }

    pub fn send(&mut self, value: u64) {
        self.held.push(Event { value, waiting: self.readers.clone(), survives: BTreeSet::new() });
    }

    pub fn unread(&self, call: usize) -> usize {
        self.held.iter().filter(|event| event.waiting.contains(&call)).count()
    }

    /// Gives a reader its next `count` events.
    pub fn take(&mut self, call: usize, count: usize) -> Vec<u64> {
        let taken = |event: &mut Event| event.waiting.remove(&call).then_some(event.value);
        self.held.iter_mut().filter_map(taken).take(count).collect()
    }

    pub fn take_all(&mut self, call: usize) -> Vec<u64> {
        self.take(call, usize::MAX)
    }

    /// Makes the events so far safe from `hazard`.
    pub fn protect(&mut self, hazard: Hazard) {
        self.held.iter_mut().for_each(|event| _ = event.survives.insert(hazard));
    }

    /// Takes from a reader all events that are not safe from `hazard`.
    pub fn skip(&mut self, call: usize, hazard: Option<Hazard>) {
        if hazard.is_some() {
            // An output's events overtake those that a reader still waits for.
            self.held.sort_by_key(|event| !event.waiting.is_empty());
        }
        let is_safe = |event: &Event| hazard.is_some_and(|one| event.survives.contains(&one));
        for event in self.held.iter_mut().filter(|event| !is_safe(event)) {
            event.waiting.remove(&call);
        }
        self.free();
    }

    /// Leaves the events that a reader still waits for.
    pub fn drain(&mut self) -> Vec<u64> {
        let passed = self.held.extract_if(.., |event| event.waiting.is_empty());
        passed.map(|event| event.value).collect()
    }

    /// "An event is freed once every reader has passed it." A reader that panics frees nothing.
    pub fn free(&mut self) {
        if !self.is_output {
            self.drain();
        }
    }

    pub fn held(&self) -> usize {
        self.held.len()
    }
}
