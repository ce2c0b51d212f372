//! Where two recordings part.

use std::fmt;

use super::blame::Culprit;
use super::changes::finding;
use super::moments::{self, Coverage, Undone};
use super::replay::Replay;
use super::{Frame, Recording};
use crate::Value;
use crate::snapshot::diff::Unequal;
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
    pub(super) culprit: Culprit,
    pub(super) values: Unequal,
    /// Paths that the system takes and that differed before it ran, each with its last writer.
    pub(super) unequal_inputs: Vec<(Culprit, String)>,
}

finding!(Difference);

impl Difference {
    pub(super) fn new(culprit: Culprit, values: Unequal) -> Self {
        Self { culprit, values, unequal_inputs: Vec::new() }
    }

    /// The path and the two values, as a sentence has them.
    pub(crate) fn words(&self) -> (&str, String, String) {
        self.values.words()
    }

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
        let (path, here, there) = self.words();
        write!(f, "{}: {path} is {here} here and {there} there", self.culprit)?;
        for (writer, path) in &self.unequal_inputs {
            write!(f, "; it takes {path}, which differs after {writer}")?;
        }
        match &self.values.reordered {
            Some(list) => write!(
                f,
                "; {list:?} has the same items in another order, so if it is a set or a map, mark it as unordered"
            ),
            None => Ok(()),
        }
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
    /// The recordings agree from the first frame that both have, and end at the same point.
    #[non_exhaustive]
    Same {
        /// How many steps that is.
        steps: u64,
    },
    /// The recordings agree in what both have, but one ends before the other, or before the step that
    /// it was [cut](Recording::until_step) at.
    #[non_exhaustive]
    Incomplete {
        /// How many steps were compared.
        steps: u64,
    },
    /// The recordings part here.
    Different(Box<Difference>),
    /// The recordings share no frame, and no step with a system in it.
    NothingInCommon,
}

impl Recording {
    /// The first difference in what both recordings cover. Use [`compare`](Self::compare) to also learn
    /// whether that is anything, or all.
    ///
    /// While the two have the same frame times, their whole states are compared around every system.
    /// After that, each system of a step must read the same numbers and make the same changes. Where a
    /// rollback ran a step several times, the last run counts. The ignored paths of both are left out.
    /// A state that could not be serialized differs from every other.
    #[must_use]
    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        self.judge(other, Undone::LeftOut).err().map(|difference| *difference)
    }

    /// As [`first_difference`](Self::first_difference).
    #[must_use]
    pub fn compare(&self, other: &Self) -> Comparison {
        match self.judge(other, Undone::LeftOut) {
            Err(difference) => Comparison::Different(difference),
            Ok(covered) if covered.frames == 0 && covered.runs == 0 => Comparison::NothingInCommon,
            Ok(covered) if self.ends_as(other, covered) => {
                Comparison::Same { steps: covered.steps }
            }
            Ok(covered) => Comparison::Incomplete { steps: covered.steps },
        }
    }

    /// Whether each play that both have ends alike, and the last is the same.
    fn ends_as(&self, other: &Self, covered: Coverage) -> bool {
        let frames = [self, other].map(|recording| moments::frames_of(recording, Undone::LeftOut));
        let until = [self, other].into_iter().filter_map(|recording| recording.content.until).min();
        let [ours, theirs] = frames.each_ref().map(|own| {
            let lasts =
                moments::plays(own).into_iter().filter_map(<[_]>::last).map(|last| last.record());
            let mut ends = Vec::from_iter(lasts.map(|last| (last.play, last.next_step)));
            ends.last_mut()
                .into_iter()
                .for_each(|(_, end)| *end = until.unwrap_or(u64::MAX).min(*end));
            ends
        });
        let plays_end_alike =
            ours.iter().rev().zip(theirs.iter().rev()).all(|(ours, theirs)| ours == theirs);
        plays_end_alike
            && match until {
                Some(step) => ours.last().is_some_and(|&(_, end)| end == step),
                // In a pause, frames go on and steps do not.
                None => !covered.has_surplus,
            }
    }

    /// The places that the system of `difference` takes, and that the recorded state does not have.
    pub(crate) fn unrecorded_inputs(&self, difference: &Difference) -> Vec<String> {
        let Culprit { system, phase, steps, frame } = &difference.culprit;
        let mut runs = self.frame(*frame).into_iter().flat_map(Frame::runs);
        let has_it =
            |names: &str| system.split(" + ").all(|one| names.split(" + ").any(|name| name == one));
        let Some(run) =
            runs.find(|run| (run.steps(), run.phase()) == (*steps, phase) && has_it(run.system()))
        else {
            return Vec::new();
        };
        let mut replay = Replay::at(self, run.index);
        let state = Node::new(replay.state_at(run.index));
        let is_lacking = |place: &&String| {
            Pattern::of_place(place).is_some_and(|place| state.lacks_field(&place))
        };
        let members = run.author().members.iter();
        let places = members.flat_map(|member| member.reads.iter().chain(&member.writes));
        let mut lacking = Vec::from_iter(places.filter(is_lacking).cloned());
        lacking.sort_unstable();
        lacking.dedup();
        lacking
    }
}
