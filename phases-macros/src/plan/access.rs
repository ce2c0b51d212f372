//! Which systems touch the same places: for `explicit_order`, and for marking lag.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::Call;
use super::graph::Order;
use crate::errors::Errors;
use crate::model::Place;

pub(super) struct Access<'a> {
    pub place: &'a Place,
    pub writes: bool,
}

pub(super) fn accesses<'a>(call: &'a Call<'_>) -> impl Iterator<Item = Access<'a>> {
    call.params.iter().filter_map(|param| Some((param.place()?, param.writes()))).flat_map(
        |(place, writes)| {
            let indices = place.segments.iter().flat_map(|segment| &segment.reads);
            [Access { place, writes }]
                .into_iter()
                .chain(indices.map(|place| Access { place, writes: false }))
        },
    )
}

/// The calls that touch each place, in running order.
#[derive(Default)]
pub(super) struct Index(BTreeMap<String, Vec<usize>>);

impl Index {
    pub fn add(&mut self, place: &Place, call: usize) {
        self.0.entry(place.key()).or_default().push(call);
    }

    /// The lists of all places that hold `key`'s or lie within it.
    pub fn overlapping<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a [usize]> {
        let outer = key.match_indices('.').filter_map(|(dot, _)| self.0.get(&key[..=dot]));
        let inner = self.0.range::<str, _>((Bound::Excluded(key), Bound::Unbounded));
        outer
            .chain(
                inner.take_while(move |(other, _)| other.starts_with(key)).map(|(_, calls)| calls),
            )
            .map(Vec::as_slice)
    }
}

/// Reports each call of a phase that conflicts with an earlier one that only the list puts there.
pub(super) fn check_explicit(calls: &[Call<'_>], order: &Order, phase: &str, errors: &mut Errors) {
    let (mut readers, mut writers) = (Index::default(), Index::default());
    for (later, call) in calls.iter().enumerate() {
        let conflict = accesses(call).find_map(|access| {
            let key = access.place.key();
            let mut lists = writers
                .overlapping(&key)
                .chain(readers.overlapping(&key).filter(|_| access.writes));
            let earlier = lists.find_map(|list| {
                let is_free = |&earlier: &usize| {
                    !order.demands(earlier, later) && !call.excludes(&calls[earlier])
                };
                list.iter().rev().copied().find(is_free)
            })?;
            Some((earlier, access))
        });
        if let Some((earlier, access)) = conflict {
            report(&calls[earlier], call, &access, phase, errors);
        }
        for Access { place, writes } in accesses(call) {
            if !writes {
                readers.add(place, later);
                continue;
            }
            // Whatever conflicts with the earlier uses of this very place now conflicts with
            // this call, which stands for them. That keeps a long chain from being quadratic.
            let key = place.key();
            if call.guards.is_empty() {
                readers.0.remove(&key);
                writers.0.remove(&key);
            }
            writers.add(place, later);
        }
    }
}

fn report(
    earlier: &Call<'_>,
    later: &Call<'_>,
    access: &Access<'_>,
    phase: &str,
    errors: &mut Errors,
) {
    let key = access.place.key();
    let overlapping =
        accesses(earlier).filter(|other| Place::keys_overlap(&key, &other.place.key()));
    let Some(other) = overlapping.max_by_key(|other| other.writes) else { return };
    let deed = |call: &Call<'_>, access: &Access<'_>| {
        format!(
            "`{}` {} `{}`",
            call.listing.label,
            if access.writes { "writes" } else { "reads" },
            access.place.text()
        )
    };
    let problem = format!(
        "{} and {}, and only the list orders them in `{phase}`",
        deed(earlier, &other),
        deed(later, access)
    );
    let help = format!(
        "`explicit_order` is on; put `#[after({})]` on this entry, or `after` in its `#[system]`",
        earlier.listing.label
    );
    errors.at(later.entry, problem, help);
}
