//! The observer that records.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use phases_core::{Clock, Method, Observer, SystemRun};
use serde::Serialize;

use crate::Recording;
use crate::recording::{Author, CALLER, Content, Entry, FrameRecord, SCHEDULE};
use crate::snapshot::delta::{self, Patched};
use crate::snapshot::encode::{Error, Open, Snapshot};

const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;

type Encode<S> = dyn Fn(&S, &mut Snapshot) -> Result<(), Error> + Send + Sync;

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
    /// By the name and the phase of each of a run's systems.
    known_authors: HashMap<Vec<(&'static str, &'static str)>, u32>,

    /// The state before the first entry.
    first_state: Patched,
    frames: VecDeque<FrameRecord>,
    entries: VecDeque<Entry>,
    frames_begun: u64,
    /// The sums over what is kept.
    kept_time: u64,
    kept_bytes: usize,
    error: Option<String>,

    latest: Snapshot,
    next: Snapshot,
    delta: Vec<u8>,
    /// From its `before` to its `after`.
    running: Option<Entry>,
    is_rendering: bool,
    /// Moves on by the time that recording takes, so that times are as if nothing recorded.
    origin: Instant,
}

enum View<S: ?Sized> {
    Whole(fn(&S, &mut Snapshot) -> Result<(), Error>),
    Given(Arc<Encode<S>>),
}

#[derive(Clone)]
struct Settings {
    longest: Duration,
    memory_limit: usize,
    ignored: Vec<String>,
}

/// The parts of the state that [`Recorder::with_fields`] records.
///
/// ```
/// # use phases_debug::{Fields, Recorder};
/// # struct Game { score: u32, lives: u32 }
/// fn recorded(game: &Game, fields: &mut Fields) {
///     fields.add("score", &game.score);
///     fields.add("lives", &game.lives);
/// }
///
/// let recorder = Recorder::with_fields(recorded);
/// ```
pub struct Fields<'a> {
    open: Open<'a>,
    outcome: Result<(), Error>,
}

impl Fields<'_> {
    /// Records `value` under the path `name`.
    pub fn add(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        if self.outcome.is_ok() {
            self.outcome = self.open.field(name, value);
        }
    }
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
        Self::of(View::Given(Arc::new(move |state, snapshot| {
            let mut fields = Fields { open: snapshot.open_struct()?, outcome: Ok(()) };
            add(state, &mut fields);
            fields.outcome.and_then(|()| fields.open.close())
        })))
    }

    fn of(view: View<S>) -> Self {
        let settings = Settings {
            longest: Duration::MAX,
            memory_limit: DEFAULT_MEMORY_LIMIT,
            ignored: Vec::new(),
        };
        Self {
            view,
            settings,
            authors: Author::built_in().into(),
            known_authors: HashMap::new(),
            first_state: Patched::default(),
            frames: VecDeque::new(),
            entries: VecDeque::new(),
            frames_begun: 0,
            kept_time: 0,
            kept_bytes: 0,
            error: None,
            latest: Snapshot::default(),
            next: Snapshot::default(),
            delta: Vec::new(),
            running: None,
            is_rendering: false,
            origin: Instant::now(),
        }
    }

    /// Keeps only the frames of the last `time`, as the updates were told it.
    #[must_use]
    pub fn keeping_last(mut self, time: Duration) -> Self {
        self.settings.longest = time;
        self
    }

    /// Forgets the oldest frames rather than hold more than `bytes` between two frames. Unless set, it is
    /// 256 MiB. Several copies of the state count towards it, and cannot be forgotten.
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

    /// The bytes that it holds.
    #[must_use]
    pub fn memory(&self) -> usize {
        let buffers = [
            &self.first_state.bytes,
            &self.first_state.earlier,
            &self.latest.bytes,
            &self.next.bytes,
            &self.delta,
        ];
        self.kept_bytes + buffers.iter().map(|buffer| buffer.capacity()).sum::<usize>()
    }

    /// Ends the recording.
    #[must_use]
    pub fn finish(self) -> Recording {
        Recording::new(Content {
            authors: self.authors,
            ignored: self.settings.ignored,
            error: self.error,
            first_state: self.first_state.bytes,
            frames: self.frames.into(),
            entries: self.entries.into(),
        })
    }

    /// A copy of what it holds so far, while it goes on recording.
    #[must_use]
    pub fn recording(&self) -> Recording {
        let copy = Self {
            authors: self.authors.clone(),
            error: self.error.clone(),
            first_state: self.first_state.clone(),
            frames: self.frames.clone(),
            entries: self.entries.clone(),
            ..self.unlimited_twin()
        };
        copy.finish()
    }

    /// An empty recorder with the same view and ignored paths, which forgets nothing.
    pub(crate) fn unlimited_twin(&self) -> Self {
        let mut twin = Self::of(match &self.view {
            View::Whole(encode) => View::Whole(*encode),
            View::Given(encode) => View::Given(encode.clone()),
        });
        twin.settings.ignored.clone_from(&self.settings.ignored);
        twin.with_memory_limit(usize::MAX)
    }

    /// Does `work` with the time standing still.
    fn unseen(&mut self, work: impl FnOnce(&mut Self, u64)) {
        let start = Instant::now();
        work(self, nanos(start - self.origin));
        self.origin += start.elapsed();
    }

    fn author_of(&mut self, run: SystemRun) -> u32 {
        let names = run.systems().map(|system| (system.name(), system.phase().name())).collect();
        *self.known_authors.entry(names).or_insert_with_key(|names| {
            let systems: Vec<&str> = names.iter().map(|(system, _)| *system).collect();
            self.authors.push(Author { system: systems.join(" + "), phase: names[0].1.into() });
            self.authors.len() as u32 - 1
        })
    }

    /// What has changed since it last looked.
    fn look(&mut self, state: &S) -> Box<[u8]> {
        self.next.clear();
        let outcome = match &self.view {
            View::Whole(encode) => encode(state, &mut self.next),
            View::Given(encode) => encode(state, &mut self.next),
        };
        if let Err(Error(problem)) = outcome {
            self.next.clear();
            let _ = format!("could not be serialized: {problem}").serialize(&mut self.next);
            self.error.get_or_insert(problem);
        }
        if self.latest.bytes.is_empty() {
            self.first_state.bytes.clone_from(&self.next.bytes);
        } else {
            delta::between(&self.latest, &self.next, &mut self.delta);
        }
        std::mem::swap(&mut self.latest, &mut self.next);
        self.delta.as_slice().into()
    }

    fn push(&mut self, entry: Entry) {
        if self.frames.is_empty() {
            self.begin_frame(entry.steps, false);
        }
        if let Some(frame) = self.frames.back_mut() {
            frame.entries += 1;
        }
        self.kept_bytes += entry.memory();
        self.entries.push_back(entry);
    }

    /// Records what has changed outside any system, if anything has.
    fn note_changes(&mut self, entry: Entry, state: &S) {
        let delta = self.look(state);
        if !delta.is_empty() {
            self.push(Entry { delta, ..entry });
        }
    }

    fn entry(&self, author: u32, steps: u64, start: u64) -> Entry {
        Entry { author, steps, start, is_rendering: self.is_rendering, ..Entry::default() }
    }

    fn begin_frame(&mut self, steps: u64, has_update: bool) {
        let number = self.frames_begun;
        self.frames_begun += 1;
        self.kept_bytes += FrameRecord::MEMORY;
        self.frames.push_back(FrameRecord {
            number,
            has_update,
            first_step: steps,
            next_step: steps,
            elapsed: 0,
            entries: 0,
        });
    }

    fn forget_old_frames(&mut self) {
        while let Some(&oldest) = self.frames.front() {
            let is_too_old = self.frames.len() > 1
                && self.kept_time - oldest.elapsed >= nanos(self.settings.longest);
            if !is_too_old && self.memory() <= self.settings.memory_limit {
                return;
            }
            self.frames.pop_front();
            self.kept_time -= oldest.elapsed;
            self.kept_bytes -= FrameRecord::MEMORY;
            for entry in self.entries.drain(..oldest.entries) {
                self.kept_bytes -= entry.memory();
                self.first_state.apply(&entry.delta);
            }
        }
    }
}

fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl<S: ?Sized> Observer<S> for Recorder<S> {
    fn begin(&mut self, method: Method, clock: &Clock, state: &S) {
        self.unseen(|this, now| {
            // A system that has panicked got no `after`.
            if let Some(entry) = this.running.take() {
                let delta = this.look(state);
                this.push(Entry { delta, has_failed: true, ..entry });
            }
            this.is_rendering = false;
            if method == Method::Update {
                this.begin_frame(clock.steps(), true);
            }
            this.note_changes(this.entry(CALLER, clock.steps(), now), state);
            this.is_rendering = method == Method::Render;
        });
    }

    fn before(&mut self, run: SystemRun, state: &S) {
        self.unseen(|this, now| {
            let author = this.author_of(run);
            let entry =
                Entry { is_in_step: run.is_in_step(), ..this.entry(author, run.steps(), now) };
            if !run.is_right_after_another() {
                this.note_changes(Entry { author: SCHEDULE, ..entry.clone() }, state);
            }
            this.running = Some(entry);
        });
    }

    fn after(&mut self, run: SystemRun, state: &S) {
        self.unseen(|this, now| {
            let Some(entry) = this.running.take() else { return };
            let delta = this.look(state);
            let duration = now.saturating_sub(entry.start);
            this.push(Entry { delta, duration, has_failed: run.has_failed(), ..entry });
        });
    }

    fn end(&mut self, method: Method, clock: &Clock, state: &S) {
        self.unseen(|this, now| {
            this.note_changes(this.entry(SCHEDULE, clock.steps(), now), state);
            if let Some(frame) = this.frames.back_mut().filter(|_| method == Method::Update) {
                frame.next_step = clock.steps();
                // A day is long enough to tell that a frame was long, and no sum of days overflows.
                frame.elapsed = nanos(clock.real_time().delta().min(Duration::from_secs(86_400)));
                this.kept_time += frame.elapsed;
            }
            this.forget_old_frames();
        });
    }
}

impl<S: ?Sized> fmt::Debug for Recorder<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("frames", &self.frames.len())
            .field("memory", &self.memory())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fields").finish_non_exhaustive()
    }
}
