//! Going through a recording by frames and by systems.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::time::Duration;

use super::replay::Replay;
use super::{Author, Change, Entry, FrameRecord, Recording};
use crate::Value;
use crate::snapshot::Node;

impl Recording {
    /// The frames that it holds, oldest first.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = Frame<'_>> + ExactSizeIterator + Clone {
        (0..self.content.frames.len()).map(|index| Frame { recording: self, index })
    }

    /// The frame with that [number](Frame::number), unless it was forgotten.
    #[must_use]
    pub fn frame(&self, number: u64) -> Option<Frame<'_>> {
        let index = self.content.frames.binary_search_by_key(&number, |frame| frame.number).ok()?;
        Some(Frame { recording: self, index })
    }

    /// The `count` frames whose systems took longest, slowest first.
    #[must_use]
    pub fn slowest_frames(&self, count: usize) -> Vec<Frame<'_>> {
        let mut frames: Vec<Frame<'_>> = self.frames().collect();
        frames.sort_by_cached_key(|frame| Reverse(frame.duration()));
        frames.truncate(count);
        frames
    }

    /// The state after the first `position` entries.
    fn state_at(&self, position: usize) -> Value {
        Value::of(Node::new(Replay::at(self, position).state_at(position)))
    }
}

/// One update, and the rendering after it.
///
/// ```
/// # use phases::{schedule, system};
/// # #[system]
/// # fn add(#[state] count: &mut u32) { *count += 1 }
/// # schedule! { struct GameLoop { state: u32, observe: true, systems: [add, #[again] add] } }
/// # let mut recorder = phases_debug::Recorder::new();
/// # GameLoop::new().tick_with(&mut 0, &mut recorder);
/// # let recording = recorder.finish();
/// let frame = recording.frame(0).unwrap();
/// let backwards = frame.runs().rev().map(|run| run.state_after().to_string());
/// assert!(backwards.eq(["2", "1"]));
/// ```
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(super) recording: &'a Recording,
    index: usize,
}

impl<'a> Frame<'a> {
    pub(crate) fn record(self) -> &'a FrameRecord {
        &self.recording.content.frames[self.index]
    }

    pub(super) fn entries(self) -> Range<usize> {
        let start = self.recording.frame_starts[self.index];
        start..start + self.record().entries
    }

    /// The frame's number, from 0 where the recorder began.
    #[must_use]
    pub fn number(self) -> u64 {
        self.record().number
    }

    /// The numbers of the steps that it ran.
    #[must_use]
    pub fn steps(self) -> Range<u64> {
        self.record().first_step..self.record().next_step
    }

    /// What ran in it, in order.
    pub fn runs(self) -> impl DoubleEndedIterator<Item = Run<'a>> + ExactSizeIterator + Clone {
        self.entries().map(move |index| Run { recording: self.recording, index })
    }

    /// The state that it left, also if nothing ran in it.
    #[must_use]
    pub fn state_after(self) -> Value {
        self.recording.state_at(self.entries().end)
    }

    /// The time of all its systems, without that of recording them.
    #[must_use]
    pub fn duration(self) -> Duration {
        self.runs().map(Run::duration).fold(Duration::ZERO, Duration::saturating_add)
    }

    /// The time that each system took, the longest first.
    #[must_use]
    pub fn durations(self) -> Vec<(&'a str, Duration)> {
        let mut sums: BTreeMap<&str, Duration> = BTreeMap::new();
        for run in self.runs().filter(|run| run.is_system()) {
            let sum = sums.entry(run.system()).or_default();
            *sum = sum.saturating_add(run.duration());
        }
        let mut sums: Vec<(&str, Duration)> = sums.into_iter().collect();
        sums.sort_by_key(|&(_, duration)| Reverse(duration));
        sums
    }
}

/// One run of a system. What is changed outside any system is a run too, of `the caller` or of
/// `the schedule`.
///
/// ```
/// # use phases::{schedule, system};
/// # #[derive(serde::Serialize)]
/// # struct Game { hp: u32 }
/// # #[system(order = OnCollision)]
/// # fn spikes(hp: &mut u32, #[host] damage: &u32) { *hp -= damage }
/// # schedule! { struct GameLoop { state: Game, host: u32, observe: true, systems: [spikes] } }
/// # let record = |mut damage| {
/// #     let mut recorder = phases_debug::Recorder::new();
/// #     GameLoop::new().tick_with(&mut Game { hp: 3 }, &mut damage, &mut recorder);
/// #     recorder.finish()
/// # };
/// # let recording = record(1);
/// let run = recording.frame(0).unwrap().runs().next().unwrap();
/// assert_eq!(run.system(), "spikes");
/// assert_eq!(run.state_after().get("hp").unwrap().as_f64(), Some(2.0));
/// ```
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub(super) recording: &'a Recording,
    pub(super) index: usize,
}

impl<'a> Run<'a> {
    pub(super) fn entry(self) -> &'a Entry {
        &self.recording.content.entries[self.index]
    }

    pub(super) fn author(self) -> &'a Author {
        self.recording.author(self.entry())
    }

    /// The system's name in the plan. For a loop that was observed as a whole, all of its names, as in `a + b`.
    #[must_use]
    pub fn system(self) -> &'a str {
        &self.author().system
    }

    /// The name of its phase. It is empty for the caller and the schedule.
    #[must_use]
    pub fn phase(self) -> &'a str {
        &self.author().phase
    }

    /// False for the caller and the schedule.
    #[must_use]
    pub fn is_system(self) -> bool {
        self.entry().is_system()
    }

    /// The number of steps that were completed, which in a step is the step's own number.
    #[must_use]
    pub fn steps(self) -> u64 {
        self.entry().steps
    }

    /// The frame that it is in.
    #[must_use]
    pub fn frame(self) -> Frame<'a> {
        let later = self.recording.frame_starts.partition_point(|&start| start <= self.index);
        Frame { recording: self.recording, index: later - 1 }
    }

    /// How long it took.
    #[must_use]
    pub fn duration(self) -> Duration {
        Duration::from_nanos(self.entry().duration)
    }

    /// Whether it returned an error or panicked.
    #[must_use]
    pub fn has_failed(self) -> bool {
        self.entry().has_failed
    }

    /// What it changed.
    #[must_use]
    pub fn changes(self) -> Vec<Change> {
        let mut replay = Replay::at(self.recording, self.index);
        self.changes_by(&mut replay, &self.recording.filter(""), usize::MAX)
    }

    /// The state that it found.
    #[must_use]
    pub fn state_before(self) -> Value {
        self.recording.state_at(self.index)
    }

    /// The state that it left.
    #[must_use]
    pub fn state_after(self) -> Value {
        self.recording.state_at(self.index + 1)
    }

    /// The run before it, in its frame or an earlier one.
    #[must_use]
    pub fn previous(self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, ..self })
    }

    /// The run after it.
    #[must_use]
    pub fn next(self) -> Option<Self> {
        let index = self.index + 1;
        (index < self.recording.content.entries.len()).then_some(Self { index, ..self })
    }
}

/// As in `step 412, OnCollision, spikes`.
impl fmt::Display for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.culprit().fmt(f)
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {}, steps {:?}", self.number(), self.steps())
    }
}
