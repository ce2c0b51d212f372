//! The observer that records.

mod log;
mod observer;
mod stopwatch;
mod view;
mod window;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use log::Log;
use phases_core::Method;
use serde::Serialize;
use stopwatch::Stopwatch;
pub use view::Fields;
use view::View;
pub(crate) use window::{Extent, Window};

use crate::Recording;
use crate::recording::{Author, Content, Entry, FrameRecord, Plays};
use crate::snapshot::encode::Snapshot;

const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;

/// Records what each system changes, and how long it takes.
///
/// A recorder serializes the state after each system and keeps what differs. So it also finds a write through a
/// lock, a cell or a shared `World`. Past its [memory limit](Self::with_memory_limit) it forgets the
/// oldest frames.
///
/// ```
/// # use phases_debug::Recorder;
/// # use std::time::Duration;
/// # #[derive(serde::Serialize)]
/// # struct Game;
/// let recorder = Recorder::<Game>::new().keeping_last(Duration::from_secs(10)).ignoring("particles");
/// ```
pub struct Recorder<S: ?Sized> {
    view: View<S>,
    settings: Settings,
    authors: Vec<Author>,
    /// By the index, the name and the phase of each of a run's systems.
    known_authors: HashMap<Vec<(usize, &'static str, &'static str)>, u32>,
    log: Log,
    window: Option<Window>,
    error: Option<String>,

    plays: Plays,
    frames_begun: u64,
    /// The frame that is going on, whether the log has it or not.
    frame: FrameRecord,
    /// The method that is going on. `None` for what the caller did before a render or a shutdown.
    method: Option<Method>,
    /// How often each author has rendered in this frame and changed nothing.
    quiet_renders: HashMap<u32, u32>,
    /// From its `before` to its `after`.
    running: Option<Entry>,
    /// The [`Entry::calls`] of that run.
    calls: Vec<u8>,

    latest: Snapshot,
    next: Snapshot,
    delta: Vec<u8>,
    stopwatch: Stopwatch,
}

#[derive(Clone)]
struct Settings {
    longest: Duration,
    memory_limit: usize,
    ignored: Vec<String>,
    unordered: Vec<String>,
}

impl<S: Serialize + ?Sized> Recorder<S> {
    /// A recorder of the whole state.
    #[must_use]
    pub fn new() -> Self {
        Self::of(View::Whole(|state, snapshot| state.serialize(snapshot)))
    }
}

impl<S: Serialize + ?Sized> Default for Recorder<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: ?Sized> Recorder<S> {
    /// A recorder of what `view` makes of the state, for one that is not `Serialize`.
    pub fn with_view<V: Serialize>(view: impl Fn(&S) -> V + Send + Sync + 'static) -> Self {
        Self::of(View::Given(Arc::new(move |state, snapshot| view(state).serialize(snapshot))))
    }

    /// The same for a view that borrows, and needs no struct of its own.
    ///
    /// ```
    /// # use phases_debug::Recorder;
    /// struct Game {
    ///     scores: Vec<u32>,
    ///     log: std::fs::File,
    /// }
    ///
    /// let recorder = Recorder::with_fields(|game: &Game, fields| fields.add("scores", &game.scores));
    /// ```
    pub fn with_fields(add: impl Fn(&S, &mut Fields<'_>) + Send + Sync + 'static) -> Self {
        Self::of(View::of_fields(add))
    }

    fn of(view: View<S>) -> Self {
        let settings = Settings {
            longest: Duration::MAX,
            memory_limit: DEFAULT_MEMORY_LIMIT,
            ignored: Vec::new(),
            unordered: Vec::new(),
        };
        Self {
            view,
            settings,
            authors: Author::built_in().into(),
            known_authors: HashMap::new(),
            log: Log::default(),
            window: None,
            error: None,
            plays: Plays::default(),
            frames_begun: 0,
            frame: FrameRecord::default(),
            method: None,
            quiet_renders: HashMap::new(),
            running: None,
            calls: Vec::new(),
            latest: Snapshot::default(),
            next: Snapshot::default(),
            delta: Vec::new(),
            stopwatch: Stopwatch::start(),
        }
    }

    /// Keeps only the frames of the last `time` of play. A frame counts for no longer than the clock's
    /// guard lets it play, and one that a rollback runs again does not count.
    #[must_use]
    pub fn keeping_last(mut self, time: Duration) -> Self {
        self.settings.longest = time;
        self
    }

    /// Forgets the oldest frames rather than hold more than `bytes` between two systems. Unless set, it is
    /// 256 MiB. Several copies of the state count towards it, and cannot be forgotten. A
    /// [check](crate::check) keeps to it too, and forgets nothing.
    #[must_use]
    pub fn with_memory_limit(mut self, bytes: usize) -> Self {
        self.settings.memory_limit = bytes;
        self
    }

    /// Leaves a [path](crate#paths) out of all changes and differences. It is still recorded; to save that
    /// time too, leave it out of a view.
    #[must_use]
    pub fn ignoring(mut self, path: &str) -> Self {
        self.settings.ignored.push(path.into());
        self
    }

    /// Compares the list at a [path](crate#paths) regardless of its order. That is for a set of another
    /// crate, or a map that is written as pairs. Maps, `HashSet`s and `BTreeSet`s need no mark.
    #[must_use]
    pub fn unordered(mut self, path: &str) -> Self {
        self.settings.unordered.push(path.into());
        self
    }

    /// The bytes that it holds.
    #[must_use]
    pub fn memory(&self) -> usize {
        let buffers = [&self.latest.bytes, &self.next.bytes, &self.delta, &self.calls];
        self.log.memory() + buffers.iter().map(|buffer| buffer.capacity()).sum::<usize>()
    }

    /// Ends the recording.
    #[must_use]
    pub fn finish(mut self) -> Recording {
        let log = std::mem::take(&mut self.log);
        self.recording_of(log)
    }

    /// A copy of what it holds so far, while it goes on recording.
    #[must_use]
    pub fn recording(&self) -> Recording {
        self.recording_of(self.log.clone())
    }

    fn recording_of(&self, log: Log) -> Recording {
        let spare_memory = self.settings.memory_limit.saturating_sub(log.memory());
        let content = Content {
            authors: self.authors.clone(),
            ignored: self.settings.ignored.clone(),
            error: self.error.clone(),
            first_state: log.first_state,
            frames: log.frames.iter().map(|frame| frame.record).collect(),
            entries: log.entries.into(),
            unordered: self.settings.unordered.clone(),
            until: None,
        };
        Recording::new(content, spare_memory)
    }

    /// Has `play` run with a recorder like this one, which keeps the frames from `start` on. It has half
    /// of the memory, so that two such recordings fit.
    pub(crate) fn record_window(
        &self,
        start: u64,
        play: impl FnOnce(&mut Self),
    ) -> (Recording, Window) {
        let mut twin = Self::of(self.view.clone());
        twin.settings =
            Settings { memory_limit: self.settings.memory_limit / 2, ..self.settings.clone() };
        twin.window = Some(Window { start, ..Window::default() });
        play(&mut twin);
        let window = twin.window.take().unwrap_or_default();
        (twin.finish(), window)
    }
}

impl<S: ?Sized> fmt::Debug for Recorder<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("frames", &self.log.frames.len())
            .field("memory", &self.memory())
            .finish_non_exhaustive()
    }
}
