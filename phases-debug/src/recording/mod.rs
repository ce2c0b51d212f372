//! A finished recording, and the questions that it answers.

mod blame;
mod changes;
mod compare;
mod content;
mod decode;
mod file;
mod frames;
mod judge;
mod moments;
mod plays;
mod replay;
mod trace;

use std::fmt;

pub use changes::Change;
pub use compare::{Comparison, Difference};
pub(crate) use content::{
    Author, CALLER, Content, Entry, FrameRecord, Member, SCHEDULE, UNKNOWN_TIME,
};
pub use file::FileError;
pub use frames::{Frame, Run};
pub(crate) use moments::{Coverage, Undone};
pub(crate) use plays::Plays;
use replay::Landmarks;

use crate::Value;
use crate::snapshot::diff::Filter;
use crate::snapshot::{Node, Pattern};

/// What a [`Recorder`](crate::Recorder) saw: the state after each system of each frame.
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
/// for change in recording.changes_of("hp") {
///     println!("{change}");
/// }
/// for frame in recording.slowest_frames(3) {
///     println!("frame {}: {:?}", frame.number(), frame.durations());
/// }
/// ```
#[derive(Clone)]
pub struct Recording {
    content: Content,
    /// The position of each frame's first entry.
    frame_starts: Vec<usize>,
    landmarks: Landmarks,
}

impl Recording {
    /// It may use `spare_memory` bytes to answer questions faster.
    pub(crate) fn new(content: Content, spare_memory: usize) -> Self {
        let mut next = 0;
        let starts = content.frames.iter().map(|frame| {
            next += frame.entries;
            next - frame.entries
        });
        Self { frame_starts: starts.collect(), content, landmarks: Landmarks::new(spare_memory) }
    }

    /// The state before its first frame.
    #[must_use]
    pub fn first_state(&self) -> Value {
        Value::of(Node::new(&self.content.first_state))
    }

    /// Why the state could not be serialized, if that ever happened. At those moments, the recorded
    /// state is a string that says so.
    #[must_use]
    pub fn error(&self) -> Option<&str> {
        self.content.error.as_deref()
    }

    /// The paths that are left out of changes and differences.
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.content.ignored.iter().map(String::as_str)
    }

    /// Leaves one more [path](crate#paths) out.
    #[must_use]
    pub fn ignoring(mut self, path: &str) -> Self {
        self.content.ignored.push(path.into());
        self
    }

    /// Compares the list at a [path](crate#paths) regardless of its order.
    #[must_use]
    pub fn unordered(mut self, path: &str) -> Self {
        self.content.unordered.push(path.into());
        self
    }

    /// Cuts off its end from the step `step` on. A [comparison](Self::compare) must then reach that step.
    ///
    /// With rollback, the last steps are guesses, on which two peers need not agree. Cut each recording
    /// at the first step that is not confirmed.
    #[must_use]
    pub fn until_step(self, step: u64) -> Self {
        let mut content = self.content;
        let is_early = |frame: &FrameRecord| {
            frame.has_update && (frame.first_step < step || frame.next_step <= step)
        };
        let kept = content.frames.iter().rposition(is_early).map_or(0, |last| last + 1);
        content.frames.truncate(kept);
        content.entries.truncate(self.frame_starts.get(kept).copied().unwrap_or(usize::MAX));
        if let Some(last) = content.frames.last_mut().filter(|last| last.next_step > step) {
            let start = self.frame_starts[kept - 1];
            let entries =
                content.entries[start..].iter().take_while(|one| one.steps < step).count();
            content.entries.truncate(start + entries);
            *last = FrameRecord {
                entries,
                after_update: 0,
                next_step: step,
                is_partial: true,
                ..*last
            };
        }
        content.until = Some(content.until.map_or(step, |earlier| earlier.min(step)));
        Self::new(content, self.landmarks.room)
    }

    fn filter(&self, only: &str) -> Filter {
        let patterns = |paths: &[String]| paths.iter().map(|path| Pattern::new(path)).collect();
        Filter {
            only: Pattern::new(only),
            ignored: patterns(&self.content.ignored),
            unordered: patterns(&self.content.unordered),
            ..Filter::default()
        }
    }

    fn author(&self, entry: &Entry) -> &Author {
        &self.content.authors[entry.author as usize]
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("frames", &self.content.frames.len())
            .field("runs", &self.content.entries.len())
            .finish_non_exhaustive()
    }
}
