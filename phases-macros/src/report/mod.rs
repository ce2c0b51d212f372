//! What the generated code says about the schedule, besides running it: the plan, the probes, and
//! the names in a save.

mod describe;
mod lag;
mod neighbours;
mod probes;
mod saved;

pub use probes::RoutedProbe;
pub use saved::{EdgeName, FlagName, RoutineName, SavedNames, SceneName};

use crate::effects::Effects;
use crate::errors::Errors;
use crate::ids::PhaseId;
use crate::ir::{Probe, Program};

pub struct Report {
    /// The phases that have systems, in running order.
    pub phases: Vec<PhaseId>,
    /// What the plan says of each call, as an encoded `Row`.
    pub rows: Vec<String>,
    pub probes: Vec<RoutedProbe>,
    pub saved_names: SavedNames,
}

/// `probes` are those that the checks and the passes have asked for.
pub fn report(
    effects: &Effects<'_>,
    program: &Program,
    probes: Vec<Probe>,
    errors: &mut Errors,
) -> Report {
    let orders = &effects.resolved.orders;
    Report {
        phases: orders.ids().filter(|&phase| !orders[phase].calls.is_empty()).collect(),
        rows: describe::describe(effects, &program.plain),
        probes: probes::collect(effects, probes, errors),
        saved_names: saved::names(effects.resolved, program),
    }
}
