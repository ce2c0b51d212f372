//! A particle of 44 bytes, as components.

#[derive(Clone, Copy)]
pub struct Position {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[derive(Clone, Copy)]
pub struct Velocity {
    pub vx: f32,
    pub vy: f32,
    pub vz: f32,
}

#[derive(Clone, Copy)]
pub struct Life(pub f32);

#[derive(Clone, Copy)]
pub struct Tint {
    pub colour: [f32; 3],
    pub alpha: f32,
}

pub type Parts = (Position, Velocity, Life, Tint);

pub const COLOUR: [f32; 3] = [1.0; 3];

/// The same particles for every contender.
pub fn spawn(count: usize) -> impl Iterator<Item = Parts> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| {
        let [x, y, z, vx, vy, vz, life] = [(); 7].map(|()| rng.f32() * 5.0);
        (
            Position { x, y, z },
            Velocity { vx, vy, vz },
            Life(life),
            Tint { colour: COLOUR, alpha: 1.0 },
        )
    })
}

/// It does not depend on the particles' order, which an ECS is free to choose.
pub fn checksum(particles: impl Iterator<Item = Parts>) -> u64 {
    let one = |(Position { x, y, z }, Velocity { vx, vy, vz }, Life(life), tint): Parts| {
        let numbers = [x, y, z, vx, vy, vz, life, tint.alpha, tint.colour[0]];
        crate::workloads::combine(numbers.map(|number| number.to_bits().into()))
    };
    particles.map(one).fold(0, u64::wrapping_add)
}

/// The systems, for contenders that store components.
#[cfg(feature = "peers")]
pub mod on_components {
    use phases::Time;

    use super::{Life, Position, Tint, Velocity};
    use crate::particles::systems;

    #[inline]
    pub fn gravity(speed: &mut Velocity, time: Time) {
        systems::gravity(&mut speed.vy, time);
    }

    #[inline]
    pub fn wind(speed: &mut Velocity, at: &Position, time: Time) {
        systems::wind(&mut speed.vx, &mut speed.vz, at.y, time);
    }

    #[inline]
    pub fn drag(Velocity { vx, vy, vz }: &mut Velocity, time: Time) {
        systems::drag(vx, vy, vz, time);
    }

    #[inline]
    pub fn integrate(Position { x, y, z }: &mut Position, speed: &Velocity, time: Time) {
        systems::integrate(x, y, z, speed.vx, speed.vy, speed.vz, time);
    }

    #[inline]
    pub fn bounce(at: &mut Position, speed: &mut Velocity) {
        systems::bounce(&mut at.y, &mut speed.vy);
    }

    #[inline]
    pub fn limit_speed(Velocity { vx, vy, vz }: &mut Velocity) {
        systems::limit_speed(vx, vy, vz);
    }

    #[inline]
    pub fn age(life: &mut Life, time: Time) {
        systems::age(&mut life.0, time);
    }

    #[inline]
    pub fn fade(tint: &mut Tint, life: &Life) {
        systems::fade(&mut tint.alpha, life.0);
    }

    /// All eight, merged by hand.
    #[inline]
    pub fn all(
        at: &mut Position,
        speed: &mut Velocity,
        life: &mut Life,
        tint: &mut Tint,
        time: Time,
    ) {
        gravity(speed, time);
        wind(speed, at, time);
        drag(speed, time);
        integrate(at, speed, time);
        bounce(at, speed);
        limit_speed(speed);
        age(life, time);
        fade(tint, life);
    }
}
