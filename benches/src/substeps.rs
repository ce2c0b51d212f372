//! The plugin of examples/solver, with 8 substeps. The scene is a row of small bridges with a ball on each.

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

// One function for each system and its loop, which the two other contenders share.

#[inline]
fn find(world: &mut World, time: Time) {
    pairs::find(&world.bodies, &world.walls, &mut world.contacts, &mut world.sweep, time);
}

#[inline]
fn integrate(world: &mut World, time: Time) {
    world.bodies.iter_mut().for_each(|body| bodies::integrate(body, world.gravity, time));
}

#[inline]
fn pull(world: &mut World, _: Time) {
    world.joints.iter().for_each(|joint| joints::pull(joint, &mut world.bodies));
}

#[inline]
fn separate(world: &mut World, _: Time) {
    for contact in &mut world.contacts {
        contacts::separate(contact, &mut world.bodies, &world.walls);
    }
}

#[inline]
fn derive_velocity(world: &mut World, time: Time) {
    world.bodies.iter_mut().for_each(|body| bodies::derive_velocity(body, time));
}

#[inline]
fn rub(world: &mut World, time: Time) {
    world.contacts.iter_mut().for_each(|contact| contacts::rub(contact, &mut world.bodies, time));
}

#[inline]
fn report(world: &mut World, _: Time) {
    world.contacts.iter().for_each(|contact| contacts::report(contact, world.collisions.writer()));
}

#[inline]
fn show(world: &mut World, time: Time) {
    world.bodies.iter_mut().for_each(|body| bodies::show(body, time));
}

fn by_hand((world, steps): &mut (World, u64)) {
    let time = Time::for_step(STEP, *steps);
    let part = Time::for_step(STEP / world.substeps, *steps);
    *steps += 1;
    find(world, time);
    for _ in 0..world.substeps {
        integrate(world, part);
        pull(world, part);
        separate(world, part);
        derive_velocity(world, part);
        rub(world, part);
    }
    report(world, time);
    show(world, time);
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

/// The bodies stay in one resource, so that only the scheduling differs.
#[cfg(feature = "peers")]
mod bevy {
    use bevy_ecs::prelude::{IntoScheduleConfigs, Res, ResMut, Resource, Schedule, World};
    use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
    use phases::Time;

    use super::{
        Contender, STEP, derive_velocity, find, integrate, pull, report, rub, separate, show,
    };
    use crate::peers::bevy_schedule;

    #[derive(Resource)]
    struct Physics(solver::World);

    #[derive(Resource)]
    struct Now(Time);

    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Substep;

    fn system(
        function: impl Fn(&mut solver::World, Time),
    ) -> impl Fn(ResMut<'_, Physics>, Res<'_, Now>) {
        move |mut physics, now| function(&mut physics.0, now.0)
    }

    fn run_substeps(world: &mut World) {
        let (time, substeps) = (world.resource::<Now>().0, world.resource::<Physics>().0.substeps);
        world.resource_mut::<Now>().0 = Time::for_step(STEP / substeps, time.steps());
        world.schedule_scope(Substep, |world, substep| {
            (0..substeps).for_each(|_| substep.run(world))
        });
        world.resource_mut::<Now>().0 = time;
    }

    pub fn contender(physics: solver::World) -> Contender {
        let mut substep = Schedule::new(Substep);
        substep.set_executor(SingleThreadedExecutor::new());
        substep.add_systems(
            (
                system(integrate),
                system(pull),
                system(separate),
                system(derive_velocity),
                system(rub),
            )
                .chain(),
        );
        let mut step = bevy_schedule(false);
        step.add_systems((system(find), run_substeps, system(report), system(show)).chain());

        let mut world = World::new();
        world.insert_resource(Physics(physics));
        world.insert_resource(Now(Time::for_step(STEP, 0)));
        world.add_schedule(substep);
        let frame = |(world, step): &mut (World, Schedule)| {
            step.run(world);
            world.resource_mut::<Physics>().0.collisions.clear();
            let now = &mut world.resource_mut::<Now>().0;
            *now = Time::for_step(STEP, now.steps() + 1);
        };
        Contender::new("bevy_ecs", (world, step), frame, |all| {
            all.0.resource::<Physics>().0.checksum()
        })
    }
}
