//! The eight systems. Every contender calls these.

use std::time::Duration;

use phases::{Time, group, system};

pub const RATE: u32 = 50;
pub const STEP: Duration = Duration::from_millis(1000 / RATE as u64);
const LIFE: f32 = 5.0;
const TOP_SPEED: f32 = 12.0;

/// What the schedule gives its systems, for the other contenders.
#[cfg(feature = "peers")]
pub fn step() -> Time {
    std::hint::black_box(Time::for_step(STEP, 0))
}

group! { pub all: [gravity, wind, drag, integrate, bounce, limit_speed, age, fade] }

#[system(order = PhysicsUpdate)]
pub fn gravity(vy: &mut f32, time: Time) {
    *vy -= 9.8 * time.delta_secs();
}

#[system(order = PhysicsUpdate)]
pub fn wind(vx: &mut f32, vz: &mut f32, y: f32, time: Time) {
    *vx += (1.0 + 0.1 * y) * time.delta_secs();
    *vz += 0.5 * time.delta_secs();
}

#[system(order = PhysicsUpdate)]
pub fn drag(vx: &mut f32, vy: &mut f32, vz: &mut f32, time: Time) {
    let kept = 1.0 - 0.1 * time.delta_secs();
    *vx *= kept;
    *vy *= kept;
    *vz *= kept;
}

#[system(order = Movement)]
pub fn integrate(x: &mut f32, y: &mut f32, z: &mut f32, vx: f32, vy: f32, vz: f32, time: Time) {
    *x += vx * time.delta_secs();
    *y += vy * time.delta_secs();
    *z += vz * time.delta_secs();
}

#[system(order = Collision)]
pub fn bounce(y: &mut f32, vy: &mut f32) {
    *vy = if *y < 0.0 { 8.0 } else { *vy };
    *y = y.abs();
}

#[system(order = PostPhysicsUpdate)]
pub fn limit_speed(vx: &mut f32, vy: &mut f32, vz: &mut f32) {
    for speed in [vx, vy, vz] {
        *speed = speed.clamp(-TOP_SPEED, TOP_SPEED);
    }
}

#[system(order = PostPhysicsUpdate)]
pub fn age(life: &mut f32, time: Time) {
    *life = if *life > 0.0 { *life - time.delta_secs() } else { LIFE };
}

#[system(order = PostPhysicsUpdate)]
pub fn fade(alpha: &mut f32, life: f32) {
    *alpha = life * (1.0 / LIFE);
}
