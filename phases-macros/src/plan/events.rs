//! Gives each reader its slot in its queue, and checks that every queue is emptied.

use std::collections::{BTreeMap, BTreeSet};

use super::Call;
use crate::errors::Errors;
use crate::model::{Param, Place, Role, Schedule, Segment};
use crate::suggest;

/// The calls that read each queue, by the text of its place.
pub struct Queues {
    readers: BTreeMap<String, Vec<usize>>,
    /// Those of `outputs:` that have no mistake.
    pub outputs: Vec<Place>,
}

impl Queues {
    pub fn readers(&self, queue: &Place) -> &[usize] {
        self.readers.get(&queue.text()).map_or(&[], Vec::as_slice)
    }
}

/// `is_whole` says that no reader can have been lost to a mistake.
pub(super) fn assign(
    schedule: &Schedule,
    calls: &mut [Call<'_>],
    is_whole: bool,
    errors: &mut Errors,
) -> Queues {
    let mut queues = Queues { readers: BTreeMap::new(), outputs: schedule.options.outputs.clone() };
    for (number, call) in calls.iter_mut().enumerate() {
        for Param { place, .. } in call.params.iter().filter(|param| param.reads_events()) {
            queues.readers.entry(place.text()).or_default().push(number);
            if let Some(index) = place.segments.iter().find(|segment| !segment.reads.is_empty()) {
                let help =
                    "the other queues would wait for it; list the system once for each queue";
                errors.at(
                    index.token.span(),
                    "the queue that a system reads cannot depend on the state",
                    help,
                );
                call.sound = false;
            }
        }
    }
    if is_whole {
        check_emptied(&mut queues, calls, errors);
    }
    queues
}

fn check_emptied(queues: &mut Queues, calls: &mut [Call<'_>], errors: &mut Errors) {
    let places = |wanted: fn(&Param) -> bool| {
        let params =
            calls.iter().flat_map(|call| call.params.iter().map(move |param| (call, param)));
        params.filter(move |(_, param)| wanted(param)).map(|(call, param)| (call, &param.place))
    };
    let writers = places(|param| param.role == Role::Writer);
    let (mut written, mut emptied) = (BTreeSet::new(), BTreeSet::new());
    written.extend(writers.clone().map(|(_, place)| place.text()));
    let mut indexed: Vec<&Place> = Vec::new();
    for place in places(Param::reads_events).map(|(_, place)| place).chain(&queues.outputs) {
        if emptied.insert(place.text()) && place.segments.iter().any(Segment::is_index) {
            indexed.push(place);
        }
    }

    // Either of two similar names may be the slip, so rustc gets to see neither.
    let mut suspects: BTreeSet<String> = BTreeSet::new();
    for (call, place) in writers.filter(|(call, _)| call.sound) {
        let queue = place.text();
        // `queues[state.turn]` may be any of `queues[0]`, `queues[1]`, …
        let is_computed = |place: &Place| place.segments.iter().any(Segment::is_computed);
        let may_be = |other: &&Place| {
            (is_computed(place) || is_computed(other))
                && Place::keys_overlap(&place.key(), &other.key())
        };
        if emptied.contains(&queue) || indexed.iter().any(may_be) || suspects.contains(&queue) {
            continue;
        }
        let unwritten = emptied.difference(&written).map(String::as_str);
        let help = match suggest::nearest(&queue, unwritten).filter(|_| !queue.contains('[')) {
            Some(other) => {
                suspects.insert(other.into());
                format!("`{other}` is read and never sent to; is one of the two misspelt?")
            }
            None => format!(
                "add a system that reads it, or add `outputs: [{queue}]` and drain it after each frame"
            ),
        };
        let problem = format!(
            "`{}` sends to `{queue}`, but nothing reads it, so it would grow for ever",
            call.listing.label
        );
        errors.at(place.span, problem, help);
        suspects.insert(queue);
    }
    if !suspects.is_empty() {
        queues.outputs.retain(|place| !suspects.contains(&place.text()));
        for call in calls {
            call.sound &= !call.params.iter().any(|param| suspects.contains(&param.place.text()));
        }
    }
}
