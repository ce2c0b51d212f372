//! Ropes between two bodies.

use phases::system;

use crate::Body;

/// Keeps the centres of two bodies at most `length` apart.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// Positions in `World::bodies`.
    pub ends: [usize; 2],
    pub length: f32,
}

impl Joint {
    /// How much too long it is, as a part of its length.
    pub fn stretch(&self, bodies: &[Body]) -> f32 {
        let [first, second] = self.ends.map(|end| bodies[end].position);
        (first.distance(second) / self.length - 1.0).max(0.0)
    }
}

/// Takes up the excess length. The lighter end moves more.
#[system(order = Solve)]
#[inline]
pub fn pull(joint: &Joint, bodies: &mut [Body]) {
    let Ok([first, second]) = bodies.get_disjoint_mut(joint.ends) else { return };
    let offset = second.position - first.position;
    let (distance, softness) = (offset.length(), first.inverse_mass + second.inverse_mass);
    if distance > joint.length && softness > 0.0 {
        let correction = offset * ((distance - joint.length) / (distance * softness));
        first.position += correction * first.inverse_mass;
        second.position -= correction * second.inverse_mass;
    }
}
