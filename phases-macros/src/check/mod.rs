//! Reports the mistakes in a resolved schedule. [`check`] lists every check, and changes nothing.

mod blocks;
mod borrows;
mod events;
mod explicit;
mod parallel;
mod params;
mod reach;
mod repeats;
mod scenes;
mod splits;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use params::check_declared;

use crate::effects::Effects;
use crate::errors::{Errors, Part};
use crate::ids::{BlockId, CallId};
use crate::ir::{Call, Place, Probe, Resolved};

/// The parts that have a mistake. Leaving them out keeps rustc from reporting it again.
#[derive(Default)]
pub struct Rejected {
    blocks: BTreeSet<BlockId>,
    calls: BTreeSet<CallId>,
    outputs: BTreeSet<Rc<Place>>,
}

/// Returns what was rejected. `probes` gets the checks that only rustc can make.
pub fn check(effects: &Effects<'_>, probes: &mut Vec<Probe>, errors: &mut Errors) -> Rejected {
    let Resolved { schedule, nodes, phases, blocks, calls, orders, .. } = effects.resolved;
    let mut rejected = Rejected::default();

    for id in blocks.ids().filter(|&id| !blocks[id].is_broken) {
        let result =
            blocks::check_block(id, effects).and_then(|()| scenes::check_block(id, effects));
        if errors.check(result).is_none() {
            rejected.blocks.insert(id);
            rejected.reject(calls.ids().filter(|&call| calls[call].is_in(id)), errors);
        }
    }

    let listed: Vec<&Call<'_>> = rejected.rest(effects).into_iter().map(|id| &calls[id]).collect();
    repeats::check(&listed, blocks, nodes, errors);

    let scene_blocks: Vec<BlockId> =
        effects.scene_blocks().filter(|id| !rejected.blocks.contains(id)).collect();
    let mut reported_keys = BTreeSet::new();
    for id in rejected.rest(effects) {
        let call = &calls[id];
        let check_position = |errors: &mut Errors| {
            errors.check(
                borrows::check(id, effects)
                    .and_then(|()| scenes::check_call(id, &scene_blocks, effects)),
            );
            errors.check(parallel::check_call(id, effects, probes));
            errors.check(blocks::check_call(id, effects));
            errors.check(events::check_queues_are_fixed(call));
        };
        let is_right =
            errors.watch(|errors| params::check(call, &phases[call.phase], errors)).is_some()
                && errors.watch(check_position).is_some()
                && params::has_keys(schedule, call, &mut reported_keys, errors);
        rejected.reject((!is_right).then_some(id), errors);
    }

    errors.check(events::check_identities(&rejected.rest(effects), effects, probes));
    if !errors.may_have_lost(Part::Call) {
        rejected.outputs = events::check_emptied(&rejected.rest(effects), effects, errors);
        let is_suspect =
            |&id: &CallId| calls[id].places().any(|place| rejected.outputs.contains(place));
        let suspects: Vec<CallId> = calls.ids().filter(is_suspect).collect();
        rejected.reject(suspects, errors);
        reach::check_readers_are_reached(&rejected.rest(effects), effects, errors);
        probes.extend(reach::unemptied_queues(&rejected.rest(effects), effects));
        blocks::check_fusing_is_used(effects, errors);
    }

    for (phase, order) in orders.with_ids() {
        let mut accepted = order.calls.clone();
        accepted.retain(|call| !rejected.calls.contains(call));
        let in_wrong_loops = borrows::check_loops(&accepted, 0, effects, errors);
        let in_large_blocks = parallel::check_limit(&accepted, effects, errors);
        if !errors.may_have_lost(Part::Constraint) {
            splits::check(order, effects, probes, errors);
        }
        if schedule.options.explicit_order && !errors.may_have_lost(Part::Constraint) {
            explicit::check_calls(effects, order, &phases[phase], errors);
            explicit::check_conditions(effects, order, &phases[phase], errors);
        }
        rejected.calls.extend(in_wrong_loops.into_iter().chain(in_large_blocks));
    }
    rejected
}

impl Rejected {
    fn reject(&mut self, calls: impl IntoIterator<Item = CallId>, errors: &mut Errors) {
        for call in calls {
            self.calls.insert(call);
            errors.lose(Part::Call);
        }
    }

    /// The calls that have not been rejected, in list order, which is the order of the errors.
    fn rest(&self, effects: &Effects<'_>) -> Vec<CallId> {
        let mut rest: Vec<CallId> =
            effects.calls.ids().filter(|id| !self.calls.contains(id)).collect();
        rest.sort_by_key(|&id| effects.calls[id].list_position);
        rest
    }

    pub fn remove_from(&self, resolved: &mut Resolved<'_>) {
        for &block in &self.blocks {
            resolved.blocks[block].is_broken = true;
        }
        for phase in resolved.orders.ids() {
            resolved.orders[phase].calls.retain(|call| !self.calls.contains(call));
        }
        resolved.outputs.retain(|output| !self.outputs.contains(output));
    }
}
