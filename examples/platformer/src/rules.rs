//! What touching things does, and how a level ends.

use hecs::{Entity, World};
use phases::{EventWriter, Interpolated, Time, Timer, group, system};
use rapier2d::prelude::*;

use crate::game::{Body, Burst, Home, Kind, Player, Pose, Score, Touch};
use crate::scenes::Outcome;

group! {
    pub all: [
        if hit_stop.is_finished() { count_time },
        count_hit_stop,
        collect,
        fight,
        reach_flag,
        respawn,
        for (home, pose, body) in world.query_mut::<(&Home, &mut Pose, &Body)>() { return_crate },
    ]
}

#[system(order = PhysicsUpdate)]
pub fn count_time(score: &mut Score, time: Time) {
    score.time += time.delta();
}

/// After `Movement`, so that all of a step's movement is either stopped or not.
#[system(order = Collision)]
pub fn count_hit_stop(hit_stop: &mut Timer, time: Time) {
    hit_stop.tick(time);
}

/// Returns where it was, unless it is gone already.
fn remove(entity: Entity, world: &mut World, physics: &mut PhysicsWorld) -> Option<Vector> {
    let Body(body) = world.remove_one(entity).ok()?;
    world.despawn(entity).ok()?;
    physics.remove_body(body).map(|body| body.translation())
}

#[system(order = OnCollision)]
pub fn collect(
    #[each(touches)] touch: &Touch,
    world: &mut World,
    physics: &mut PhysicsWorld,
    score: &mut Score,
    bursts: EventWriter<Burst>,
) {
    if touch.kind == Kind::Coin
        && let Some(at) = remove(touch.other, world, physics)
    {
        score.coins += 1;
        bursts.send(Burst(Kind::Coin, at));
    }
}

/// Landing on an enemy beats it. Any other touch of one hurts, as spikes do.
#[system(order = OnCollision)]
pub fn fight(
    #[each(touches)] touch: &Touch,
    world: &mut World,
    physics: &mut PhysicsWorld,
    player: &mut Player,
    hit_stop: &mut Timer,
    bursts: EventWriter<Burst>,
) {
    let height =
        |entity: Entity| world.get::<&Pose>(entity).map_or(0.0, |pose| pose.position.current().y);
    if touch.kind == Kind::Enemy && height(player.entity) > height(touch.other) + 0.4 {
        if let Some(at) = remove(touch.other, world, physics) {
            bursts.send(Burst(Kind::Enemy, at));
            hit_stop.reset();
        }
        let body = &mut physics.bodies[player.body];
        body.set_linvel(body.linvel().with_y(11.0), true);
    } else {
        player.is_hurt |= matches!(touch.kind, Kind::Enemy | Kind::Spikes);
    }
}

#[system(order = OnCollision)]
pub fn reach_flag(
    #[each(touches)] touch: &Touch,
    world: &mut World,
    player: &mut Player,
    outcome: &mut Option<Outcome>,
    bursts: EventWriter<Burst>,
) {
    if let (Kind::Checkpoint | Kind::Goal, Ok(flag)) =
        (touch.kind, world.query_one_mut::<&mut Pose>(touch.other))
        && !std::mem::replace(&mut flag.lit, true)
    {
        player.checkpoint = flag.position.current();
        bursts.send(Burst(touch.kind, player.checkpoint + Vector::Y));
        if touch.kind == Kind::Goal {
            *outcome = Some(Outcome::Won);
        }
    }
}

/// In a step, not in `BeforeMovement`, so that it comes at the same step at every frame rate.
#[system(order = PostPhysicsUpdate, before = copy_pose)]
pub fn respawn(
    player: &mut Player,
    world: &mut World,
    physics: &mut PhysicsWorld,
    camera: &mut Interpolated<Vector>,
    score: &mut Score,
    outcome: &mut Option<Outcome>,
    bursts: EventWriter<Burst>,
) {
    let body = &mut physics.bodies[player.body];
    if !std::mem::take(&mut player.is_hurt) && body.translation().y > -2.0 {
        return;
    }
    bursts.send(Burst(Kind::Player, body.translation()));
    score.lives -= 1;
    if score.lives == 0 {
        *outcome = Some(Outcome::Lost);
        return;
    }
    body.set_translation(player.checkpoint, true);
    body.set_linvel(Vector::ZERO, true);
    camera.teleport(player.checkpoint);
    if let Ok(pose) = world.query_one_mut::<&mut Pose>(player.entity) {
        pose.position.teleport(player.checkpoint);
    }
}

/// One wall cannot be climbed without a crate, so none may be lost for good.
#[system(order = PostPhysicsUpdate, before = copy_pose)]
pub fn return_crate(home: &Home, pose: &mut Pose, body: &Body, physics: &mut PhysicsWorld) {
    let body = &mut physics.bodies[body.0];
    if body.translation().y < -2.0 {
        body.set_translation(home.0 + Vector::Y * 3.0, true);
        body.set_linvel(Vector::ZERO, true);
        pose.position.teleport(body.translation());
    }
}
