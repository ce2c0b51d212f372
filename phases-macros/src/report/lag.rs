//! Finds the reads of values that are written later in the frame or step.

use std::collections::BTreeMap;
use std::rc::Rc;

use phases_core::PhaseKind;

use crate::effects::{Access, Effects, PlaceMap, overlap};
use crate::ids::{BlockId, CallId, Id, IdVec, PhaseId};
use crate::ir::{Call, Place};
use crate::model::Variable;

pub(super) struct Lag {
    pub place: Rc<Place>,
    /// The last call to write the place.
    pub writer: CallId,
}

pub(super) fn find(effects: &Effects<'_>) -> IdVec<CallId, Vec<Lag>> {
    let Effects { calls, blocks, resolved, .. } = effects;
    let is_in_update = |(_, call): &(CallId, &Call<'_>)| {
        matches!(resolved.phases[call.phase].kind, PhaseKind::Frame | PhaseKind::Step)
    };
    let mut writers = Writers { effects, of_place: PlaceMap::default() };
    for (id, _) in calls.with_ids().filter(is_in_update) {
        for access in effects.of_call[id].iter().filter(|access| access.writes()) {
            writers.of_place.entry(&access.place.location).push(id);
        }
    }

    let mut lags = calls.map(|_| Vec::new());
    let mut first_calls: BTreeMap<(PhaseId, BlockId), CallId> = BTreeMap::new();
    for (id, call) in calls.with_ids().filter(is_in_update) {
        // A system that writes a place is not marked for it: in a row of such systems, each
        // builds on the last.
        for access in effects.of_call[id].iter().filter(|access| !access.writes()) {
            let later = CallId::from_index(id.index() + 1);
            lags[id].extend(writers.lag(&access.place, id, later));
        }
        // A condition is checked before its block's first call in the phase.
        for arm in &call.arms {
            first_calls.entry((call.phase, arm.block)).or_insert(id);
        }
        // What a loop's header reads is what its systems take, and is marked there.
        let is_of_loop =
            |read: &Access| read.cause.block().is_some_and(|id| blocks[id].as_loop().is_some());
        let is_written = |read: &Access| {
            let mut writes = effects.of_call[id].iter().filter(|access| access.writes());
            writes.any(|write| overlap(&write.place.location, &read.place.location))
        };
        for read in
            effects.of_blocks_around(id).filter(|read| !is_written(read) && !is_of_loop(read))
        {
            let first = read.cause.block().map_or(id, |block| first_calls[&(call.phase, block)]);
            lags[id].extend(writers.lag(&read.place, id, first));
        }
    }
    lags
}

struct Writers<'a> {
    effects: &'a Effects<'a>,
    /// In running order.
    of_place: PlaceMap<Vec<CallId>>,
}

impl Writers<'_> {
    /// Finds the last writer from `first_later` on.
    ///
    /// A writer in another arm of a block does not count. It follows only when the arms change.
    fn lag(&self, place: &Rc<Place>, reader: CallId, first_later: CallId) -> Option<Lag> {
        if !place.is_in(Variable::State) {
            return None;
        }
        let Effects { calls, blocks, .. } = self.effects;
        let can_follow = |writer: &CallId| !calls[reader].excludes(&calls[*writer], blocks);
        let last_writers = self.of_place.overlapping(&place.location).filter_map(|(_, writers)| {
            writers
                .iter()
                .rev()
                .copied()
                .take_while(|&writer| writer >= first_later)
                .find(can_follow)
        });
        Some(Lag { place: place.clone(), writer: last_writers.max()? })
    }
}
