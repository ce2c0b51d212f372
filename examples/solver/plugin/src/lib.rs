//! Physics for discs, ropes and walls. A game keeps a [`World`] in its state, and mounts [`all`] on it:
//! `solver::all(state = physics)`.
//!
//! The solver is position based. Each substep moves the bodies freely, pushes them back to where the
//! joints and contacts allow, and takes the new velocities from the distances moved. It visits each
//! constraint once in a substep, so more substeps make ropes and stacks stiffer.

pub mod bodies;
pub mod contacts;
pub mod joints;
pub mod pairs;

use phases::{Events, group};

pub use self::bodies::Body;
pub use self::contacts::{Collision, Contact, Other, Wall};
pub use self::joints::Joint;
pub use glam::{Vec2, vec2};

group! {
    /// The whole engine. To act in each substep, anchor a phase to `Integrate`, `Solve` or `Relax`.
    pub all: {
        phases: [[Integrate, Solve, Relax] after Movement repeat substeps],
        systems: [
            pairs::find,
            for body in bodies { bodies::integrate, bodies::derive_velocity, bodies::show },
            for joint in joints { joints::pull },
            for contact in contacts { contacts::separate, contacts::rub, contacts::report },
        ],
    }
}

/// In metres, kilograms and seconds, with y going up.
#[derive(Clone, Debug)]
pub struct World {
    pub gravity: Vec2,
    /// How many substeps a step has. It can change at any time.
    pub substeps: u32,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub walls: Vec<Wall>,
    /// The pairs that may touch in this step, in the order of their bodies.
    pub contacts: Vec<Contact>,
    pub sweep: pairs::Sweep,
    /// The game must read these, or list them in its `outputs`.
    pub collisions: Events<Collision>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            gravity: vec2(0.0, -9.81),
            substeps: 8,
            bodies: Vec::new(),
            joints: Vec::new(),
            walls: Vec::new(),
            contacts: Vec::new(),
            sweep: pairs::Sweep::default(),
            collisions: Events::new(),
        }
    }
}

impl World {
    /// Returns the body's position in `bodies`.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    /// Ties two bodies together, with a rope as long as they are apart.
    pub fn tie(&mut self, first: usize, second: usize) {
        let length = self.bodies[first].position.distance(self.bodies[second].position);
        self.joints.push(Joint { ends: [first, second], length });
    }

    /// The mean [`Joint::stretch`].
    pub fn stretch(&self) -> f32 {
        let sum: f32 = self.joints.iter().map(|joint| joint.stretch(&self.bodies)).sum();
        sum / self.joints.len().max(1) as f32
    }

    /// Covers the bits of every position and velocity.
    pub fn checksum(&self) -> u64 {
        let numbers = self.bodies.iter().flat_map(|body| {
            [body.position.x, body.position.y, body.velocity.x, body.velocity.y, body.spin]
        });
        numbers.fold(0, |sum: u64, number| {
            (sum.rotate_left(5) ^ u64::from(number.to_bits())).wrapping_mul(0x517c_c1b7_2722_0a95)
        })
    }
}

#[cfg(test)]
mod tests;
