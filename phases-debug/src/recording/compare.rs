//! Where two recordings part.
//!
//! First the frames that a rollback undid are left out. What remains is cut into *stretches* that both
//! should have: frames, if both have the same ones, and otherwise steps. The states are compared before
//! and after each system of a stretch. The first field that differs is blamed on whoever last changed it.

use std::fmt;

use super::changes::{Culprit, finding};
use super::replay::Replay;
use super::{Author, Frame, Recording, Run};
use crate::Value;
use crate::snapshot::diff::{Filter, Unequal};
use crate::snapshot::{Node, Pattern};

/// The first field in which two runs differ. It prints as in
/// `step 40, Movement, flock: boids[7].x is 1.25 here and 1.5 there`.
///
/// If they already differ where both recordings begin, its system is `the start`.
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
/// # let mine = record(1);
/// # let theirs = record(2);
/// let difference = mine.first_difference(&theirs).unwrap();
/// assert_eq!((difference.system(), difference.path()), ("spikes", "hp"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Difference {
    culprit: Culprit,
    values: Unequal,
}

finding!(Difference);

impl Difference {
    /// The value in the recording that was asked. `None` if it has no such field.
    #[must_use]
    pub fn here(&self) -> Option<&Value> {
        self.values.old.as_ref()
    }

    /// The value in the other.
    #[must_use]
    pub fn there(&self) -> Option<&Value> {
        self.values.new.as_ref()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, here, there) = self.values.words();
        write!(f, "{}: {path} is {here} here and {there} there", self.culprit)
    }
}

/// What comparing two recordings found.
///
/// ```
/// # use phases_debug::Comparison;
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
/// # let mine = record(1);
/// # let theirs = record(2);
/// assert!(matches!(mine.compare(&mine), Comparison::Same { .. }));
/// assert!(matches!(mine.compare(&theirs), Comparison::Different(_)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// The recordings agree in all that both have.
    #[non_exhaustive]
    Same {
        /// How many steps that is.
        steps: u64,
    },
    /// The recordings part here.
    Different(Box<Difference>),
    /// The recordings share no frame, and no step with a system in it.
    NothingInCommon,
}

impl Recording {
    /// The first difference in what both recordings cover. Use [`compare`](Self::compare) to also learn
    /// whether that is anything.
    ///
    /// Recordings with the same frame times are compared around every system, and others around the
    /// systems of their steps. Where a rollback ran a step several times, the last run counts. The
    /// ignored paths of both are left out.
    #[must_use]
    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        match self.compare(other) {
            Comparison::Different(difference) => Some(*difference),
            _ => None,
        }
    }

    /// As [`first_difference`](Self::first_difference).
    #[must_use]
    pub fn compare(&self, other: &Self) -> Comparison {
        let mut filter = self.filter("");
        filter.ignored.extend(other.ignored().map(Pattern::new));
        let mut sides = [self, other].map(Side::new);
        let (stretches, steps) = shared_frames(&sides).unwrap_or_else(|| {
            // When a queue's events are freed depends on the frames.
            filter.ignores_queues = true;
            shared_steps(&sides)
        });
        if stretches.is_empty() {
            return Comparison::NothingInCommon;
        }

        let mut agreed: Option<[usize; 2]> = None;
        for positions in stretches.iter().flat_map(moments) {
            if agreed == Some(positions) {
                continue;
            }
            let [ours, theirs] = &mut sides;
            let here = ours.replay.state_at(positions[0]);
            let there = theirs.replay.state_at(positions[1]);
            if let Some(values) = filter.first(here, there) {
                let culprit = blame(&sides, agreed, positions, &values.path);
                return Comparison::Different(Difference { culprit, values }.into());
            }
            agreed = Some(positions);
        }
        Comparison::Same { steps }
    }
}

/// One of the two recordings.
struct Side<'a> {
    recording: &'a Recording,
    /// The frames that no rollback undid.
    frames: Vec<Frame<'a>>,
    replay: Replay<'a>,
}

impl<'a> Side<'a> {
    fn new(recording: &'a Recording) -> Self {
        let mut frames: Vec<Frame<'a>> = Vec::new();
        for frame in recording.frames() {
            let start = frame.steps().start;
            if frame.record().has_update {
                while frames.pop_if(|earlier| earlier.steps().end > start).is_some() {}
            }
            frames.push(frame);
        }
        Self { recording, frames, replay: Replay::new(recording) }
    }

    fn runs(&self) -> impl Iterator<Item = Run<'a>> {
        self.frames.iter().flat_map(|frame| frame.runs())
    }

    /// The last run between two positions that changed `path`.
    fn last_writer(&self, from: usize, to: usize, path: &str) -> Option<Run<'a>> {
        let pattern = Pattern::new(path);
        let mut replay = Replay::near(self.recording, from);
        let mut part_at = |position: usize| {
            Node::new(replay.state_at(position))
                .find_prefix(&pattern)
                .map(|node| node.bytes.to_vec())
        };
        let mut part = part_at(from);
        let between = self.runs().filter(|run| (from..to).contains(&run.index));
        between.filter(|run| std::mem::replace(&mut part, part_at(run.index + 1)) != part).last()
    }
}

/// The runs of one frame or one step, in each recording.
type Stretch<'a> = [Vec<Run<'a>>; 2];

/// The frames that both have, and the steps in those. `None` unless they are cut alike.
fn shared_frames<'a>(sides: &[Side<'a>; 2]) -> Option<(Vec<Stretch<'a>>, u64)> {
    let starts =
        [sides[0].frames.first()?, sides[1].frames.first()?].map(|frame| frame.steps().start);
    let start = starts[0].max(starts[1]);
    let [ours, theirs] = sides
        .each_ref()
        .map(|side| side.frames.iter().skip_while(move |frame| frame.steps().start < start));
    let mut stretches = Vec::new();
    let mut steps = 0_u64;
    for (ours, theirs) in ours.zip(theirs) {
        if ours.steps() != theirs.steps() || ours.record().elapsed != theirs.record().elapsed {
            return None;
        }
        steps = steps.saturating_add(ours.steps().end.saturating_sub(ours.steps().start));
        stretches.push([ours, theirs].map(|frame| frame.runs().collect()));
    }
    stretches.retain(|stretch: &Stretch<'_>| stretch.iter().any(|runs| !runs.is_empty()));
    stretches.iter().flatten().all(|runs| !runs.is_empty()).then_some((stretches, steps))
}

fn shared_steps<'a>(sides: &[Side<'a>; 2]) -> (Vec<Stretch<'a>>, u64) {
    let [ours, theirs] = sides.each_ref().map(|side| {
        Vec::from_iter(side.runs().filter(|run| run.entry().is_in_step && run.is_system()))
    });
    let is_same_step = |first: &Run<'_>, second: &Run<'_>| first.steps() == second.steps();
    let mut theirs = theirs.chunk_by(is_same_step).peekable();
    let mut stretches = Vec::new();
    for step in ours.chunk_by(is_same_step) {
        while theirs.next_if(|other| other[0].steps() < step[0].steps()).is_some() {}
        if let Some(other) = theirs.next_if(|other| other[0].steps() == step[0].steps()) {
            stretches.push([step.to_vec(), other.to_vec()]);
        }
    }
    let count = stretches.len() as u64;
    (stretches, count)
}

/// The positions at which both should have the same state: around each system for as long as the same
/// ones run, and at the end.
fn moments(stretch: &Stretch<'_>) -> Vec<[usize; 2]> {
    let [ours, theirs] = stretch.each_ref().map(|runs| runs.iter().filter(|run| run.is_system()));
    let mut moments = Vec::new();
    for (ours, theirs) in ours.zip(theirs) {
        moments.push([ours.index, theirs.index]);
        if (ours.system(), ours.phase()) != (theirs.system(), theirs.phase()) {
            break;
        }
        moments.push([ours.index + 1, theirs.index + 1]);
    }
    moments.push(stretch.each_ref().map(|runs| runs[runs.len() - 1].index + 1));
    moments
}

/// `agreed` has the positions of the last moment at which the two were the same.
fn blame(
    sides: &[Side<'_>; 2],
    agreed: Option<[usize; 2]>,
    now: [usize; 2],
    path: &str,
) -> Culprit {
    let from = agreed.unwrap_or([0, 0]);
    // Before the first moment, one of them may have changes that the other has forgotten.
    let has_all =
        |side: &Side<'_>| side.recording.frames().next().is_some_and(|frame| frame.number() == 0);
    let first_states = sides.each_ref().map(|side| &side.recording.content.first_state[..]);
    let only_path = Filter { only: Pattern::new(path), ..Filter::default() };
    let began_alike =
        || sides.iter().all(has_all) && only_path.first(first_states[0], first_states[1]).is_none();

    let writers = [0, 1].map(|side| sides[side].last_writer(from[side], now[side], path));
    // A system says more than the caller, who may only have restored a snapshot.
    let writer = writers.into_iter().flatten().min_by_key(|run| !run.is_system());
    match writer {
        Some(run) if agreed.is_some() || began_alike() => run.culprit(),
        _ => {
            let last = sides[0].recording.content.entries.len() - 1;
            let next = Run { recording: sides[0].recording, index: now[0].min(last) };
            Culprit { author: Author::outside_phases("the start"), ..next.culprit() }
        }
    }
}
