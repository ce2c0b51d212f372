//! Finds the pairs that may touch, once for all the substeps of a step.

use phases::{Time, system};

use crate::{Body, Contact, Other, Wall};

/// How far a body may move in a step beyond what its velocity says, in metres.
const MARGIN: f32 = 0.05;

/// The memory of the search. It is kept so that a step does not allocate.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    /// The left edge of each body's reach, and the body.
    edges: Vec<(f32, usize)>,
    /// The pairs that touched in the last step, in order.
    touching: Vec<(usize, Other)>,
}

/// Sweeps over the bodies from left to right, so that each meets only those above and below it.
#[system(order = Movement)]
pub fn find(
    bodies: &[Body],
    walls: &[Wall],
    contacts: &mut Vec<Contact>,
    sweep: &mut Sweep,
    time: Time,
) {
    let Sweep { edges, touching } = sweep;
    touching.clear();
    touching.extend(contacts.drain(..).filter(Contact::is_touching).map(|one| one.pair()));

    let reach = |body: &Body| body.radius + body.velocity.length() * time.delta_secs() + MARGIN;
    edges.clear();
    edges.extend(bodies.iter().map(|body| body.position.x - reach(body)).zip(0..));
    edges.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));

    let mut add = |body: usize, other: Other| {
        contacts.push(Contact::new(body, other, touching.binary_search(&(body, other)).is_ok()));
    };
    for (rank, &(_, first)) in edges.iter().enumerate() {
        let (body, own_reach) = (&bodies[first], reach(&bodies[first]));
        let overlaps = |(left, _): &&(f32, usize)| *left <= body.position.x + own_reach;
        for &(_, second) in edges[rank + 1..].iter().take_while(overlaps) {
            let other = &bodies[second];
            let is_near = body.position.distance(other.position) <= own_reach + reach(other);
            if is_near && can_collide(body, other) {
                add(first.min(second), Other::Body(first.max(second)));
            }
        }
        for (number, wall) in walls.iter().enumerate() {
            if !body.is_fixed() && wall.distance_to(body.position) <= own_reach {
                add(first, Other::Wall(number));
            }
        }
    }
    contacts.sort_unstable_by_key(Contact::pair);
}

fn can_collide(first: &Body, second: &Body) -> bool {
    let are_related = first.family.is_some() && first.family == second.family;
    !(are_related || first.is_fixed() && second.is_fixed())
}
