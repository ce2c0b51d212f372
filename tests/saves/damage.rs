//! A damaged save is an error, or it runs within the guard and within memory.

use phases::{Clock, EventReader, Events, Interpolated, schedule, system};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::formats::{self, Format};
use crate::game::{Calls, Save};
use crate::interrupted::Interrupted;
use crate::ms;
use crate::rewrites::pointers;

/// What the samples of version 1 load into here. It has the same parts as the game that wrote them.
#[derive(serde::Deserialize)]
struct OldGame {
    hits: Events<u64>,
    echoes: Events<u64>,
    x: Interpolated<u32>,
    #[serde(rename = "sum")]
    _sum: u64,
}

#[system]
fn count(#[host] calls: &mut Calls) {
    calls.count();
}

#[system(order = Think)]
fn read(_hits: EventReader<u64>, #[host] calls: &mut Calls) {
    calls.count();
}

schedule! {
    struct OldLoop {
        state: OldGame,
        host: Calls,
        phases: [Think before Movement every ms(120)],
        systems: [
            read, read(hits = echoes), #[order(Input)] read, #[order(Movement)] count,
            #[order(Startup)] count, enter state.x.current() > 50 { count }, #[order(Shutdown)] count,
        ],
    }
}

trait Playable: DeserializeOwned {
    fn clock(&self) -> &Clock;
    /// Returns the steps. It panics past a number of calls.
    fn play(&mut self, millis: u64) -> u32;
}

impl Playable for Save {
    fn clock(&self) -> &Clock {
        self.schedule.clock()
    }

    fn play(&mut self, millis: u64) -> u32 {
        self.update(ms(millis))
    }
}

impl Playable for Interrupted {
    fn clock(&self) -> &Clock {
        self.clock()
    }

    fn play(&mut self, millis: u64) -> u32 {
        self.update(millis).unwrap_or(0)
    }
}

impl Playable for (OldLoop, OldGame) {
    fn clock(&self) -> &Clock {
        self.0.clock()
    }

    fn play(&mut self, millis: u64) -> u32 {
        self.0.update(&mut self.1, &mut Calls(100_000), ms(millis)).steps
    }
}

/// Returns whether it loaded.
fn check<G: Playable>(format: Format, bytes: &[u8]) -> bool {
    let mut loaded = None;
    let memory = allocation_counter::measure(|| loaded = format.load::<G>(bytes).ok());
    let Some(mut game) = loaded else { return false };
    assert!(memory.bytes_max < 100 * bytes.len() as u64, "{format:?}: {memory:?}");
    for millis in [0, 17, 17, 1] {
        let guard = game.clock().max_steps();
        assert!(game.play(millis) <= guard);
    }
    true
}

fn damage_bytes<G: Playable>(format: Format, sample: &[u8], tries: usize) {
    let mut rng = fastrand::Rng::with_seed(37);
    let mut loaded = 0;
    for _ in 0..tries {
        let mut bytes = sample.to_vec();
        let at = rng.usize(..bytes.len());
        match rng.u8(..8) {
            0 => bytes[at] = rng.u8(..),
            1 => _ = bytes.remove(at),
            2 => bytes.insert(at, rng.choice(*b"9\xff\x80").unwrap()),
            3 => bytes.truncate(at),
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
        loaded += usize::from(check::<G>(format, &bytes));
    }
    assert!((1..tries).contains(&loaded), "both outcomes are tried in {format:?}: {loaded}");
}

/// Flips each bit of each number, and puts other values in each place.
fn damage_values<G: Playable>(sample: &Value) {
    let others =
        json!([0, 1, u32::MAX, u64::MAX, -1, true, false, null, "", [], {}, [0, 0, 0, 0, 0]]);
    let mut loaded = 0;
    for pointer in pointers(sample) {
        let number = sample.pointer(&pointer).unwrap().as_u64();
        let flips = number
            .into_iter()
            .flat_map(|number| (0..64).map(move |bit| json!(number ^ (1 << bit))));
        for value in flips.chain(others.as_array().unwrap().iter().cloned()) {
            let mut damaged = sample.clone();
            *damaged.pointer_mut(&pointer).unwrap() = value;
            loaded += usize::from(check::<G>(Format::Json, damaged.to_string().as_bytes()));
        }
    }
    assert!(loaded > 500, "{loaded}");
}

#[test]
fn damaged_bytes_of_versions_2_and_3() {
    for format in formats::ALL {
        damage_bytes::<Save>(format, &format.sample("2"), 500);
        damage_bytes::<Save>(format, &format.sample("3"), 1000);
        damage_bytes::<Interrupted>(format, &format.sample("3-interrupted"), 500);
    }
}

#[test]
fn damaged_values_of_versions_2_and_3() {
    let sample = |version| Format::Json.load(&Format::Json.sample(version)).unwrap();
    damage_values::<Save>(&sample("2"));
    damage_values::<Save>(&sample("3"));
    damage_values::<Interrupted>(&sample("3-interrupted"));
}

#[test]
fn damaged_saves_of_version_1() {
    let json = include_bytes!("version-1.json");
    damage_bytes::<(OldLoop, OldGame)>(Format::Json, json, 3000);
    damage_bytes::<(OldLoop, OldGame)>(
        Format::Postcard,
        include_bytes!("version-1.postcard"),
        3000,
    );
    damage_values::<(OldLoop, OldGame)>(&serde_json::from_slice(json).unwrap());
}

#[test]
fn a_damaged_sum_of_frames_in_version_1_makes_no_burst() {
    schedule! {
        struct Loop {
            state: (),
            host: Calls,
            phases: [Autosave after PostUpdate every ms(100)],
            systems: [#[order(Autosave)] count],
        }
    }
    let mut save: Value = serde_json::from_slice(include_bytes!("version-1.json")).unwrap();
    save[0]["flags"] = json!([]);
    save[0]["timers"] = json!([1_600_000_000]);
    save[0]["clock"]["frame"][1] = json!(1_669_741_500_u64 | (1 << 62));
    let mut run: Loop = serde_json::from_value(save[0].take()).unwrap();
    let mut calls = Calls(10);
    run.update(&mut (), &mut calls, ms(17));
    assert_eq!(calls.0, 10 - 3, "the guard is a quarter of a second");
}

#[test]
fn a_few_bytes_cannot_claim_endless_empty_events() {
    let mut queue = Events::new();
    queue.send(());
    let mut bytes = bincode::serialize(&queue).unwrap();
    assert_eq!(bincode::deserialize::<Events<()>>(&bytes).unwrap(), queue);
    bytes[11] = 0x40;
    let error = bincode::deserialize::<Events<()>>(&bytes).unwrap_err();
    assert!(error.to_string().contains("at most 1048576"), "{error}");

    queue.extend(std::iter::repeat_n((), 1 << 20));
    assert!(bincode::serialize(&queue).is_err(), "what could not be loaded is not written");
}

#[test]
fn neither_can_they_claim_events_that_are_large_only_in_memory() {
    #[derive(Debug, Default, serde::Deserialize)]
    struct Sound {
        #[serde(skip)]
        samples: [u64; 32],
    }
    let mut queue = Events::new();
    queue.send(());
    let mut bytes = bincode::serialize(&queue).unwrap();
    let loaded: Events<Sound> = bincode::deserialize(&bytes).unwrap();
    assert!(loaded.iter().map(|sound| sound.samples).eq([[0; 32]]));
    bytes[6] = 0x0f;
    assert!(bincode::deserialize::<Events<Sound>>(&bytes).is_err());
}

#[test]
fn a_save_that_is_cut_short_gives_the_formats_own_kind_of_error() {
    let json = Format::Json.sample("3");
    for end in 0..json.len() {
        let error = serde_json::from_slice::<Save>(&json[..end]).unwrap_err();
        assert!(error.is_eof(), "{end}: {error}");
    }
}
