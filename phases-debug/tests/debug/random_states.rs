//! States of random types, in which a bug is planted at a random system, step and field. The random
//! schedules of `phases` have the same test, over one type of state.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::Infallible;

use fastrand::Rng;
use phases::{Time, schedule, system};
use phases_debug::check::{self, Frames};
use phases_debug::{Comparison, Recorder};
use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

use crate::ms;

const NAMES: [&str; 4] = ["hp", "pos", "items", "mode"];

/// Each variant serializes as another kind of type would.
#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Data {
    Small(u8),
    Wide(u128),
    Float(f64),
    Text(String),
    Set(HashSet<u32>),
    Maybe(Option<Box<Data>>),
    Pair(Box<(Data, Data)>),
    List(Vec<Data>),
    Table(HashMap<u16, Data>),
    Sorted(BTreeMap<String, Data>),
    Variant(Variant),
    Struct(#[serde(serialize_with = "as_struct")] Vec<Data>),
}

#[derive(Clone, Serialize)]
enum Variant {
    Holding(Box<Data>),
    Level { inner: Box<Data> },
}

fn as_struct<S: Serializer>(fields: &[Data], to: S) -> Result<S::Ok, S::Error> {
    let mut open = to.serialize_struct("Struct", fields.len())?;
    NAMES
        .into_iter()
        .zip(fields)
        .try_for_each(|(name, field)| open.serialize_field(name, field))?;
    open.end()
}

impl Data {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        let (kind, count) = (if depth == 0 { rng.u8(..5) } else { rng.u8(3..13) }, rng.u16(1..5));
        let mut part = || Self::random(rng, depth - 1);
        match kind {
            0 => Self::Small(0),
            1 => Self::Wide(u128::MAX / 3),
            2 => Self::Float(0.1),
            3 => Self::Text("x".repeat(30)),
            4 => Self::Set((0..20).collect()),
            5 => Self::Maybe(Some(part().into())),
            6 => Self::Pair((part(), part()).into()),
            7 => Self::List((0..count).map(|_| part()).collect()),
            8 => Self::Table((0..count).map(|key| (key * 300, part())).collect()),
            9 => Self::Sorted((0..count).map(|key| (format!("key {key}"), part())).collect()),
            10 => Self::Variant(Variant::Holding(part().into())),
            11 => Self::Variant(Variant::Level { inner: part().into() }),
            _ => Self::Struct((0..count).map(|_| part()).collect()),
        }
    }

    /// Changes one field, and adds the way there to `path`.
    fn change(&mut self, rng: &mut Rng, path: &mut String) {
        let (step, part) = match self {
            Self::Small(number) => return *number = number.wrapping_add(1),
            Self::Wide(number) => return *number += 1,
            Self::Float(number) => return *number = number.next_up(),
            Self::Text(text) => return text.push('y'),
            Self::Set(set) => {
                let new = set.len() as u32;
                set.insert(new);
                return *path += &format!("[{new}]");
            }
            Self::Maybe(part) => (String::new(), &mut **part.as_mut().unwrap()),
            Self::Pair(pair) => match rng.bool() {
                true => ("[0]".into(), &mut pair.0),
                false => ("[1]".into(), &mut pair.1),
            },
            Self::List(items) => {
                let index = rng.usize(..items.len());
                (format!("[{index}]"), &mut items[index])
            }
            Self::Table(table) => {
                let key = rng.u16(..table.len() as u16) * 300;
                (format!("[{key}]"), table.get_mut(&key).unwrap())
            }
            Self::Sorted(table) => {
                let key = format!("key {}", rng.usize(..table.len()));
                (format!("[{key:?}]"), table.get_mut(&key).unwrap())
            }
            Self::Variant(Variant::Holding(part)) => (".Holding".into(), &mut **part),
            Self::Variant(Variant::Level { inner }) => (".Level.inner".into(), &mut **inner),
            Self::Struct(fields) => {
                let index = rng.usize(..fields.len());
                (format!(".{}", NAMES[index]), &mut fields[index])
            }
        };
        *path += &step;
        part.change(rng, path);
    }
}

#[derive(Clone, Serialize)]
struct Game {
    world: Data,
    /// Only frames change this.
    looks: Data,
}

#[derive(Clone, Default)]
struct Host {
    /// The number of a system, and a step.
    bug: Option<(u64, u64)>,
    /// What the bug has changed.
    path: String,
}

#[system]
fn work<const N: u64>(world: &mut Data, #[host] host: &mut Host, time: Time) {
    let mut rng = Rng::with_seed(time.steps() * 10 + N);
    (0..rng.u8(..3)).for_each(|_| world.change(&mut rng, &mut String::new()));
    if host.bug == Some((N, time.steps())) {
        host.path = "world".into();
        world.change(&mut rng, &mut host.path);
    }
}

#[system(order = Animation)]
fn animate(looks: &mut Data, time: Time) {
    looks.change(&mut Rng::with_seed(time.elapsed().as_micros() as u64), &mut String::new());
}

#[system(order = Render)]
fn draw(_looks: &Data) {}

schedule! {
    struct Loop {
        state: Game,
        host: Host,
        observe: true,
        systems: [
            #[order(PhysicsUpdate)] work::<0>, #[order(Movement)] work::<1>, #[order(Movement)] work::<2>,
            #[order(OnCollision)] work::<3>, animate, draw,
        ],
    }
}

/// Each new game has hash tables with an order of their own.
fn new_game(seed: u64) -> Game {
    let mut rng = Rng::with_seed(seed);
    Game { world: Data::random(&mut rng, 4), looks: Data::random(&mut rng, 2) }
}

#[test]
fn with_no_bug_every_check_passes() {
    for seed in 0..25 {
        let play = |recorder: &mut Recorder<Game>, frames: Frames| {
            let (mut game, mut run) = (new_game(seed), Loop::new());
            frames.for_each(|elapsed| {
                _ = run.frame_with(&mut game, &mut Host::default(), elapsed, recorder)
            });
        };
        let (recorder, length) = (Recorder::new(), ms(200));
        check::deterministic(&recorder, length, play).unwrap();
        check::frame_rate_independent(&recorder, length, play).unwrap();
        check::rendering_changes_nothing(&recorder, length, play).unwrap();
        let copy = |all: &(Game, Loop)| Ok::<_, Infallible>(all.clone());
        check::survives_saving(
            &recorder,
            length,
            || (new_game(seed), Loop::new()),
            |(game, run), elapsed, recorder| {
                _ = run.frame_with(game, &mut Host::default(), elapsed, recorder)
            },
            copy,
            copy,
        )
        .unwrap();
    }
}

#[test]
fn a_planted_bug_is_named_exactly() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(!seed);
        let record = |bug, millis: u64| {
            let (mut game, mut run, mut recorder) = (new_game(seed), Loop::new(), Recorder::new());
            let mut host = Host { bug, ..Host::default() };
            (0..200 / millis)
                .for_each(|_| _ = run.frame_with(&mut game, &mut host, ms(millis), &mut recorder));
            (recorder.finish(), host.path)
        };
        let (system, step, millis) =
            (rng.u64(..4), rng.u64(..12), rng.choice([20, 20, 8, 50]).unwrap());
        let (plain, _) = record(None, 20);
        assert!(matches!(
            plain.compare(&record(None, millis).0),
            Comparison::Same { steps: 12, .. }
        ));

        let (faulty, path) = record(Some((system, step)), millis);
        let found = plain.first_difference(&faulty).unwrap();
        let expected = (&*format!("work::<{system}>"), step, &*path);
        assert_eq!((found.system(), found.steps(), found.path()), expected, "seed {seed}");
    }
}
