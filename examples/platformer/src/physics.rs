//! The systems between the game and rapier.

use std::sync::mpsc;

use hecs::{Entity, World};
use phases::{EventWriter, Time, group, system};
use rapier2d::prelude::*;

use crate::game::{Body, Kind, Player, Pose, Touch};

/// In tiles a second. At 15 Hz, a faster fall could pass through a platform.
const SPEED_LIMIT: f32 = 18.0;

group! {
    pub all: [
        if hit_stop.is_finished() { step },
        limit_speed,
        for (pose, body) in world.query_mut::<(&mut Pose, &Body)>() { copy_pose },
    ]
}

/// rapier reports contacts from inside its step, where nothing may be changed. So they are
/// collected here, and the callbacks run in `OnCollision`.
#[system(order = Movement)]
pub fn step(
    physics: &mut PhysicsWorld,
    world: &World,
    player: &Player,
    touches: EventWriter<Touch>,
    time: Time,
) {
    let (sender, contacts) = mpsc::channel();
    physics.integration_parameters.dt = time.delta_secs();
    physics.step_with_events(
        &(),
        &ChannelEventCollector::new(sender, mpsc::channel().0, mpsc::channel().0),
    );
    let begun = contacts.try_iter().filter(|contact| contact.started());
    for collider in begun.flat_map(|contact| [contact.collider1(), contact.collider2()]) {
        let entity = physics
            .colliders
            .get(collider)
            .and_then(|collider| Entity::from_bits(collider.user_data as u64));
        if let Some(other) = entity.filter(|&entity| entity != player.entity)
            && let Ok(kind) = world.get::<&Kind>(other)
        {
            touches.send(Touch { other, kind: *kind });
        }
    }
}

#[system(order = PostPhysicsUpdate)]
pub fn limit_speed(physics: &mut PhysicsWorld) {
    for (_, body) in physics.bodies.iter_mut().filter(|(_, body)| body.is_dynamic()) {
        body.set_linvel(body.linvel().clamp_length_max(SPEED_LIMIT), false);
    }
}

#[system(order = PostPhysicsUpdate)]
pub fn copy_pose(pose: &mut Pose, body: &Body, physics: &PhysicsWorld, time: Time) {
    let body = &physics.bodies[body.0];
    if !body.is_fixed() {
        pose.position.set(body.translation(), time);
        pose.angle.set(body.rotation().angle(), time);
    }
}

/// The solid body that a ray meets within `reach`, other than the one it comes from.
pub fn probe(
    physics: &PhysicsWorld,
    own: RigidBodyHandle,
    offset: Vector,
    direction: Vector,
    reach: f32,
) -> Option<&RigidBody> {
    let ray = Ray::new(physics.bodies[own].translation() + offset, direction);
    let (collider, _) = physics.cast_ray(
        &ray,
        reach,
        true,
        QueryFilter::new().exclude_sensors().exclude_rigid_body(own),
    )?;
    physics.bodies.get(physics.colliders[collider].parent()?)
}
