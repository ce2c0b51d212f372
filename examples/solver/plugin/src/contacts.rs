//! Keeps bodies out of each other and out of walls, with friction and a bounce.

use glam::Vec2;
use phases::{EventWriter, Time, system};

use crate::Body;

const FRICTION: f32 = 0.6;
/// The part of its speed with which a body comes back.
const BOUNCE: f32 = 0.25;
/// Below this speed nothing bounces, or stacks would never come to rest.
const SLOWEST_BOUNCE: f32 = 1.0;
/// A pair that has touched counts as touching until it is this far apart.
const PARTING_GAP: f32 = 0.02;

/// Solid on one side of a line without ends.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub point: Vec2,
    /// Of length 1, towards the open side.
    pub normal: Vec2,
}

impl Wall {
    pub fn distance_to(&self, point: Vec2) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

/// What a body touches, by its position in `World::bodies` or `World::walls`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Other {
    Body(usize),
    Wall(usize),
}

/// Two things began to touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collision {
    pub body: usize,
    pub other: Other,
    pub point: Vec2,
    /// How fast they came together.
    pub speed: f32,
}

#[derive(Clone, Debug)]
pub struct Contact {
    body: usize,
    other: Other,
    was_touching: bool,
    /// The first touch in this step.
    collision: Option<Collision>,
    /// These four are of the latest substep. The normal points towards `body`.
    gap: f32,
    normal: Vec2,
    closing_speed: f32,
    /// The correction of the positions, times the mass that it moved.
    push: f32,
}

impl Contact {
    pub(crate) fn new(body: usize, other: Other, was_touching: bool) -> Self {
        let (collision, gap, normal, closing_speed, push) = Default::default();
        Self { body, other, was_touching, collision, gap, normal, closing_speed, push }
    }

    pub fn pair(&self) -> (usize, Other) {
        (self.body, self.other)
    }

    pub fn is_touching(&self) -> bool {
        (self.was_touching || self.collision.is_some()) && self.gap < PARTING_GAP
    }

    /// Gives `work` the two bodies. A wall acts as a fixed body of no size.
    #[inline]
    fn with_bodies(
        &mut self,
        bodies: &mut [Body],
        work: impl FnOnce(&mut Self, &mut Body, &mut Body),
    ) {
        match self.other {
            Other::Wall(_) => {
                work(self, &mut bodies[self.body], &mut Body::new(Vec2::ZERO, 0.0, f32::INFINITY));
            }
            Other::Body(other) => {
                let (lower, upper) = bodies.split_at_mut(other);
                work(self, &mut lower[self.body], &mut upper[0]);
            }
        }
    }
}

/// Pushes a pair apart. It runs after the joints, as a stretched rope shows less than an overlap.
#[system(order = Solve, after = pull)]
#[inline]
pub fn separate(contact: &mut Contact, bodies: &mut [Body], walls: &[Wall]) {
    contact.with_bodies(bodies, |contact, body, other| {
        let (normal, distance) = match contact.other {
            Other::Wall(wall) => (walls[wall].normal, walls[wall].distance_to(body.position)),
            Other::Body(_) => {
                let offset = body.position - other.position;
                (offset.try_normalize().unwrap_or(Vec2::Y), offset.length())
            }
        };
        contact.gap = distance - body.radius - other.radius;
        if contact.gap >= 0.0 {
            return;
        }
        let speed = (other.velocity - body.velocity).dot(normal);
        (contact.normal, contact.closing_speed) = (normal, speed);
        contact.push = -contact.gap / (body.inverse_mass + other.inverse_mass);
        body.position += normal * (contact.push * body.inverse_mass);
        other.position -= normal * (contact.push * other.inverse_mass);
        let point = body.position - normal * body.radius;
        let collision = Collision { body: contact.body, other: contact.other, point, speed };
        contact.collision.get_or_insert(collision);
    });
}

/// Gives a pair that was pushed apart its bounce and its friction.
#[system(order = Relax, after = derive_velocity)]
#[inline]
pub fn rub(contact: &mut Contact, bodies: &mut [Body], time: Time) {
    if contact.gap >= 0.0 {
        return;
    }
    contact.with_bodies(bodies, |contact, body, other| {
        let (normal, tangent) = (contact.normal, contact.normal.perp());
        let softness = body.inverse_mass + other.inverse_mass;
        let velocity = body.velocity - other.velocity;

        let is_fast = contact.closing_speed > SLOWEST_BOUNCE;
        let parting_speed = if is_fast { BOUNCE * contact.closing_speed } else { 0.0 };
        let bounce = (parting_speed - velocity.dot(normal)) / softness;

        // A force on the rim of a disc moves the rim three times as much as the centre.
        let slip = velocity.dot(tangent) - body.spin * body.radius - other.spin * other.radius;
        let grip = FRICTION * contact.push / time.delta_secs();
        let friction = (-slip / (3.0 * softness)).clamp(-grip, grip);

        let impulse = normal * bounce + tangent * friction;
        for (disc, impulse) in [(body, impulse), (other, -impulse)] {
            if !disc.is_fixed() {
                disc.velocity += impulse * disc.inverse_mass;
                disc.spin -= 2.0 * friction * disc.inverse_mass / disc.radius;
            }
        }
    });
}

/// After the substeps, so that the game's callbacks in `OnCollision` see where the step ended.
#[system(order = Collision)]
#[inline]
pub fn report(contact: &Contact, collisions: EventWriter<Collision>) {
    if let Some(collision) = contact.collision.filter(|_| !contact.was_touching) {
        collisions.send(collision);
    }
}
