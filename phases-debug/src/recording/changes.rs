//! Who changed a path, and when.

use std::fmt;
use std::ops::RangeBounds;

use super::blame::Culprit;
use super::replay::Replay;
use super::{Recording, Run};
use crate::Value;
use crate::snapshot::diff::{Filter, Unequal};
use crate::snapshot::{Node, Pattern};

impl Recording {
    /// Every change at or below a [path](crate#paths), oldest first.
    ///
    /// A step that a rollback ran again is here each time. A misspelt path has no changes; see
    /// [`has_path`](Self::has_path).
    pub fn changes_of(&self, path: &str) -> impl Iterator<Item = Change> + use<'_> {
        self.changes_in(path, ..)
    }

    /// As [`changes_of`](Self::changes_of), for those whose [`steps`](Change::steps) are in a range. The
    /// other states are not compared, which saves nearly all of their time.
    pub fn changes_in<R: RangeBounds<u64>>(
        &self,
        path: &str,
        steps: R,
    ) -> impl Iterator<Item = Change> + use<'_, R> {
        let filter = self.filter(path);
        let runs = self.frames().flat_map(|frame| frame.runs());
        let mut replay = None;
        runs.filter(move |run| steps.contains(&run.steps())).flat_map(move |run| {
            let replay = replay.get_or_insert_with(|| Replay::at(self, run.index));
            run.changes_by(replay, &filter, usize::MAX)
        })
    }

    /// Whether the path leads to anything, at any moment of the recording.
    #[must_use]
    pub fn has_path(&self, path: &str) -> bool {
        let pattern = Pattern::new(path);
        let mut replay = Replay::new(self);
        let has_it = |state: &[u8]| Node::new(state).has(&pattern, 0);
        let mut changes =
            self.content.entries.iter().zip(1..).filter(|(one, _)| !one.delta.is_empty());
        has_it(&self.content.first_state)
            || changes.any(|(_, after)| has_it(replay.state_at(after)))
    }

    /// How many systems ran in render methods, and the first change that was made in one.
    pub(crate) fn changes_in_rendering(&self) -> (usize, Option<Change>) {
        let filter = self.filter("");
        let mut replay = Replay::new(self);
        let runs =
            self.frames().flat_map(|frame| frame.runs()).filter(|run| run.entry().is_rendering);
        (runs.clone().count(), runs.flat_map(|run| run.changes_by(&mut replay, &filter, 1)).next())
    }
}

impl Run<'_> {
    /// `replay` must not be past it.
    pub(super) fn changes_by(
        self,
        replay: &mut Replay<'_>,
        filter: &Filter,
        most: usize,
    ) -> Vec<Change> {
        let Some([before, after]) = replay.around(self.index) else { return Vec::new() };
        let changes = filter.up_to(most, before, after);
        if changes.is_empty() {
            return Vec::new();
        }
        let suspects = self.suspects(after);
        let change = |values: Unequal| Change { culprit: suspects.culprit(&values.path), values };
        changes.into_iter().map(change).collect()
    }
}

impl Unequal {
    /// The path and the two values, as a sentence has them.
    pub(super) fn words(&self) -> (&str, String, String) {
        let text = |value: &Option<Value>| value.as_ref().map_or("missing".into(), Value::short);
        let path = if self.path.is_empty() { "the state" } else { &self.path };
        (path, text(&self.old), text(&self.new))
    }
}

/// Defines what [`Change`] and `Difference` have in common.
macro_rules! finding {
    ($name:ident) => {
        impl $name {
            /// The system's name in the plan, or else `the caller` or `the schedule`. If several systems
            /// of one [run](crate::Run) may have done it, it has them all, as in `a + b`.
            #[must_use]
            pub fn system(&self) -> &str {
                &self.culprit.system
            }

            /// The system's phase. It is empty if this was no system.
            #[must_use]
            pub fn phase(&self) -> &str {
                &self.culprit.phase
            }

            /// The field, such as `enemies[3].hp`.
            #[must_use]
            pub fn path(&self) -> &str {
                &self.values.path
            }

            /// The number of steps that were completed, which in a step is the step's own number.
            #[must_use]
            pub fn steps(&self) -> u64 {
                self.culprit.steps
            }

            /// The number of the frame, in the recording that has this system's run.
            #[must_use]
            pub fn frame(&self) -> u64 {
                self.culprit.frame
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}
pub(super) use finding;

/// One field that one run of a system changed. It prints as in
/// `step 412, OnCollision, spikes: player.hp 3 -> 2`.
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
/// let change = recording.changes_of("hp").next().unwrap();
/// assert_eq!(change.system(), "spikes");
/// assert_eq!(change.summary(), "hp 3 -> 2");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Change {
    culprit: Culprit,
    values: Unequal,
}

finding!(Change);

impl Change {
    /// `None` if the field was added.
    #[must_use]
    pub fn before(&self) -> Option<&Value> {
        self.values.old.as_ref()
    }

    /// `None` if it was removed.
    #[must_use]
    pub fn after(&self) -> Option<&Value> {
        self.values.new.as_ref()
    }

    /// Only the field and its values, as in `player.hp 3 -> 2`.
    #[must_use]
    pub fn summary(&self) -> String {
        let (path, before, after) = self.values.words();
        format!("{path} {before} -> {after}")
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.culprit, self.summary())
    }
}
