//! The plugin of examples/solver, with 8 substeps. The scene is a row of small bridges with a ball on each.

#[cfg(feature = "peers")]
mod bevy;

use std::time::Duration;

use phases::{Time, schedule};
use solver::{Body, Vec2, Wall, World, bodies, contacts, joints, pairs, vec2};

use crate::measure::Contender;

/// A step and a substep are whole nanoseconds, so `Time::for_step` gives the schedule's times.
const RATE: u32 = 50;
const STEP: Duration = Duration::from_millis(1000 / RATE as u64);
const LINKS: usize = 9;

schedule! { struct Physics { state: World, rate: RATE, outputs: [collisions], systems: [solver::all] } }

fn world(count: usize) -> World {
    let walls = vec![Wall { point: Vec2::ZERO, normal: Vec2::Y }];
    let mut world = World { walls, ..World::default() };
    for bridge in 0..count / (LINKS + 1) {
        let left = 3.0 * bridge as f32;
        for link in 0..LINKS {
            let along = link as f32 / (LINKS - 1) as f32;
            let position = vec2(left + 2.4 * along, 2.0 - 2.0 * along * (1.0 - along));
            let mass = if link % (LINKS - 1) == 0 { f32::INFINITY } else { 1.0 };
            let body = world.add(Body::new(position, 0.15, mass).in_family(1));
            if link > 0 {
                world.tie(body - 1, body);
            }
        }
        world.add(Body::new(vec2(left + 1.1, 2.2), 0.35, 4.0));
    }
    world
}

fn by_hand((world, steps): &mut (World, u64)) {
    let time = Time::for_step(STEP, *steps);
    let part = Time::for_step(STEP / world.substeps, *steps);
    *steps += 1;
    pairs::find(&world.bodies, &world.walls, &mut world.contacts, &mut world.sweep, time);
    for _ in 0..world.substeps {
        for body in &mut world.bodies {
            bodies::integrate(body, world.gravity, part);
        }
        for joint in &world.joints {
            joints::pull(joint, &mut world.bodies);
        }
        for contact in &mut world.contacts {
            contacts::separate(contact, &mut world.bodies, &world.walls);
        }
        for body in &mut world.bodies {
            bodies::derive_velocity(body, part);
        }
        for contact in &mut world.contacts {
            contacts::rub(contact, &mut world.bodies, part);
        }
    }
    for contact in &world.contacts {
        contacts::report(contact, world.collisions.writer());
    }
    for body in &mut world.bodies {
        bodies::show(body, time);
    }
    world.collisions.clear();
}

pub fn contenders(count: usize) -> Vec<Contender> {
    let scheduled = |(world, physics): &mut (World, Physics)| {
        physics.tick(world);
        world.collisions.clear();
    };
    vec![
        Contender::new("by hand", (world(count), 0), by_hand, |all| all.0.checksum()),
        Contender::new("phases", (world(count), Physics::new()), scheduled, |all| all.0.checksum()),
        #[cfg(feature = "peers")]
        bevy::contender(world(count)),
    ]
}
