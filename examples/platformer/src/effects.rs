//! Particles. They follow frames, and nothing in the game depends on them.

use phases::{Time, group, system};
use rapier2d::prelude::Vector;
use serde::{Deserialize, Serialize};

use crate::game::{Burst, Kind};

#[derive(Serialize, Deserialize)]
pub struct Particle {
    pub kind: Kind,
    pub at: Vector,
    speed: Vector,
    /// From 1 down to 0.
    pub life: f32,
}

group! { pub all: [scatter, for particle in particles { drift }, sweep] }
group! { pub in_level: [enter { clear }] }

#[system(order = PostUpdate)]
pub fn scatter(
    #[each(bursts)] &Burst(kind, at): &Burst,
    particles: &mut Vec<Particle>,
    time: Time,
) {
    let (count, force) = match kind {
        Kind::Ground => (6, 2.5),
        Kind::Goal => (120, 13.0),
        _ => (16, 6.0),
    };
    let mut rng = fastrand::Rng::with_seed(time.steps());
    let mut speed =
        || Vector::from_angle(rng.f32() * std::f32::consts::PI) * force * (0.3 + rng.f32());
    particles.extend((0..count).map(|_| Particle { kind, at, speed: speed(), life: 1.0 }));
}

#[system(order = Animation)]
pub fn drift(particle: &mut Particle, time: Time) {
    particle.speed.y -= 14.0 * time.delta_secs();
    particle.at += particle.speed * time.delta_secs();
    particle.life -= time.delta_secs() * if particle.kind == Kind::Goal { 0.5 } else { 1.8 };
}

#[system(order = Animation, after = drift)]
pub fn sweep(particles: &mut Vec<Particle>) {
    particles.retain(|particle| particle.life > 0.0);
}

#[system]
pub fn clear(particles: &mut Vec<Particle>) {
    particles.clear();
}
