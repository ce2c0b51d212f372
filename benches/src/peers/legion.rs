use legion::systems::Builder;
use legion::{Resources, Schedule, SystemBuilder, World};

use super::{Body, Peer, Running, Slot, Stages, each_slot};
use crate::workloads::{Value, combine};

pub struct Legion {
    resources: Resources,
    builders: [Option<Builder>; 3],
}

impl<V: Value> Peer<V> for Legion {
    const NAME: &'static str = "legion";

    /// Its `parallel` feature decides.
    fn new(_: bool, start: impl Fn(usize) -> V) -> Self {
        let mut resources = Resources::default();
        each_slot!(N => resources.insert(Slot::<V, N>(start(N))));
        Self { resources, builders: Default::default() }
    }

    fn add<const FROM: usize, const TO: usize>(&mut self, stage: usize, body: impl Body<V>) {
        let system = SystemBuilder::new("system")
            .read_resource::<Slot<V, FROM>>()
            .write_resource::<Slot<V, TO>>()
            .build(move |_, _, (from, to), _| body(&from.0, &mut to.0));
        self.builders[stage].get_or_insert_with(Schedule::builder).add_system(system);
    }

    fn build(self) -> Box<dyn Running> {
        Box::new(Stages {
            world: (World::default(), self.resources),
            schedules: self.builders.map(|builder| Some(builder?.build())),
            run: |schedule: &mut Schedule, (world, resources): &mut (World, Resources)| {
                schedule.execute(world, resources)
            },
            checksum: |(_, all)| {
                combine(
                    each_slot!(N => all.get::<Slot<V, N>>().map_or(0, |slot| slot.0.checksum())),
                )
            },
        })
    }
}
