use std::hash::{BuildHasher, Hash, RandomState};

use phases::{EventReader, EventWriter, Events, FixedEvents, Interpolated, Time, schedule, system};
use static_assertions::{assert_eq_size, assert_impl_all, const_assert_eq};

use crate::ms;

/// Has one of everything that is saved. Its stored form is in `tests/saves`.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Game {
    pub hits: Events<u64>,
    echoes: FixedEvents<u64, 32>,
    x: Interpolated<u32>,
    sum: u64,
}

#[system(order = Collision)]
fn hit(hits: EventWriter<u64>, echoes: EventWriter<u64>, x: &mut Interpolated<u32>, time: Time) {
    hits.send(time.steps());
    echoes.send(time.steps() * 3);
    x.set(x.current().wrapping_add(1), time);
}

#[system(order = Think)]
fn mix(hits: EventReader<u64>, sum: &mut u64) {
    *sum = hits.fold(*sum, |sum, hit| (sum % 9973) * 31 + hit % 9973);
}

#[system]
fn bump(sum: &mut u64) {
    *sum = sum.wrapping_add(1);
}

schedule! {
    pub struct Loop {
        state: Game,
        phases: [Think before Movement every ms(120)],
        systems: [
            hit, mix, mix(hits = echoes), #[order(Input)] mix,
            #[order(Startup)] bump, enter state.x.current() > 50 { bump }, #[order(Shutdown)] bump,
        ],
    }
}

pub fn run_to((mut run, mut game): (Loop, Game), steps: u64) -> (Loop, Game) {
    while run.clock().steps() < steps {
        run.update(&mut game, ms(7));
    }
    (run, game)
}

fn assert_same<T: PartialEq + Hash + std::fmt::Debug>(a: &T, b: &T) {
    let hasher = RandomState::new();
    assert_eq!((a, hasher.hash_one(a)), (b, hasher.hash_one(b)));
}

#[test]
fn a_restored_clone_runs_the_same_again() {
    let snapshot = run_to(Default::default(), 100);
    assert!(snapshot.1.hits.len() > 1, "events are in flight");
    let later = run_to(snapshot.clone(), 105);
    assert_ne!(later, snapshot);
    assert_same(&run_to(snapshot, 105), &later);
    assert_same(&run_to(Default::default(), 105), &later);
}

#[test]
fn equality_is_by_content_not_by_history() {
    schedule! {
        struct Reader {
            state: Game,
            systems: [#[order(Input)] mix, #[order(Input)] mix(hits = echoes)],
        }
    }
    let mut used = Game::default();
    used.hits.extend(0..1000);
    assert_eq!(used.echoes.send(1), None);
    Reader::new().tick(&mut used);
    assert_same(&Game { sum: 0, ..used }, &Game::default());

    let mut clock = run_to(Default::default(), 3).0.clock().clone();
    let before = clock.clone();
    clock.set_rate(700).unwrap();
    assert_ne!(clock, before);
    clock.set_rate(60).unwrap();
    assert_same(&clock, &before);
}

#[test]
fn queues_with_readers_at_different_events_differ() {
    let (_, game) = run_to(Default::default(), 100);
    let mut unread = Events::new();
    unread.extend(game.hits.iter().copied());
    assert_ne!(game.hits, unread);
}

schedule! { struct Plain { state: std::rc::Rc<()>, systems: [] } }
schedule! { struct Generic<T> { state: T, systems: [] } }

assert_impl_all!(Plain: Send, Sync, Clone, Default, Eq, Hash, std::fmt::Debug);
assert_impl_all!(Generic<*mut u8>: Send, Sync, Clone, Default, Eq, Hash, std::fmt::Debug);
assert_eq_size!(Plain, Generic<String>);
#[cfg(target_pointer_width = "64")]
const_assert_eq!(size_of::<Plain>(), 224);
static _BUILT_AT_COMPILE_TIME: Plain = Plain::new();
