//! The questions about types that the generated code puts to rustc.

use std::collections::BTreeSet;

use phases_core::PhaseKind;

use crate::effects::{Access, AccessKind, Effects};
use crate::errors::Errors;
use crate::ir::{Hop, Iteration, Place, Probe, ProbeKind, Root, Route};
use crate::model::Variable;

/// A probe, and the way to its place from outside all blocks.
pub struct RoutedProbe {
    pub probe: Probe,
    pub route: Route,
    /// The variable that the probe needs, if a constant can follow the route from a `&` of it. Only a
    /// constant can see a lock inside a type of the user's.
    pub constant_from: Option<Variable>,
}

/// One probe for each place and question. What needs no help from rustc is reported here.
pub(super) fn collect(
    effects: &Effects<'_>,
    others: Vec<Probe>,
    errors: &mut Errors,
) -> Vec<RoutedProbe> {
    let mut probes = of_rendering(effects);
    probes.extend(others);
    // Of the probes for cells and locks, the strictest of each place is enough.
    let is_for_locks =
        |kind: &ProbeKind| *kind <= ProbeKind::SharedLock && *kind != ProbeKind::Iterated;
    probes.sort_by_key(|probe| probe.kind > ProbeKind::Reordered);
    let mut seen = BTreeSet::new();
    probes.retain(|Probe { place, kind }| {
        seen.insert((place.clone(), Some(kind.clone()).filter(|kind| !is_for_locks(kind))))
    });
    // The macro takes the collection by `&` anyway, and what rendering reads has been probed.
    probes.retain(|Probe { place, kind }| {
        *kind != ProbeKind::Iterated || !seen.contains(&(place.clone(), None))
    });

    for Probe { place, .. } in probes.extract_if(.., |probe| probe.kind == ProbeKind::SharedLock) {
        let problem = format!(
            "systems on different threads share `{place}`, and could change it through a lock or an atomic"
        );
        let help = "run them in turn, as `before` and `after` do in a `parallel` block; if their order cannot matter, mark each use `#[trusted]`";
        errors.at(place.span, problem, help);
    }
    probes.into_iter().map(routed).collect()
}

fn of_rendering(effects: &Effects<'_>) -> Vec<Probe> {
    let resolved = effects.resolved;
    let mut probes = Vec::new();
    for (id, call) in
        resolved.listed_calls().filter(|(id, _)| resolved.phase_of(*id).kind == PhaseKind::Render)
    {
        // The guards of all arms are evaluated, also of those with no render system.
        let of_blocks = call.arms.iter().flat_map(|arm| &effects.of_block[arm.block]);
        let reads =
            effects.of_call[id].iter().chain(of_blocks).filter(|read| could_change_the_state(read));
        probes.extend(
            reads.map(|read| Probe { place: read.place.clone(), kind: ProbeKind::Rendered }),
        );

        let loops = call
            .arms
            .iter()
            .filter(|&&arm| effects.blocks.is_loop(arm))
            .map(|arm| &effects.blocks[arm.block]);
        let collections =
            loops.filter(|block| !block.is_trusted).filter_map(|block| block.matched_place());
        probes.extend(
            collections.map(|place| Probe { place: place.clone(), kind: ProbeKind::Iterated }),
        );
    }
    let rendered = resolved.phases.ids().filter(|&phase| {
        resolved.phases[phase].kind == PhaseKind::Render && !resolved.orders[phase].calls.is_empty()
    });
    let counts = rendered.flat_map(|phase| resolved.counts_around(phase));
    let reads = counts.flat_map(|count| effects.of_count(count));
    let reads = reads.filter(could_change_the_state);
    probes.extend(reads.map(|read| Probe { place: read.place, kind: ProbeKind::Rendered }));
    probes.retain(|probe| probe.place.is_in(Variable::State));
    probes
}

/// Rendering has no `&mut`, so what looks like a write, as `take` does, can only be one to a cell.
fn could_change_the_state(access: &Access) -> bool {
    access.needs_interior_mutability_probe()
        || access.kind == AccessKind::Write && !access.is_trusted
}

fn routed(probe: Probe) -> RoutedProbe {
    // An item that a system changes may come from a method that takes `&mut self`.
    let route = Hop::route_to([(&probe.place, probe.kind == ProbeKind::Lasting)], |_| true);
    let is_rendering = matches!(probe.kind, ProbeKind::Rendered | ProbeKind::Iterated);
    let fits_constant = |hop: &Hop| {
        let Some(expression) = hop.subject.as_value() else { return true };
        // A constant cannot name a type that borrows from a temporary value.
        let may_borrow_from_temporary = expression.behaviour.calls_unknown_code
            || expression.reads.iter().any(|read| read.is_view);
        let is_only_an_index = is_rendering && !probe.place.is_through(hop.arm);
        hop.iteration != Some(Iteration::Parallel)
            && !expression.borrows_mutably()
            && (!may_borrow_from_temporary || is_only_an_index)
    };
    let places = route.iter().flat_map(|hop| hop.subject.places()).chain([&probe.place]);
    let mut variables = BTreeSet::new();
    places.for_each(|place| note_variables(place, &mut variables));
    let only = variables.pop_first().filter(|_| variables.is_empty());
    let constant_from = only.filter(|_| route.iter().all(fits_constant));
    RoutedProbe { probe, route, constant_from }
}

fn note_variables(place: &Place, variables: &mut BTreeSet<Variable>) {
    if let Root::Variable(variable) = place.root {
        variables.insert(variable);
    }
    place.index_reads().for_each(|read| note_variables(read, variables));
}
