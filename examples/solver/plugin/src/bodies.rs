//! Discs, and how they move when nothing holds them.

use std::num::NonZeroU32;

use glam::Vec2;
use phases::{Interpolated, Time, system};

#[derive(Clone, Debug)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    /// In radians, anticlockwise.
    pub angle: f32,
    pub spin: f32,
    pub radius: f32,
    /// Zero for a body that is fixed in place.
    pub inverse_mass: f32,
    /// Bodies of one family, such as the links of a rope, pass through each other.
    pub family: Option<NonZeroU32>,
    /// The position for drawing between two steps.
    pub shown: Interpolated<Vec2>,
    /// The position as the substep began.
    previous: Vec2,
}

impl Body {
    /// With an infinite mass, it is fixed in place.
    pub fn new(position: Vec2, radius: f32, mass: f32) -> Self {
        Self {
            position,
            velocity: Vec2::ZERO,
            angle: 0.0,
            spin: 0.0,
            radius,
            inverse_mass: mass.recip(),
            family: None,
            shown: Interpolated::new(position),
            previous: position,
        }
    }

    pub fn in_family(self, family: u32) -> Self {
        Self { family: NonZeroU32::new(family), ..self }
    }

    pub fn is_fixed(&self) -> bool {
        self.inverse_mass == 0.0
    }
}

#[system(order = Integrate)]
#[inline]
pub fn integrate(body: &mut Body, gravity: Vec2, time: Time) {
    body.previous = body.position;
    if !body.is_fixed() {
        body.velocity += gravity * time.delta_secs();
        body.position += body.velocity * time.delta_secs();
        body.angle += body.spin * time.delta_secs();
    }
}

/// What the constraints did to the position becomes part of the velocity.
#[system(order = Relax)]
#[inline]
pub fn derive_velocity(body: &mut Body, time: Time) {
    body.velocity = (body.position - body.previous) / time.delta_secs();
}

#[system(order = PostPhysicsUpdate)]
#[inline]
pub fn show(body: &mut Body, time: Time) {
    body.shown.set(body.position, time);
}
