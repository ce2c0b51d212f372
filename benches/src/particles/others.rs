//! hecs, legion and shipyard, with a query for each system. Each is iterated with `for_each`, which
//! their manuals advise over `for`, and none pays for a scheduler.

use legion::IntoQuery;
use shipyard::{IntoIter, View, ViewMut};

use super::Size;
use super::data::on_components::{age, bounce, drag, fade, gravity, integrate, limit_speed, wind};
use super::data::{self, Life, Parts, Position, Tint, Velocity};
use super::systems::step;
use crate::measure::Contender;

type All<'a> = (&'a Position, &'a Velocity, &'a Life, &'a Tint);

fn copied((at, speed, life, tint): All<'_>) -> Parts {
    (*at, *speed, *life, *tint)
}

pub fn hecs(size: Size) -> Contender {
    fn each<Q: hecs::Query>(world: &mut hecs::World, body: impl FnMut(Q::Item<'_>)) {
        world.query_mut::<Q>().into_iter().for_each(body);
    }
    let mut world = hecs::World::new();
    world.spawn_batch(data::spawn(size.count));
    let frame = |world: &mut hecs::World| {
        let time = step();
        each::<&mut Velocity>(world, |speed| gravity(speed, time));
        each::<(&mut Velocity, &Position)>(world, |(speed, at)| wind(speed, at, time));
        each::<&mut Velocity>(world, |speed| drag(speed, time));
        each::<(&mut Position, &Velocity)>(world, |(at, speed)| integrate(at, speed, time));
        each::<(&mut Position, &mut Velocity)>(world, |(at, speed)| bounce(at, speed));
        each::<&mut Velocity>(world, limit_speed);
        each::<&mut Life>(world, |life| age(life, time));
        each::<(&mut Tint, &Life)>(world, |(tint, life)| fade(tint, life));
    };
    Contender::new("hecs", world, frame, |world| {
        data::checksum(world.query::<All>().iter().map(copied))
    })
    .with_steps(size.steps)
}

pub fn legion(size: Size) -> Contender {
    let mut world = legion::World::default();
    world.extend(data::spawn(size.count));
    let frame = |world: &mut legion::World| {
        let time = step();
        <&mut Velocity>::query().for_each_mut(world, |speed| gravity(speed, time));
        <(&mut Velocity, &Position)>::query()
            .for_each_mut(world, |(speed, at)| wind(speed, at, time));
        <&mut Velocity>::query().for_each_mut(world, |speed| drag(speed, time));
        <(&mut Position, &Velocity)>::query()
            .for_each_mut(world, |(at, speed)| integrate(at, speed, time));
        <(&mut Position, &mut Velocity)>::query()
            .for_each_mut(world, |(at, speed)| bounce(at, speed));
        <&mut Velocity>::query().for_each_mut(world, limit_speed);
        <&mut Life>::query().for_each_mut(world, |life| age(life, time));
        <(&mut Tint, &Life)>::query().for_each_mut(world, |(tint, life)| fade(tint, life));
    };
    Contender::new("legion", world, frame, |world| {
        data::checksum(All::query().iter(world).map(copied))
    })
    .with_steps(size.steps)
}

macro_rules! shipyard_components {
    ($($name:ty),*) => {$(
        impl shipyard::Component for $name {
            type Tracking = shipyard::track::Untracked;
        }
    )*};
}

shipyard_components!(Position, Velocity, Life, Tint);

pub fn shipyard(size: Size) -> Contender {
    let mut world = shipyard::World::new();
    world.bulk_add_entity(data::spawn(size.count));
    let frame = |mut positions: ViewMut<Position>,
                 mut speeds: ViewMut<Velocity>,
                 mut lives: ViewMut<Life>,
                 mut tints: ViewMut<Tint>| {
        let time = step();
        (&mut speeds).iter().for_each(|speed| gravity(speed, time));
        (&mut speeds, &positions).iter().for_each(|(speed, at)| wind(speed, at, time));
        (&mut speeds).iter().for_each(|speed| drag(speed, time));
        (&mut positions, &speeds).iter().for_each(|(at, speed)| integrate(at, speed, time));
        (&mut positions, &mut speeds).iter().for_each(|(at, speed)| bounce(at, speed));
        (&mut speeds).iter().for_each(limit_speed);
        (&mut lives).iter().for_each(|life| age(life, time));
        (&mut tints, &lives).iter().for_each(|(tint, life)| fade(tint, life));
    };
    let checksum = |world: &shipyard::World| {
        world.run(
            |positions: View<Position>,
             speeds: View<Velocity>,
             lives: View<Life>,
             tints: View<Tint>| {
                data::checksum((&positions, &speeds, &lives, &tints).iter().map(copied))
            },
        )
    };
    Contender::new("shipyard", world, move |world| world.run(frame), checksum)
        .with_steps(size.steps)
}
