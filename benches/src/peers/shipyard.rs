use shipyard::scheduler::ScheduledWorkload;
use shipyard::{Unique, UniqueView, UniqueViewMut, Workload, World};

use super::{Body, Peer, Running, Slot, Stages, each_slot};
use crate::workloads::{Value, combine};

pub struct Shipyard {
    world: World,
    workloads: [Option<Workload>; 3],
}

impl<V: Value, const N: usize> Unique for Slot<V, N> {}

impl<V: Value> Peer<V> for Shipyard {
    const NAME: &'static str = "shipyard";

    /// Its `parallel` feature decides.
    fn new(_: bool, start: impl Fn(usize) -> V) -> Self {
        let world = World::new();
        each_slot!(N => world.add_unique(Slot::<V, N>(start(N))));
        Self { world, workloads: Default::default() }
    }

    fn add<const FROM: usize, const TO: usize>(&mut self, stage: usize, body: impl Body<V>) {
        let system = move |from: UniqueView<Slot<V, FROM>>, mut to: UniqueViewMut<Slot<V, TO>>| {
            body(&from.0, &mut to.0)
        };
        let workload = self.workloads[stage].take().unwrap_or_else(|| Workload::new("stage"));
        self.workloads[stage] = Some(workload.with_system(system));
    }

    fn build(self) -> Box<dyn Running> {
        Box::new(Stages {
            world: self.world,
            schedules: self
                .workloads
                .map(|workload| Some(workload?.build().expect("it has no constraints").0)),
            run: |workload: &mut ScheduledWorkload, world: &mut World| {
                workload.run_with_world(world).expect("all resources exist")
            },
            checksum: |world| {
                combine(
                    each_slot!(N => world.run(|slot: UniqueView<Slot<V, N>>| slot.0.checksum())),
                )
            },
        })
    }
}
