//! What moves by its own will: the player, the enemies and the lift.

use std::time::Duration;

use hecs::World;
use phases::{EventReader, EventWriter, Time, group, system};
use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::{Body, Burst, Key, Kind, Player, Pose, Score, Stick};
use crate::physics::probe;

const RUN_SPEED: f32 = 7.0;
const JUMP_SPEED: f32 = 13.0;
/// How long footing and a wish to jump outlast their causes, in seconds.
const GRACE: f32 = 0.11;

#[derive(Serialize, Deserialize)]
pub struct Enemy {
    /// What it last decided, in tiles a second.
    pub speed: f32,
    /// The middle of its beat.
    pub home: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Lift {
    pub start: Vector,
    pub travel: f32,
}

group! {
    pub all: {
        phases: [Think before PhysicsUpdate every Duration::from_millis(100)],
        systems: [
            wish_to_jump,
            if hit_stop.is_finished() {
                run,
                jump,
                for (enemy, pose, body) in world.query_mut::<(&mut Enemy, &mut Pose, &Body)>() { think, walk },
                for (lift, body) in world.query_mut::<(&Lift, &Body)>() { move_lift },
            },
        ],
    }
}

#[system(order = PhysicsUpdate)]
pub fn run(
    physics: &mut PhysicsWorld,
    world: &mut World,
    player: &mut Player,
    stick: Stick,
    time: Time,
) {
    let feet = [0.0, -0.3, 0.3].map(|x| Vector::new(x, 0.0));
    let floor = feet
        .into_iter()
        .find_map(|foot| probe(physics, player.body, foot, -Vector::Y, 0.58))
        .map(RigidBody::linvel);
    let body = &mut physics.bodies[player.body];
    let mut speed = body.linvel();
    player.footing =
        if floor.is_some() && speed.y < 3.0 { GRACE } else { player.footing - time.delta_secs() };

    let most = if floor.is_some() { 70.0 } else { 45.0 } * time.delta_secs();
    speed.x +=
        (floor.map_or(0.0, |floor| floor.x) + stick.run * RUN_SPEED - speed.x).clamp(-most, most);
    // Letting go of the key cuts a jump short.
    if !stick.jump && speed.y > 0.0 {
        speed.y = (speed.y - 40.0 * time.delta_secs()).max(0.0);
    }
    body.set_linvel(speed, true);
    if let Ok(pose) = world.query_one_mut::<&mut Pose>(player.entity)
        && stick.run != 0.0
    {
        pose.facing = stick.run.signum();
    }
}

/// Presses come as events, so each is seen by exactly one step, whatever the frame rate. This runs in
/// a hit-stop too, because a reader that is off would skip them.
#[system(order = PhysicsUpdate, before = jump)]
pub fn wish_to_jump(keys: EventReader<Key>, player: &mut Player) {
    if keys.any(|&key| key == Key::Jump) {
        player.wish = GRACE;
    }
}

#[system(order = PhysicsUpdate, after = run)]
pub fn jump(
    physics: &mut PhysicsWorld,
    player: &mut Player,
    score: &mut Score,
    bursts: EventWriter<Burst>,
    time: Time,
) {
    if player.wish > 0.0 && player.footing > 0.0 {
        let body = &mut physics.bodies[player.body];
        body.set_linvel(body.linvel().with_y(JUMP_SPEED), true);
        bursts.send(Burst(Kind::Ground, body.translation() - Vector::Y * 0.5));
        (player.wish, player.footing) = (0.0, 0.0);
        score.jumps += 1;
    }
    player.wish -= time.delta_secs();
}

/// An enemy patrols, charges a player that it sees, and turns at walls and edges.
#[system(order = Think)]
pub fn think(
    enemy: &mut Enemy,
    pose: &mut Pose,
    body: &Body,
    physics: &PhysicsWorld,
    player: &Player,
) {
    let (own, prey) = (body.0, &physics.bodies[player.body]);
    let offset = prey.translation() - physics.bodies[own].translation();
    let looks_at = |direction: f32| probe(physics, own, Vector::ZERO, Vector::X * direction, 5.0);
    pose.lit = looks_at(offset.x.signum()).is_some_and(|seen| std::ptr::eq(seen, prey));
    if pose.lit {
        pose.facing = offset.x.signum();
    }
    let ahead = Vector::X * pose.facing;
    let is_edge = probe(physics, own, ahead * 0.7, -Vector::Y, 0.9).is_none();
    let is_wall = !pose.lit && probe(physics, own, Vector::ZERO, ahead, 0.75).is_some();
    let is_far =
        !pose.lit && (physics.bodies[own].translation().x - enemy.home) * pose.facing > 3.0;
    if (is_edge || is_wall || is_far) && !pose.lit {
        pose.facing = -pose.facing;
    }
    enemy.speed = pose.facing
        * if !pose.lit {
            1.5
        } else if is_edge {
            0.0
        } else {
            3.0
        };
}

#[system(order = PhysicsUpdate)]
pub fn walk(enemy: &Enemy, body: &Body, physics: &mut PhysicsWorld) {
    let body = &mut physics.bodies[body.0];
    body.set_linvel(body.linvel().with_x(enemy.speed), true);
}

/// Game code says where a lift is to be, and rapier works out the speed that carries its riders.
#[system(order = PhysicsUpdate)]
pub fn move_lift(lift: &Lift, body: &Body, physics: &mut PhysicsWorld, score: &Score) {
    let part = 0.5 - 0.5 * (score.time.as_secs_f32() * 0.8).cos();
    physics.bodies[body.0]
        .set_next_kinematic_translation(lift.start + Vector::X * lift.travel * part);
}
