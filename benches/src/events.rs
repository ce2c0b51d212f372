//! One system sends 100 events a frame, and another reads them.

use std::hint::black_box;

use phases::{EventReader, EventWriter, Events, FixedEvents, schedule, system};

use crate::measure::Contender;
use crate::workloads::FRAME;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::message::Message))]
pub struct Hit {
    body: u32,
    force: u32,
}

#[inline]
pub fn hits() -> impl Iterator<Item = Hit> {
    (0..black_box(100)).map(|body| Hit { body, force: body ^ 0x55 })
}

#[system]
pub fn absorb(#[each(queue)] hit: &Hit, total: &mut u64) {
    *total = total.wrapping_add(u64::from(hit.body + hit.force));
}

#[system]
fn send(queue: EventWriter<Hit>) {
    for hit in hits() {
        queue.send(hit);
    }
}

#[system]
fn read(queue: EventReader<Hit>, total: &mut u64) {
    for hit in queue {
        absorb(hit, total);
    }
}

#[derive(Default)]
struct Game<Queue> {
    queue: Queue,
    total: u64,
}

pub fn contenders() -> Vec<Contender> {
    macro_rules! scheduled {
        ($name:literal, $queue:ty, $reader:ident) => {{
            schedule! { struct Loop { state: Game<$queue>, systems: [send, $reader] } }
            let all: (Loop, Game<$queue>) = Default::default();
            Contender::new(
                $name,
                all,
                |(run, game)| _ = run.update(game, black_box(FRAME)),
                |all| all.1.total,
            )
        }};
    }
    let bare = |Game { queue, total }: &mut Game<Vec<Hit>>| {
        for hit in hits() {
            queue.push(hit);
        }
        for hit in &*queue {
            absorb(hit, total);
        }
        queue.clear();
    };
    vec![
        Contender::new("bare Vec", Game::default(), bare, |game| game.total),
        scheduled!("EventReader", Events<Hit>, read),
        scheduled!("#[each]", Events<Hit>, absorb),
        scheduled!("FixedEvents", FixedEvents<Hit, 128>, read),
        #[cfg(feature = "peers")]
        crate::peers::bevy_messages(),
    ]
}
