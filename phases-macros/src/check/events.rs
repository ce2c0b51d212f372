//! Checks that every queue is emptied, and that it is clear which queue each reader has.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::effects::{AccessKind, Alias, Effects, PlaceMap, compare, differing_indices};
use crate::errors::{Errors, Mistake};
use crate::ids::CallId;
use crate::ir::{Call, Location, Part, Place, Probe, ProbeKind};
use crate::model::{Segment, SegmentKind};
use crate::suggest;

pub(super) fn check_queues_are_fixed(call: &Call<'_>) -> Result<(), Mistake> {
    for place in call.read_queues().flat_map(|(_, queue)| queue.and_matched_places()) {
        let computed =
            place.segments.iter().filter(|one| matches!(one.kind, SegmentKind::Computed(_)));
        if let Some((segment, _)) =
            computed.zip(&place.indices).find(|(_, index)| !index.is_constant())
        {
            let problem = "the queue that a system reads cannot depend on the state or the time";
            let help = "the other queues would wait for it; list the system once for each queue";
            return Err(Mistake::new(segment.token.span(), problem, help));
        }
    }
    Ok(())
}

/// Whether two locations may be one queue. A queue holds no other, so the last fields must agree.
fn may_be_same(first: &Location, second: &Location) -> bool {
    let ends_differ = match (first.steps.last(), second.steps.last()) {
        (Some(ours), Some(theirs)) => {
            matches!((&ours.part, &theirs.part), (Part::Field(a), Part::Field(b)) if a != b)
        }
        _ => false,
    };
    !ends_differ && compare(first, second) != Alias::Disjoint
}

/// Two readers of one queue must have different slots, so it must be clear whether it is one.
pub(super) fn check_identities(
    calls: &[CallId],
    effects: &Effects<'_>,
    probes: &mut Vec<Probe>,
) -> Result<(), Mistake> {
    let mut earlier = PlaceMap::<Option<(&Call<'_>, &Place)>>::default();
    for call in calls.iter().map(|&id| &effects.calls[id]) {
        for (_, queue) in call.read_queues() {
            let location = &queue.location;
            if earlier.entry(location).is_some() {
                continue;
            }
            for (other_call, other) in
                earlier.overlapping(location).filter_map(|(_, reader)| *reader)
            {
                if compare(location, &other.location) == Alias::Same
                    || !may_be_same(location, &other.location)
                {
                    continue;
                }
                if let Some(indices) = differing_indices(location, &other.location) {
                    probes.push(Probe {
                        place: queue.clone(),
                        kind: ProbeKind::DifferentIndices(indices),
                    });
                    continue;
                }
                let problem = format!(
                    "`{}` reads `{other}` and `{}` reads `{queue}`, which may or may not be one queue",
                    other_call.label(),
                    call.label(),
                );
                let help = "list them in one block, or give both blocks the same header and the same pattern";
                return Err(Mistake::new(call.entry_span, problem, help));
            }
            *earlier.entry(location) = Some((call, queue));
        }
    }
    Ok(())
}

/// Reports each queue that is sent to and never emptied. Returns those, and the queues with
/// similar names: either name may be the typo, so rustc is to see neither.
pub(super) fn check_emptied(
    calls: &[CallId],
    effects: &Effects<'_>,
    errors: &mut Errors,
) -> BTreeSet<Rc<Place>> {
    let read = calls.iter().flat_map(|&id| effects.calls[id].read_queues()).map(|(_, queue)| queue);
    let emptied: BTreeSet<&Rc<Place>> = read.chain(&effects.resolved.outputs).collect();
    let mut emptied_map = PlaceMap::<()>::default();
    emptied.iter().for_each(|queue| *emptied_map.entry(&queue.location) = ());
    let may_be_emptied = |queue: &Location| {
        emptied_map.overlapping(queue).any(|(other, ())| may_be_same(other, queue))
    };

    let mut sends: Vec<(&Call<'_>, &Rc<Place>)> = Vec::new();
    for &id in calls {
        let accesses = effects.of_call[id].iter().filter(|access| access.kind == AccessKind::Send);
        sends.extend(accesses.map(|access| (&effects.calls[id], &access.place)));
    }
    let written: BTreeSet<&Rc<Place>> = sends.iter().map(|&(_, queue)| queue).collect();
    let unwritten: Vec<&Rc<Place>> = emptied.difference(&written).copied().collect();

    let mut suspects = BTreeSet::new();
    for (call, queue) in sends {
        let unread = in_each_variant(&queue.location)
            .into_iter()
            .find(|(location, _)| !may_be_emptied(location));
        let Some((_, variant)) = unread.filter(|_| suspects.insert(queue.clone())) else {
            continue;
        };
        let similar = similar_queue(queue, &unwritten).filter(|_| variant.is_empty());
        suspects.extend(similar.cloned());
        let help = match similar {
            Some(other) => {
                format!("`{other}` is read and never sent to; is one of the two misspelt?")
            }
            None => format!(
                "add a system that reads it, or add `outputs: [{queue}]`; then drain it after each frame, unless a nested schedule reads it"
            ),
        };
        let problem = format!(
            "`{}` sends to `{queue}`, but nothing reads it{variant}, so it would grow for ever",
            call.label()
        );
        errors.at(queue.span, problem, help);
    }
    suspects
}

/// The location, and then the same in each single variant of a `|`, with words that say which.
fn in_each_variant(location: &Location) -> Vec<(Location, String)> {
    let mut all = vec![(location.clone(), String::new())];
    for (position, step) in
        location.steps.iter().enumerate().filter(|(_, step)| step.variants.len() > 1)
    {
        for variant in &step.variants {
            let mut narrowed = location.clone();
            narrowed.steps[position].variants = BTreeSet::from([variant.clone()]);
            all.push((narrowed, format!(" in `{variant}`")));
        }
    }
    all
}

fn similar_queue<'a>(queue: &Place, others: &[&'a Rc<Place>]) -> Option<&'a Rc<Place>> {
    // `queues[0]` is one letter away from `queues[1]`, but it is no typo.
    if !queue.segments.iter().all(Segment::is_member) {
        return None;
    }
    let by_text: BTreeMap<String, &Rc<Place>> =
        others.iter().map(|&one| (one.to_string(), one)).collect();
    let nearest = suggest::nearest(&queue.to_string(), by_text.keys().map(String::as_str))?;
    Some(by_text[nearest])
}
