//! bevy_ecs at its fastest: tables as contiguous slices, with change detection bypassed.

use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::prelude::*;

use super::Size;
use super::data::{self, Life, Position, Tint, Velocity, on_components};
use super::systems::step;
use crate::measure::Contender;
use crate::peers::bevy_schedule;

macro_rules! components {
    ($($name:ty),*) => {$(
        impl Component for $name {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            type Mutability = Mutable;
        }
    )*};
}

components!(Position, Velocity, Life, Tint);

const DENSE: &str = "all components are in tables";

fn for_each<A: Component<Mutability = Mutable>>(mut query: Query<&mut A>, body: impl Fn(&mut A)) {
    for mut table in query.contiguous_iter_mut().expect(DENSE) {
        table.bypass_change_detection().iter_mut().for_each(&body);
    }
}

fn for_each_with<A: Component<Mutability = Mutable>, B: Component>(
    mut query: Query<(&mut A, &B)>,
    body: impl Fn(&mut A, &B),
) {
    for (mut changed, read) in query.contiguous_iter_mut().expect(DENSE) {
        changed
            .bypass_change_detection()
            .iter_mut()
            .zip(read)
            .for_each(|(one, other)| body(one, other));
    }
}

fn gravity(query: Query<&mut Velocity>) {
    let time = step();
    for_each(query, |speed| on_components::gravity(speed, time));
}

fn wind(query: Query<(&mut Velocity, &Position)>) {
    let time = step();
    for_each_with(query, |speed, at| on_components::wind(speed, at, time));
}

fn drag(query: Query<&mut Velocity>) {
    let time = step();
    for_each(query, |speed| on_components::drag(speed, time));
}

fn integrate(query: Query<(&mut Position, &Velocity)>) {
    let time = step();
    for_each_with(query, |at, speed| on_components::integrate(at, speed, time));
}

fn bounce(mut query: Query<(&mut Position, &mut Velocity)>) {
    for (mut positions, mut speeds) in query.contiguous_iter_mut().expect(DENSE) {
        let pairs =
            positions.bypass_change_detection().iter_mut().zip(speeds.bypass_change_detection());
        pairs.for_each(|(at, speed)| on_components::bounce(at, speed));
    }
}

fn limit_speed(query: Query<&mut Velocity>) {
    for_each(query, on_components::limit_speed);
}

fn age(query: Query<&mut Life>) {
    let time = step();
    for_each(query, |life| on_components::age(life, time));
}

fn fade(query: Query<(&mut Tint, &Life)>) {
    for_each_with(query, on_components::fade);
}

pub type Everything =
    (&'static mut Position, &'static mut Velocity, &'static mut Life, &'static mut Tint);

fn all(mut query: Query<Everything>) {
    let time = step();
    for (mut positions, mut speeds, mut lives, mut tints) in
        query.contiguous_iter_mut().expect(DENSE)
    {
        let motion =
            positions.bypass_change_detection().iter_mut().zip(speeds.bypass_change_detection());
        let looks = lives.bypass_change_detection().iter_mut().zip(tints.bypass_change_detection());
        motion.zip(looks).for_each(|((at, speed), (life, tint))| {
            on_components::all(at, speed, life, tint, time)
        });
    }
}

pub fn contender(
    name: &'static str,
    size: Size,
    add_systems: impl FnOnce(&mut Schedule),
) -> Contender {
    let mut world = World::new();
    world.spawn_batch(data::spawn(size.count));
    let mut schedule = bevy_schedule(false);
    add_systems(&mut schedule);
    let query = world.query::<(&Position, &Velocity, &Life, &Tint)>();
    Contender::new(
        name,
        (world, schedule, query),
        |(world, schedule, _)| schedule.run(world),
        |(world, _, query)| {
            data::checksum(
                query.iter_manual(world).map(|(at, speed, life, tint)| (*at, *speed, *life, *tint)),
            )
        },
    )
    .with_steps(size.steps)
}

pub fn system_each(size: Size) -> Contender {
    contender("bevy_ecs", size, |schedule| {
        schedule
            .add_systems((gravity, wind, drag, integrate, bounce, limit_speed, age, fade).chain());
    })
}

pub fn merged(size: Size) -> Contender {
    contender("bevy_ecs, merged by hand", size, |schedule| _ = schedule.add_systems(all))
}
