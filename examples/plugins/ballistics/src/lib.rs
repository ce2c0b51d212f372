//! Things that fly and land. A game lists [`all`], and gives it `bodies: Vec<Body>` and
//! `landings: Events<Body>`.

use phases::{EventWriter, Time, group, system};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub x: f32,
    pub height: f32,
    pub velocity: (f32, f32),
}

group! { pub all: [forces, integrate, land] }
group! { pub forces: [gravity, wind] }

#[system(order = PhysicsUpdate)]
pub fn gravity(bodies: &mut [Body], time: Time) {
    for body in bodies {
        body.velocity.1 -= 9.8 * time.delta_secs();
    }
}

#[system(order = PhysicsUpdate, after = gravity?)]
pub fn wind(bodies: &mut [Body], time: Time) {
    for body in bodies {
        body.velocity.0 -= 0.2 * body.height * time.delta_secs();
    }
}

#[system(order = Movement)]
pub fn integrate(bodies: &mut [Body], time: Time) {
    for body in bodies {
        body.x += body.velocity.0 * time.delta_secs();
        body.height += body.velocity.1 * time.delta_secs();
    }
}

/// Takes out each body that has come down, and sends it on.
#[system(order = Collision)]
pub fn land(bodies: &mut Vec<Body>, landings: EventWriter<Body>) {
    for body in bodies.extract_if(.., |body| body.height <= 0.0) {
        landings.send(body);
    }
}
