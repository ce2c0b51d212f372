//! How a level's hecs world is saved.

use hecs::{Entity, EntityBuilder, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::actors::{Enemy, Lift};
use crate::game::{Body, Home, Kind, Pose};

type Borrowed<'a> =
    (Entity, &'a Kind, &'a Pose, &'a Body, Option<&'a Lift>, Option<&'a Enemy>, Option<&'a Home>);
type Owned = (Entity, Kind, Pose, Body, Option<Lift>, Option<Enemy>, Option<Home>);

/// The entities keep their ids and their order, and the free ids decide those of later ones.
pub fn serialize<S: Serializer>(world: &World, to: S) -> Result<S::Ok, S::Error> {
    let mut entities = world.query::<Borrowed<'_>>();
    (Vec::from_iter(entities.iter()), Vec::from_iter(world.freelist())).serialize(to)
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<World, D::Error> {
    let (entities, free): (Vec<Owned>, Vec<Entity>) = Deserialize::deserialize(from)?;
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    for (entity, kind, pose, body, lift, enemy, home) in entities {
        builder.add_bundle((kind, pose, body));
        lift.into_iter().for_each(|lift| _ = builder.add(lift));
        enemy.into_iter().for_each(|enemy| _ = builder.add(enemy));
        home.into_iter().for_each(|home| _ = builder.add(home));
        world.spawn_at(entity, builder.build());
    }
    world.set_freelist(&free);
    Ok(world)
}
