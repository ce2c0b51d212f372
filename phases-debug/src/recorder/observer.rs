//! What a recorder does at each of the schedule's hooks.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use phases_core::{Clock, Method, Observer, SystemInfo, SystemRun};

use super::Recorder;
use super::stopwatch::nanos;
use crate::recording::{Author, CALLER, Entry, FrameRecord, Member, SCHEDULE, UNKNOWN_TIME};
use crate::snapshot::delta;

/// How often a render system is listed in one frame, unless it changes something. A game may pause by
/// only rendering, and then one frame lasts as long as the pause.
const MOST_QUIET_RENDERS: u32 = 16;
/// Shrinking a buffer below this is not worth its time.
const SMALL_BUFFER: usize = 64;
/// A day is long enough to tell that a frame was long, and no sum of days overflows.
const LONGEST_FRAME: Duration = Duration::from_secs(86_400);

impl<S: ?Sized> Observer<S> for Recorder<S> {
    fn begin(&mut self, method: Method, clock: &Clock, state: &S) {
        self.unseen(|this, now| {
            // A system that has panicked got no `after`, and its method no `end`.
            match this.running.take().map(|entry| Entry { has_failed: true, ..entry }) {
                // It only borrowed the state, so what has changed since is the caller's.
                Some(entry) if entry.is_rendering => this.push(entry),
                Some(entry) => this.end_run(entry, state),
                None => {}
            }
            this.method = Some(method).filter(|&method| method == Method::Update);
            if method == Method::Update || this.frames_begun == 0 {
                this.begin_frame(clock, state);
            }
            this.note_changes(this.entry(CALLER, clock.steps(), now), state);
            this.method = Some(method);
        });
    }

    fn before(&mut self, run: SystemRun, state: &S) {
        self.unseen(|this, now| {
            if this.method == Some(Method::Update) {
                this.plays.advance(run.steps());
                // If a system panics, this is as far as the frame came.
                let steps = run.steps().saturating_add(run.is_in_step().into());
                this.frame.next_step = steps;
            }
            let author = this.author_of(run);
            let entry =
                Entry { is_in_step: run.is_in_step(), ..this.entry(author, run.steps(), now) };
            if !run.is_right_after_another() {
                this.note_changes(Entry { author: SCHEDULE, ..entry.clone() }, state);
            }
            this.running = Some(entry);
            this.calls.clear();
        });
    }

    fn calling(&mut self, position: usize) {
        let row_len = self.row_len();
        self.calls.resize(self.calls.len().max(row_len), 0);
        let row = self.calls.len() - row_len;
        if let Some(byte) = self.calls.get_mut(row + position / 8) {
            *byte |= 1 << (position % 8);
        }
    }

    fn next_element(&mut self) {
        let row_len = self.row_len();
        self.calls.resize(self.calls.len().max(row_len) + row_len, 0);
    }

    fn after(&mut self, run: SystemRun, state: &S) {
        self.unseen(|this, now| {
            let Some(entry) = this.running.take() else { return };
            let duration = now.saturating_sub(entry.start);
            this.end_run(Entry { duration, has_failed: run.has_failed(), ..entry }, state);
        });
    }

    fn end(&mut self, method: Method, clock: &Clock, state: &S) {
        self.unseen(|this, now| {
            this.note_changes(this.entry(SCHEDULE, clock.steps(), now), state);
            if method == Method::Update {
                this.end_update(clock);
            }
            this.keep_within_memory();
        });
    }
}

impl<S: ?Sized> Recorder<S> {
    /// Does `work` with the time standing still.
    fn unseen(&mut self, work: impl FnOnce(&mut Self, u64)) {
        let (stop, now) = self.stopwatch.stop();
        work(self, now);
        self.stopwatch.resume(stop);
    }

    fn begin_frame(&mut self, clock: &Clock, state: &S) {
        let (steps, has_update) = (clock.steps(), self.method == Some(Method::Update));
        let play = self.plays.begin_update(steps, || {
            self.view.encode(state, &mut self.next);
            let mut hasher = DefaultHasher::new();
            self.next.bytes.hash(&mut hasher);
            hasher.finish()
        });
        self.frame = FrameRecord {
            number: self.frames_begun,
            has_update,
            first_step: steps,
            next_step: steps,
            elapsed: UNKNOWN_TIME,
            play,
            real_start: Some(nanos(clock.real_time().elapsed())),
            ..FrameRecord::default()
        };
        self.frames_begun += 1;
        self.quiet_renders.clear();
        if self.is_recording() {
            self.log.begin_frame(self.frame);
        }
    }

    fn end_update(&mut self, clock: &Clock) {
        let real = clock.real_time();
        let elapsed = real.delta().min(LONGEST_FRAME);
        let is_replaced = Some(nanos(real.elapsed())) < self.frame.real_start;
        if !is_replaced && !real.elapsed().is_zero() {
            self.frame.elapsed = nanos(elapsed);
        }
        self.frame.next_step = clock.steps();
        let is_rerun = self.plays.end_update(clock.steps(), is_replaced)
            && self.frame.first_step < clock.steps();
        self.note_progress();
        match &mut self.window {
            Some(window) => window.extent.add(&self.frame),
            None if is_rerun => {}
            None => {
                // Of a frame that stalls, only so much is played.
                let guard = clock.step_delta().saturating_mul(clock.max_steps());
                self.log.add_played(nanos(elapsed.min(guard)));
                self.log.keep_last(nanos(self.settings.longest));
            }
        }
    }

    /// Tells the log how far the update has come.
    fn note_progress(&mut self) {
        let is_recording = self.is_recording();
        if let Some(kept) = self.log.current_frame().filter(|_| is_recording) {
            (kept.next_step, kept.elapsed) = (self.frame.next_step, self.frame.elapsed);
        }
    }

    fn is_recording(&self) -> bool {
        self.window
            .as_ref()
            .is_none_or(|window| self.frame.number >= window.start && !window.is_full)
    }

    fn author_of(&mut self, run: SystemRun) -> u32 {
        let key = |system: SystemInfo| (system.index(), system.name(), system.phase().name());
        *self.known_authors.entry(run.systems().map(key).collect()).or_insert_with(|| {
            let member = |system: SystemInfo| Member {
                name: system.name().into(),
                reads: system.reads().map(String::from).collect(),
                writes: system.writes().map(String::from).collect(),
            };
            self.authors.push(Author {
                system: Vec::from_iter(run.systems().map(SystemInfo::name)).join(" + "),
                phase: run.system().phase().name().into(),
                members: run.systems().map(member).collect(),
                collection: run.collection().map(String::from),
            });
            self.authors.len() as u32 - 1
        })
    }

    /// The bytes of a row of `calls`, for the run that is going on.
    fn row_len(&self) -> usize {
        self.running.as_ref().map_or(0, |entry| self.authors[entry.author as usize].row_len())
    }

    fn entry(&self, author: u32, steps: u64, start: u64) -> Entry {
        let is_rendering = self.method == Some(Method::Render);
        Entry { author, steps, start, is_rendering, ..Entry::default() }
    }

    fn end_run(&mut self, entry: Entry, state: &S) {
        let delta = self.look(state);
        if entry.is_rendering && delta.is_empty() && !entry.has_failed {
            let count = self.quiet_renders.entry(entry.author).or_default();
            *count = count.saturating_add(1);
            if *count > MOST_QUIET_RENDERS {
                return;
            }
        }
        let calls = if delta.is_empty() { Box::default() } else { self.calls.as_slice().into() };
        self.calls.shrink_to(2 * self.calls.len().max(SMALL_BUFFER));
        self.push(Entry { delta, calls, ..entry });
    }

    /// Records what has changed outside any system, if anything has.
    fn note_changes(&mut self, entry: Entry, state: &S) {
        let delta = self.look(state);
        if !delta.is_empty() {
            self.push(Entry { delta, ..entry });
        }
    }

    /// What has changed since it last looked.
    fn look(&mut self, state: &S) -> Box<[u8]> {
        if !self.is_recording() {
            return Box::default();
        }
        let problem = self.view.encode(state, &mut self.next);
        self.error = self.error.take().or(problem);
        if self.latest.bytes.is_empty() {
            self.log.first_state.clone_from(&self.next.bytes);
        } else {
            delta::between(&self.latest, &self.next, &mut self.delta);
        }
        std::mem::swap(&mut self.latest, &mut self.next);
        let delta = self.delta.as_slice().into();
        // A state that was large for a moment must not keep its room.
        let len = self.latest.bytes.len().max(SMALL_BUFFER);
        for buffer in [&mut self.latest.bytes, &mut self.next.bytes, &mut self.delta] {
            if buffer.capacity() > 2 * len {
                buffer.truncate(len);
                buffer.shrink_to(len);
            }
        }
        delta
    }

    fn push(&mut self, entry: Entry) {
        if self.is_recording() {
            self.note_progress();
            self.log.push(entry, self.method == Some(Method::Update));
            self.keep_within_memory();
        }
    }

    fn keep_within_memory(&mut self) {
        let room = self.settings.memory_limit.saturating_sub(self.memory() - self.log.memory());
        let is_recording = self.is_recording();
        match &mut self.window {
            None => self.log.keep_within(room),
            Some(window) if is_recording && self.log.memory() > room => {
                window.is_full = true;
                self.log.drop_current_frame();
            }
            Some(_) => {}
        }
    }
}
