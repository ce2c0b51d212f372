//! Gives each reader its slot in its queue.

use std::rc::Rc;

use phases_core::PhaseKind;

use crate::effects::{AccessKind, Alias, Effects, PlaceMap, compare, overlap};
use crate::ids::{CallId, Id, IdVec, QueueId, SlotId};
use crate::ir::{
    Arm, BuiltIn, Hop, Output, Place, QueueAction, QueueOperation, Reader, Senders, Statement,
};
use crate::model::Variable;

pub(super) struct Queues {
    /// By slot, which is their running order.
    pub of_queue: IdVec<QueueId, Vec<Rc<Reader>>>,
    pub of_call: IdVec<CallId, Vec<Rc<Reader>>>,
    pub outputs: Vec<Rc<Output>>,
}

#[derive(Default)]
struct QueueIds(PlaceMap<Option<QueueId>>);

impl QueueIds {
    fn find(&self, queue: &Place) -> Option<QueueId> {
        let mut known = self.0.overlapping(&queue.location);
        known.find_map(|(other, id)| id.filter(|_| compare(other, &queue.location) == Alias::Same))
    }
}

impl Queues {
    pub fn new(effects: &Effects<'_>) -> Self {
        let resolved = effects.resolved;
        let mut ids = QueueIds::default();
        let mut members: IdVec<QueueId, Vec<_>> = IdVec::default();
        for (id, call) in resolved.listed_calls() {
            for (position, place) in call.read_queues() {
                let queue = ids.find(place).unwrap_or_else(|| members.push(Vec::new()));
                *ids.0.entry(&place.location) = Some(queue);
                members[queue].push((id, position, place));
            }
        }
        let output = |place: &Rc<Place>| {
            let route = Hop::route_to([(place, true)], |_| true);
            let is_reachable = route.iter().all(|hop| hop.subject.behaviour().is_repeatable());
            let output = Output { place: place.clone(), queue: ids.find(place), route };
            is_reachable.then(|| Rc::new(output))
        };
        let outputs: Vec<Rc<Output>> = resolved.outputs.iter().filter_map(output).collect();

        let senders = if members.is_empty() { PlaceMap::default() } else { senders(effects) };
        let mut of_call = resolved.calls.map(|_| Vec::new());
        let mut of_queue = members.map(|_| Vec::new());
        for (id, members) in members.with_ids() {
            let is_output = resolved.outputs.iter().any(|output| ids.find(output) == Some(id));
            for (slot, &(call, position, place)) in members.iter().enumerate() {
                let phase = resolved.phase_of(call);
                let is_in_step = phase.kind == PhaseKind::Step;
                let can_be_off =
                    resolved.calls[call].arms.iter().any(|&arm| !effects.blocks.is_loop(arm))
                        || resolved.counts_around(resolved.calls[call].phase).next().is_some();
                let overlapping = senders.overlapping(&place.location).map(|(_, senders)| *senders);
                let senders = overlapping.fold(Senders::default(), either);
                let reader = Rc::new(Reader {
                    call,
                    position,
                    place: place.clone(),
                    queue: id,
                    slot: SlotId::from_index(slot),
                    is_output,
                    window_loop: resolved.calls[call].window_loop(place, effects.blocks),
                    waits: is_in_step || phase.is_periodic,
                    keeps_steps: is_in_step && can_be_off && senders.step,
                    senders,
                });
                of_queue[id].push(reader.clone());
                of_call[call].push(reader);
                of_call[call].sort_by_key(|reader: &Rc<Reader>| reader.position);
            }
        }
        Self { of_queue, of_call, outputs }
    }

    /// The readers that wait for a step or a period.
    pub fn waiting(&self) -> impl Iterator<Item = &Rc<Reader>> {
        self.of_queue.iter().flatten().filter(|reader| reader.waits)
    }

    /// Only these need to know that they are outputs: they must keep what their readers have passed.
    fn outputs_with_readers(&self) -> impl Iterator<Item = &Rc<Output>> {
        self.outputs.iter().filter(|output| output.queue.is_some())
    }

    /// The outputs to mark again after `call`, because it may have put a new queue there.
    pub fn replaced_by(&self, call: CallId, effects: &Effects<'_>) -> Vec<Rc<Output>> {
        let of_state = || {
            effects.of_call[call].iter().filter(|access| access.place.starts_at(Variable::State))
        };
        self.outputs_with_readers()
            .filter(|output| {
                output.route.is_empty() && of_state().any(|one| one.replaces(&output.place))
            })
            .cloned()
            .collect()
    }

    /// The outputs that can be replaced while a pattern has them borrowed. They are marked again at
    /// the end of an update, and not right after the system.
    pub fn replaced_in_blocks(&self, effects: &Effects<'_>) -> Vec<Rc<Output>> {
        let is_replaced = |output: &&Rc<Output>| {
            let mut by_name =
                effects.of_call.iter().flatten().filter(|access| access.place.binding().is_some());
            let mut scenes =
                effects.scene_blocks().filter_map(|block| effects.blocks[block].matched_place());
            !output.route.is_empty()
                || by_name.any(|access| access.replaces(&output.place))
                || scenes.any(|scene| overlap(&scene.location, &output.place.location))
        };
        self.outputs_with_readers().filter(is_replaced).cloned().collect()
    }
}

/// Which systems write each place.
fn senders(effects: &Effects<'_>) -> PlaceMap<Senders> {
    let resolved = effects.resolved;
    let input = resolved.phases.built_in(BuiltIn::Input);
    let mut senders = PlaceMap::default();
    for (id, call) in resolved.listed_calls() {
        let is_at_change = call.transition.is_some();
        for access in effects.of_call[id].iter().filter(|access| access.writes()) {
            let own = Senders {
                after_input: is_at_change || Some(call.phase) > input,
                step: is_at_change || resolved.phase_of(id).kind == PhaseKind::Step,
                scene_change: is_at_change && access.kind == AccessKind::Send,
            };
            let known = senders.entry(&access.place.location);
            *known = either(*known, own);
        }
    }
    senders
}

fn either(first: Senders, second: Senders) -> Senders {
    Senders {
        after_input: first.after_input || second.after_input,
        step: first.step || second.step,
        scene_change: first.scene_change || second.scene_change,
    }
}

/// An operation on a reader's queue, at a point where the names of the `is_closed` arms are not in
/// scope. `None` if reaching the queue would change something, or needs the time.
pub(super) fn operation(
    action: QueueAction,
    reader: &Rc<Reader>,
    is_closed: impl Fn(Arm) -> bool,
) -> Option<Statement> {
    let route = Hop::route_to([(&reader.place, true)], is_closed);
    let is_reachable = route.iter().all(|hop| hop.subject.behaviour().is_repeatable());
    is_reachable.then(|| {
        Statement::Queue(QueueOperation { action, reader: reader.clone(), count: 1, route })
    })
}
