//! How far each `every` phase is into its period.

use serde::{Deserialize, Serialize};

use super::Wide;
use super::values::Name;
use crate::period::Beat;
use crate::time::{NANOS_PER_SEC, nanos};
use crate::{Clock, PhaseInfo, PhaseKind, Plan};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "Period", deny_unknown_fields)]
pub(super) struct SavedPeriod<N> {
    pub(super) phase: N,
    progress: Wide,
    /// The progress is in steps, and not in nanoseconds.
    in_steps: bool,
    owed: Wide,
}

/// An `every` phase, with its period and the clock's reading in one unit.
pub(super) struct Periodic {
    phase: PhaseInfo,
    pub(super) length: u64,
    pub(super) now: u64,
}

/// The first phase of each timer.
pub(super) fn first_phases(plan: Plan) -> impl Iterator<Item = PhaseInfo> + Clone {
    plan.phases().filter(|phase| phase.first_of_period() == Some(phase.name()))
}

/// Each `every` phase with its timer. Phases in brackets share one. A save has it under the name of
/// each, so that any of them may be renamed or moved.
pub(super) fn periodic_phases(plan: Plan) -> impl Iterator<Item = (PhaseInfo, usize)> + Clone {
    plan.phases().filter_map(move |phase| {
        let first = phase.first_of_period()?;
        Some((phase, first_phases(plan).position(|one| one.name() == first)?))
    })
}

impl Periodic {
    pub(super) fn new(phase: PhaseInfo, clock: &Clock) -> Self {
        let length = phase.every().map(nanos).or(phase.every_steps().map(u64::from));
        let now = match phase.kind() {
            _ if phase.every_steps().is_some() => clock.steps(),
            PhaseKind::Step => clock.step_elapsed_nanos(),
            _ => clock.frame_sum(),
        };
        Self { phase, length: length.unwrap_or(1), now }
    }

    pub(super) fn save(&self, beat: Beat) -> SavedPeriod<&'static str> {
        SavedPeriod {
            phase: self.phase.name(),
            progress: Wide(beat.progress(self.now, self.length)),
            in_steps: self.phase.every_steps().is_some(),
            owed: Wide(beat.owed),
        }
    }

    /// A phase that the save lacks begins a whole period.
    pub(super) fn load(&self, saved: Option<SavedPeriod<Name>>, clock: &Clock) -> Beat {
        let Some(SavedPeriod { progress: Wide(progress), in_steps, owed, .. }) = saved else {
            return Beat::resumed(0, 0, self.now, self.length);
        };
        let progress = match (in_steps, self.phase.every_steps().is_some()) {
            (true, false) => clock.nanos_of_last_steps(progress),
            // Whole steps can have been rounded down by a nanosecond.
            (false, true) => {
                let steps = (u128::from(progress) + 1) * u128::from(clock.rate());
                (steps / u128::from(NANOS_PER_SEC)) as u64
            }
            _ => progress,
        };
        Beat::resumed(owed.0, progress, self.now, self.length)
    }
}
