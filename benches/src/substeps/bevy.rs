//! The same systems in bevy_ecs. The bodies stay in one resource, so that only the scheduling differs.

use bevy_ecs::prelude::{IntoScheduleConfigs, Res, ResMut, Resource, Schedule, World};
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use phases::Time;

use solver::{bodies, contacts, joints, pairs};

use super::{Contender, STEP};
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
    world.schedule_scope(Substep, |world, substep| (0..substeps).for_each(|_| substep.run(world)));
    world.resource_mut::<Now>().0 = time;
}

pub fn contender(physics: solver::World) -> Contender {
    let mut substep = Schedule::new(Substep);
    substep.set_executor(SingleThreadedExecutor::new());
    substep.add_systems(
        (system(integrate), system(pull), system(separate), system(derive_velocity), system(rub))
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
    Contender::new("bevy_ecs", (world, step), frame, |all| all.0.resource::<Physics>().0.checksum())
}

fn find(world: &mut solver::World, time: Time) {
    pairs::find(&world.bodies, &world.walls, &mut world.contacts, &mut world.sweep, time);
}

fn integrate(world: &mut solver::World, time: Time) {
    world.bodies.iter_mut().for_each(|body| bodies::integrate(body, world.gravity, time));
}

fn pull(world: &mut solver::World, _: Time) {
    world.joints.iter().for_each(|joint| joints::pull(joint, &mut world.bodies));
}

fn separate(world: &mut solver::World, _: Time) {
    for contact in &mut world.contacts {
        contacts::separate(contact, &mut world.bodies, &world.walls);
    }
}

fn derive_velocity(world: &mut solver::World, time: Time) {
    world.bodies.iter_mut().for_each(|body| bodies::derive_velocity(body, time));
}

fn rub(world: &mut solver::World, time: Time) {
    world.contacts.iter_mut().for_each(|contact| contacts::rub(contact, &mut world.bodies, time));
}

fn report(world: &mut solver::World, _: Time) {
    world.contacts.iter().for_each(|contact| contacts::report(contact, world.collisions.writer()));
}

fn show(world: &mut solver::World, time: Time) {
    world.bodies.iter_mut().for_each(|body| bodies::show(body, time));
}
