//! Which moments of two runs are compared. `diff` and every check go by this.
//!
//! 1. Each [play](super::Plays) is compared with the play of the same number, without the frames that a
//!    rollback undid.
//! 2. From the first frame that both have, and for as long as their frames are *alike*, the whole
//!    states must be equal: around each system that runs in both, and at the end of each update.
//! 3. After that only the steps have something in common. In each step that both have, every system
//!    must have the same effect, also one that runs in only one of the two.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::{Frame, FrameRecord, Recording, Run, UNKNOWN_TIME};

pub(super) enum Moment {
    /// The states after that many entries must be equal.
    Whole([usize; 2]),
    /// A system of a step.
    Step(Pair),
}

/// The entry of one system in each recording. The range is empty where the system did not run.
pub(super) type Pair = [Range<usize>; 2];

fn is_in_both(pair: &Pair) -> bool {
    pair.iter().all(|entries| !entries.is_empty())
}

/// What becomes of the frames that a rollback undid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undone {
    LeftOut,
    /// The runs should be the same in every frame, so rule 1 is not needed and rule 3 does not apply.
    Compared,
}

/// How much of two recordings was compared.
#[derive(Clone, Copy, Default)]
pub(crate) struct Coverage {
    /// The frames that were alike.
    pub frames: usize,
    pub steps: u64,
    /// The runs of systems.
    pub runs: usize,
    /// The frames were alike until one run ended, and the other has more.
    pub has_surplus: bool,
    /// For each recording, the number of the first frame that was not compared to its end, if any was.
    pub rest: [Option<u64>; 2],
}

/// The frames that are compared, oldest first.
pub(super) fn frames_of(recording: &Recording, undone: Undone) -> Vec<Frame<'_>> {
    let mut frames: Vec<Frame<'_>> = Vec::new();
    for frame in recording.frames() {
        while undone == Undone::LeftOut
            && frames.pop_if(|earlier| undoes(frame.record(), earlier.record())).is_some()
        {}
        frames.push(frame);
    }
    frames
}

fn undoes(frame: &FrameRecord, earlier: &FrameRecord) -> bool {
    let is_back_in_time = (earlier.real_start.zip(frame.real_start)).is_some_and(|(then, now)| {
        now < then || now == then && (1..UNKNOWN_TIME).contains(&earlier.elapsed)
    });
    frame.has_update
        && frame.play == earlier.play
        && (frame.first_step < earlier.next_step || is_back_in_time)
}

/// Whether two frames begin at one step and were given the same time, as far as is known.
fn begin_alike(ours: &FrameRecord, theirs: &FrameRecord) -> bool {
    ours.first_step == theirs.first_step
        && (ours.elapsed == theirs.elapsed
            || [ours.elapsed, theirs.elapsed].contains(&UNKNOWN_TIME))
        && !ours.is_partial
        && !theirs.is_partial
}

fn are_alike(ours: &FrameRecord, theirs: &FrameRecord) -> bool {
    begin_alike(ours, theirs)
        && (ours.next_step, ours.elapsed) == (theirs.next_step, theirs.elapsed)
}

/// Shows `visit` the moments in order, until it breaks.
pub(super) fn walk<B>(
    frames: [&[Frame<'_>]; 2],
    undone: Undone,
    visit: &mut dyn FnMut(Moment) -> ControlFlow<B>,
) -> ControlFlow<B, Coverage> {
    let mut walk = Walk { visit, coverage: Coverage::default() };
    if frames.iter().all(|own| own.first().is_some_and(|first| is_start(first.record()))) {
        (walk.visit)(Moment::Whole([0, 0]))?;
    }
    if undone == Undone::Compared {
        walk.alike_frames(frames, true)?;
        return Continue(walk.coverage);
    }
    let [ours, theirs] = frames.map(plays);
    for own in ours {
        let number = |play: &&[Frame<'_>]| play[0].record().play;
        if let Ok(position) = theirs.binary_search_by_key(&number(&own), number) {
            walk.play([own, theirs[position]])?;
        }
    }
    Continue(walk.coverage)
}

/// Shows `visit` each system of two runs that have the same frames, as for a [`Moment::Step`].
pub(super) fn each_system<B>(
    frames: [&[Frame<'_>]; 2],
    visit: &mut dyn FnMut(Pair) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let both = frames[0].iter().zip(frames[1]);
    both.flat_map(|(ours, theirs)| {
        pairs([ours.recording, theirs.recording], [ours.entries(), theirs.entries()])
    })
    .try_for_each(visit)
}

pub(super) fn plays<'f, 'a>(frames: &'f [Frame<'a>]) -> Vec<&'f [Frame<'a>]> {
    frames.chunk_by(|first, second| first.record().play == second.record().play).collect()
}

/// Whether the recorder was there when the game began, and has forgotten nothing.
fn is_start(frame: &FrameRecord) -> bool {
    (frame.number, frame.first_step, frame.real_start.unwrap_or(0)) == (0, 0, 0)
        && !frame.is_partial
}

/// The positions of the first frame that both have. One of them begins with it.
fn first_shared(frames: [&[Frame<'_>]; 2]) -> Option<[usize; 2]> {
    let facts =
        frames.map(|own| own.first().map(|first| (first.number(), first.record().real_start)));
    if facts[0] == facts[1] && begin_alike(frames[0].first()?.record(), frames[1][0].record()) {
        return Some([0, 0]);
    }
    let find = |own: &[Frame<'_>], others: &[Frame<'_>]| {
        let first = own.iter().position(|frame| !frame.record().is_partial)?;
        let wanted = own[first].record();
        // The frames of a pause all have the same steps.
        let is_it = |other: &FrameRecord| match wanted.real_start.zip(other.real_start) {
            _ if wanted.first_step != wanted.next_step => true,
            Some((ours, theirs)) => ours == theirs,
            None => wanted.number == other.number,
        };
        let others = others.iter().map(|frame| frame.record()).enumerate();
        let found = others.filter(|(_, other)| are_alike(wanted, other) && is_it(other));
        let (second, _) = found.min_by_key(|(_, other)| other.number.abs_diff(wanted.number))?;
        Some([first, second])
    };
    let [ours, theirs] = frames;
    find(ours, theirs).or_else(|| find(theirs, ours).map(|[theirs, ours]| [ours, theirs]))
}

struct Walk<'v, B> {
    visit: &'v mut dyn FnMut(Moment) -> ControlFlow<B>,
    coverage: Coverage,
}

impl<B> Walk<'_, B> {
    fn play(&mut self, mut frames: [&[Frame<'_>]; 2]) -> ControlFlow<B> {
        if let Some(starts) = first_shared(frames) {
            frames = [0, 1].map(|side| &frames[side][starts[side]..]);
            let count = self.alike_frames(frames, false)?;
            frames = frames.map(|own| &own[count..]);
            self.coverage.has_surplus |= frames[0].is_empty() != frames[1].is_empty();
        }
        self.steps(frames)
    }

    /// Returns how many there are. `is_exact` also compares the end of each, after any rendering.
    fn alike_frames(&mut self, frames: [&[Frame<'_>]; 2], is_exact: bool) -> ControlFlow<B, usize> {
        let earlier = self.coverage.frames;
        for (&ours, &theirs) in frames[0].iter().zip(frames[1]) {
            let recordings = [ours.recording, theirs.recording];
            let ends = [ours, theirs].map(|frame| frame.entries().end);
            let updates = [ours, theirs].map(|frame| {
                frame.entries().start..frame.entries().end - frame.record().after_update
            });
            let update_ends = [updates[0].end, updates[1].end];
            let runs = pairs(recordings, updates).into_iter();
            if !are_alike(ours.record(), theirs.record()) {
                // A system may be the reason why the two have run other steps.
                if begin_alike(ours.record(), theirs.record()) {
                    self.around(runs.take_while(is_in_both))?;
                }
                break;
            }
            self.around(runs)?;
            (self.visit)(Moment::Whole(update_ends))?;
            self.around(pairs(recordings, [0, 1].map(|side| update_ends[side]..ends[side])))?;
            if is_exact {
                (self.visit)(Moment::Whole(ends))?;
            }
            let steps = ours.steps().end.saturating_sub(ours.steps().start);
            self.coverage.frames += 1;
            self.coverage.steps = self.coverage.steps.saturating_add(steps);
            self.coverage.rest = [ours, theirs].map(|frame| frame.number().checked_add(1));
        }
        Continue(self.coverage.frames - earlier)
    }

    /// Compares the states around each system that runs in both.
    fn around(&mut self, runs: impl IntoIterator<Item = Pair>) -> ControlFlow<B> {
        for pair in runs {
            self.coverage.runs += 1;
            if is_in_both(&pair) {
                let [ours, theirs] = pair;
                (self.visit)(Moment::Whole([ours.start, theirs.start]))?;
                (self.visit)(Moment::Whole([ours.end, theirs.end]))?;
            }
        }
        Continue(())
    }

    fn steps(&mut self, frames: [&[Frame<'_>]; 2]) -> ControlFlow<B> {
        let mut sides = frames.map(|own| own.iter().filter_map(|&frame| Steps::of(frame)));
        let (mut ours, mut theirs) = (sides[0].next(), sides[1].next());
        while let (Some(own), Some(other)) = (&mut ours, &mut theirs) {
            let shared =
                own.numbers.start.max(other.numbers.start)..own.numbers.end.min(other.numbers.end);
            let recordings = [own.frame.recording, other.frame.recording];
            let mut next = shared.start;
            while let Some(step) = [&mut *own, &mut *other]
                .into_iter()
                .filter_map(|side| side.skip_to(next))
                .min()
                .filter(|&step| step < shared.end)
            {
                for pair in pairs(recordings, [own.entries_of(step), other.entries_of(step)]) {
                    self.coverage.runs += 1;
                    (self.visit)(Moment::Step(pair))?;
                }
                next = step + 1;
            }
            self.coverage.steps =
                self.coverage.steps.saturating_add(shared.end.saturating_sub(shared.start));

            let is_done = [&own, &other].map(|side| side.numbers.end <= shared.end);
            let numbers = [own.frame.number(), other.frame.number()];
            self.coverage.rest = [0, 1].map(|side| numbers[side].checked_add(is_done[side].into()));
            if is_done[0] {
                ours = sides[0].next();
            }
            if is_done[1] {
                theirs = sides[1].next();
            }
        }
        Continue(())
    }
}

/// The runs of systems among `entries`, each beside the same run in the other recording, or else
/// beside the empty range where that would be.
fn pairs(recordings: [&Recording; 2], entries: [Range<usize>; 2]) -> Vec<Pair> {
    let runs = [0, 1].map(|side| {
        let runs = entries[side].clone().map(|index| Run { recording: recordings[side], index });
        Vec::from_iter(runs.filter(|run| run.is_system()))
    });
    let [ours, theirs] = runs
        .each_ref()
        .map(|own| Vec::from_iter(own.iter().map(|run| (run.steps(), run.system(), run.phase()))));
    let mut next = entries.map(|own| own.start);
    let mut pairs = Vec::new();
    let mut add = |positions: [Option<usize>; 2]| {
        let pair = [0, 1].map(|side| match positions[side] {
            Some(position) => runs[side][position].index..runs[side][position].index + 1,
            None => next[side]..next[side],
        });
        next = [pair[0].end, pair[1].end];
        pairs.push(pair);
    };
    for edit in similar::capture_diff_slices(Algorithm::Myers, &ours, &theirs) {
        let (tag, ours, theirs) = edit.as_tag_tuple();
        if tag == DiffTag::Equal {
            ours.zip(theirs).for_each(|(ours, theirs)| add([Some(ours), Some(theirs)]));
        } else {
            ours.for_each(|position| add([Some(position), None]));
            theirs.for_each(|position| add([None, Some(position)]));
        }
    }
    pairs
}

/// The steps of one frame, up to any point at which a system has put the clock back.
struct Steps<'a> {
    frame: Frame<'a>,
    numbers: Range<u64>,
    /// The entries of the steps that are still to come.
    entries: Range<usize>,
}

impl<'a> Steps<'a> {
    /// `None` if it has none.
    fn of(frame: Frame<'a>) -> Option<Self> {
        let mut numbers = frame.steps();
        let mut entries: Option<Range<usize>> = None;
        let mut latest = 0;
        for run in frame
            .runs()
            .take_while(|run| std::mem::replace(&mut latest, run.steps()) <= run.steps())
        {
            if run.entry().is_in_step {
                entries = Some(entries.map_or(run.index, |earlier| earlier.start)..run.index + 1);
                numbers.end = numbers.end.max(run.steps().saturating_add(1));
            }
        }
        // With no run in a step, the steps lie before the first run that follows them.
        let early = frame.runs().take_while(|run| run.steps() <= numbers.start).count();
        let position = frame.entries().start + early;
        let entries = entries.unwrap_or(position..position);
        (!numbers.is_empty()).then_some(Self { frame, numbers, entries })
    }

    fn step_of(&self, index: usize) -> u64 {
        Run { recording: self.frame.recording, index }.steps()
    }

    /// Passes over the steps before `step`. Returns the next that has an entry.
    fn skip_to(&mut self, step: u64) -> Option<u64> {
        self.entries.start +=
            self.entries.clone().take_while(|&index| self.step_of(index) < step).count();
        self.entries.clone().next().map(|index| self.step_of(index))
    }

    fn entries_of(&self, step: u64) -> Range<usize> {
        let count = self.entries.clone().take_while(|&index| self.step_of(index) == step).count();
        self.entries.start..self.entries.start + count
    }
}
