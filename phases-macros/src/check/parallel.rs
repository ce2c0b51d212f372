//! What may run in a `parallel` block or a `parallel for`.

use std::collections::BTreeMap;

use crate::effects::Effects;
use crate::errors::{Errors, Mistake};
use crate::ids::{CallId, ParallelId};
use crate::ir::{Probe, ProbeKind};
use crate::limits;

/// The elements of a `parallel for` run in no fixed order, so they can share nothing that changes.
pub(super) fn check_call(
    id: CallId,
    effects: &Effects<'_>,
    probes: &mut Vec<Probe>,
) -> Result<(), Mistake> {
    let call = &effects.calls[id];
    let label = call.label();
    let refuse = |problem: String, help: &str| Err(Mistake::new(call.entry_span, problem, help));
    if let Some(&arm) = call.arms.iter().rfind(|arm| effects.blocks[arm.block].is_parallel_loop()) {
        if call.system.is_fallible {
            let problem = format!("`{label}` can fail, so it cannot be in a `parallel for`");
            return refuse(
                problem,
                "its error could not stop the other elements; use a plain `for`",
            );
        }
        let shared = || effects.inside(id, arm).filter(|access| !access.place.is_in_element(arm));
        if let Some(write) = shared().find(|access| access.writes()) {
            let place = &write.place;
            let problem = format!(
                "`{label}` writes `{place}`, but in a `parallel for` it may write only to the element"
            );
            return refuse(
                problem,
                "keep the result in the element, and collect it in a plain `for` afterwards",
            );
        }
        let parallel_loops =
            call.arms.iter().filter(|arm| effects.blocks[arm.block].is_parallel_loop());
        for &arm in parallel_loops {
            let shared = effects.inside(id, arm).filter(|access| !access.place.is_in_element(arm));
            probes.extend(shared.filter(|read| read.needs_interior_mutability_probe()).map(
                |read| Probe {
                    place: read.place.clone(),
                    kind: if read.names_lock { ProbeKind::SharedLock } else { ProbeKind::Shared },
                },
            ));
        }
    }
    if call.parallel.is_some() && call.system.is_fallible {
        let problem = format!("`{label}` can fail, so it cannot be in a `parallel` block");
        return refuse(
            problem,
            "its error could not stop the systems beside it; list it outside the block",
        );
    }
    Ok(())
}

/// Reports each `parallel` block that has too many of one phase's `calls`, and returns those calls.
pub(super) fn check_limit(
    calls: &[CallId],
    effects: &Effects<'_>,
    errors: &mut Errors,
) -> Vec<CallId> {
    let mut members: BTreeMap<ParallelId, Vec<CallId>> = BTreeMap::new();
    for &call in calls.iter().filter(|_| effects.resolved.schedule.options.join.is_some()) {
        if let Some(block) = effects.calls[call].parallel {
            members.entry(block).or_default().push(call);
        }
    }
    let most = limits::PARALLEL_SYSTEMS;
    members.retain(|_, calls| calls.len() > most);
    for &block in members.keys() {
        let problem = format!("a `parallel` block can hold at most {most} systems of one phase");
        errors.at(effects.resolved.parallels[block], problem, "split it into several blocks");
    }
    members.into_values().flatten().collect()
}
