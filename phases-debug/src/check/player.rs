//! Plays a game for a check, and compares two runs of it.
//!
//! If a run does not fit in the recorder's memory, both are played again for each part that does.

use std::time::Duration;

use super::{Failure, Frames};
use crate::recorder::{Extent, Window};
use crate::recording::{Coverage, UNKNOWN_TIME, Undone};
use crate::{Difference, Frame, Recorder, Recording};

pub(super) struct Player<'r, S: ?Sized, P> {
    recorder: &'r Recorder<S>,
    /// Is also told whether it plays the second run of a comparison.
    play: P,
    /// The first run of the last comparison, if all of it fit.
    reference: Option<Part>,
}

/// One window of one run.
pub(super) struct Part {
    pub recording: Recording,
    pub window: Window,
    frames: Frames,
}

/// Why two runs are not the same.
pub(super) enum Mismatch {
    /// With the two recordings that have it.
    State(Box<Difference>, Box<[Recording; 2]>),
    /// The states agree as far as they go, but the frames do not.
    Frames(String),
}

impl Mismatch {
    pub fn into_failure(self, problem: &str) -> Failure {
        match self {
            Self::State(difference, _) => Failure::of_difference(problem, &difference),
            Self::Frames(how) => Failure::plain(format!("{problem}: {how}")),
        }
    }
}

impl<'r, S: ?Sized, P: FnMut(&mut Recorder<S>, Frames, bool)> Player<'r, S, P> {
    pub fn new(recorder: &'r Recorder<S>, play: P) -> Self {
        Self { recorder, play, reference: None }
    }

    pub fn record(
        &mut self,
        frames: &Frames,
        start: u64,
        is_second: bool,
    ) -> Result<Part, Failure> {
        let play = |recorder: &mut Recorder<S>| (self.play)(recorder, frames.clone(), is_second);
        let (recording, window) = self.recorder.record_window(start, play);
        if let Some(error) = recording.error() {
            return Err(Failure::plain(format!("the state could not be serialized: {error}")));
        }
        if window.is_full && recording.frames().len() == 0 {
            return Err(too_little_memory());
        }
        Ok(Part { recording, window, frames: frames.clone() })
    }

    /// Compares all that two runs have in common. If they agree, it tells how far each went.
    pub fn compare(
        &mut self,
        frames: [&Frames; 2],
        undone: Undone,
    ) -> Result<Result<[Extent; 2], Mismatch>, Failure> {
        let (mut starts, mut runs) = ([0, 0], 0);
        loop {
            let ours = match self.reference.take().filter(|kept| kept.frames == *frames[0]) {
                Some(kept) => kept,
                None => self.record(frames[0], starts[0], false)?,
            };
            let theirs = self.record(frames[1], starts[1], true)?;
            let covered = match ours.recording.judge(&theirs.recording, undone) {
                Ok(covered) => covered,
                Err(found) => {
                    return Ok(Err(Mismatch::State(
                        found,
                        [ours.recording, theirs.recording].into(),
                    )));
                }
            };
            runs += covered.runs;
            if let Some(how) =
                unlike_frames([&ours, &theirs], covered).filter(|_| undone == Undone::Compared)
            {
                return Ok(Err(Mismatch::Frames(how)));
            }
            let next = next_starts([&ours, &theirs], covered, undone);
            let extents = [&ours, &theirs].map(|part| part.window.extent.clone());
            self.reference =
                Some(ours).filter(|part| part.window.start == 0 && !part.window.is_full);
            match next {
                Some(next) if next == starts => return Err(too_little_memory()),
                Some(next) => starts = next,
                None if runs == 0 => return Err(Failure::plain(NOTHING_RAN)),
                None => return Ok(Ok(extents)),
            }
            self.reference.take_if(|_| starts[0] > 0);
        }
    }
}

const NOTHING_RAN: &str = "the runs have no system to compare; pass the recorder to `update_with`, \
                           and play long enough for a step";

fn too_little_memory() -> Failure {
    Failure::plain(
        "one frame takes more than half of the recorder's memory; raise `with_memory_limit`",
    )
}

/// The frames at which the next windows begin. `None` if a run has been compared to its end.
fn next_starts(parts: [&Part; 2], covered: Coverage, undone: Undone) -> Option<[u64; 2]> {
    let [ours, theirs] = parts.map(|part| part.recording.frames().next_back());
    let lasts = [ours?, theirs?];
    let ends = lasts.map(|last| (last.record().play, last.steps().end));
    let next = [0, 1].map(|side| {
        // Steps are all that is compared of unlike frames, so the run that is behind is done.
        let is_behind = undone == Undone::LeftOut && ends[side] <= ends[1 - side];
        let rest = covered.rest[side].unwrap_or(parts[side].window.start);
        if is_behind { lasts[side].number() + 1 } else { rest }
    });
    let is_over = |side: usize| next[side] > lasts[side].number() && !parts[side].window.is_full;
    (!is_over(0) && !is_over(1)).then_some(next)
}

/// How two runs that were given the same frames differ in them.
fn unlike_frames(parts: [&Part; 2], covered: Coverage) -> Option<String> {
    let describe = |frame: Frame<'_>| {
        let (steps, nanos) = (frame.steps(), frame.record().elapsed);
        match nanos {
            UNKNOWN_TIME => format!("steps {steps:?}"),
            _ => format!("steps {steps:?} in {:?}", Duration::from_nanos(nanos)),
        }
    };
    if let [Some(ours), Some(theirs)] =
        parts.map(|part| part.recording.frames().nth(covered.frames))
    {
        let [here, there] = [ours, theirs].map(describe);
        return Some(format!("frame {} has {here} here, and {there} there", ours.number()));
    }
    let is_last =
        |part: &Part| !part.window.is_full && part.recording.frames().len() == covered.frames;
    let [here, there] = parts.map(|part| part.window.extent.frames);
    (here != there && parts.into_iter().any(is_last))
        .then(|| format!("the run has {here} frames here, and {there} there"))
}
