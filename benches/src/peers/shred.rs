use std::marker::PhantomData;

use shred::{Dispatcher, DispatcherBuilder, ReadExpect, System, World, WriteExpect};

use super::{Body, Peer, Running, Slot, Stages, each_slot};
use crate::workloads::{Value, combine};

pub struct Shred {
    world: World,
    builders: [Option<DispatcherBuilder<'static, 'static>>; 3],
    parallel: bool,
}

struct Wrapped<V, B, const FROM: usize, const TO: usize>(B, PhantomData<V>);

impl<'a, V: Value, B: Body<V>, const FROM: usize, const TO: usize> System<'a>
    for Wrapped<V, B, FROM, TO>
{
    type SystemData = (ReadExpect<'a, Slot<V, FROM>>, WriteExpect<'a, Slot<V, TO>>);

    fn run(&mut self, (from, mut to): Self::SystemData) {
        (self.0)(&from.0, &mut to.0);
    }
}

impl<V: Value> Peer<V> for Shred {
    const NAME: &'static str = "shred";

    fn new(parallel: bool, start: impl Fn(usize) -> V) -> Self {
        let mut world = World::empty();
        each_slot!(N => world.insert(Slot::<V, N>(start(N))));
        Self { world, builders: Default::default(), parallel }
    }

    fn add<const FROM: usize, const TO: usize>(&mut self, stage: usize, body: impl Body<V>) {
        let (builder, system) = (
            self.builders[stage].get_or_insert_default(),
            Wrapped::<V, _, FROM, TO>(body, PhantomData),
        );
        if self.parallel { builder.add(system, "", &[]) } else { builder.add_thread_local(system) }
    }

    fn build(self) -> Box<dyn Running> {
        Box::new(Stages {
            world: self.world,
            schedules: self.builders.map(|builder| Some(builder?.build())),
            run: |dispatcher: &mut Dispatcher<'static, 'static>, world: &mut World| {
                dispatcher.dispatch(world)
            },
            checksum: |world| combine(each_slot!(N => world.fetch::<Slot<V, N>>().0.checksum())),
        })
    }
}
