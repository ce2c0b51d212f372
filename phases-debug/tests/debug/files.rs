use std::collections::BTreeSet;
use std::io::{Read, Write};

use phases::{schedule, system};
use phases_debug::{Comparison, FileError, Recorder, Recording};
use serde::Serialize;

use crate::arena;

const SAMPLE: &[u8] = include_bytes!("version-1.recording");
const SAMPLE_2: &[u8] = include_bytes!("version-2.recording");
/// The magic, the version and the size.
const HEADER: usize = 17 + 4 + 8;

fn read(bytes: &[u8]) -> Result<Recording, FileError> {
    Recording::read(bytes, Recording::DEFAULT_SIZE_LIMIT)
}

#[test]
fn the_stored_sample_opens_whole() {
    let sample = read(SAMPLE).unwrap();
    let expected = arena::usual().ignoring("camera");
    assert!(matches!(sample.compare(&expected), Comparison::Same { steps: 10, .. }));
    assert!(sample.changes_of("").eq(expected.changes_of("")));
    assert!(sample.ignored().eq(["camera"]) && !sample.frame(4).unwrap().duration().is_zero());
}

/// Has all that version 2 has added. The stored sample is of it, so it must not change.
fn shop() -> Recording {
    #[derive(Default, Serialize)]
    struct Shop {
        level: u8,
        gold: u128,
        sold: BTreeSet<u8>,
        prices: Vec<u8>,
    }
    #[system]
    fn sell(price: &mut u8, gold: &mut u128, sold: &mut BTreeSet<u8>) {
        *gold += u128::from(*price);
        sold.insert(*price);
        *price += 1;
    }
    #[system]
    fn cut(price: &mut u8) {
        *price -= 2;
    }
    schedule! {
        struct Loop {
            state: Shop,
            observe: true,
            systems: [for price in state.prices { if price < 9 { sell } else { cut } }],
        }
    }
    let mut recorder = Recorder::new().unordered("stock");
    for level in 0..2 {
        let (mut shop, mut run) =
            (Shop { level, prices: vec![3, 20], ..Shop::default() }, Loop::new());
        (0..4).for_each(|_| _ = run.update_with(&mut shop, crate::ms(50), &mut recorder));
    }
    recorder.finish().until_step(10)
}

#[test]
fn the_sample_of_version_2_opens_whole() {
    let sample = read(SAMPLE_2).unwrap();
    assert!(matches!(sample.compare(&shop()), Comparison::Same { steps: 22, .. }));
    assert!(sample.changes_of("").eq(shop().changes_of("")));
    let first = Vec::from_iter(
        sample.changes_of("").take(4).map(|one| format!("{}: {}", one.system(), one.summary())),
    );
    assert_eq!(
        first,
        [
            "sell: gold 0 -> 3",
            "sell: sold[3] missing -> 3",
            "sell: prices[0] 3 -> 4",
            "cut: prices[1] 20 -> 18"
        ]
    );
}

#[test]
fn a_recording_comes_back_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.recording");
    let recording = arena::windy();
    arena::usual().save(&file).unwrap();
    recording.save(&file).unwrap();
    let loaded = Recording::load(&file).unwrap();
    assert!(loaded.changes_of("").eq(recording.changes_of("")));
    assert!(
        loaded
            .frames()
            .map(|frame| frame.durations())
            .eq(recording.frames().map(|frame| frame.durations()))
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    for sample in [SAMPLE, SAMPLE_2] {
        for end in 0..sample.len() {
            assert!(matches!(read(&sample[..end]), Err(FileError::CutShort)), "at {end}");
        }
    }
}

#[test]
fn a_flipped_bit_is_noticed_unless_it_changes_nothing() {
    let expected: Vec<_> = read(SAMPLE).unwrap().changes_of("").collect();
    for bit in 0..SAMPLE.len() * 8 {
        let mut bytes = SAMPLE.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        match read(&bytes) {
            Ok(recording) => assert!(recording.changes_of("").eq(expected.iter().cloned())),
            Err(error) => assert!(!matches!(error, FileError::Io(_)), "{error}"),
        }
    }
}

/// A file of the same version as `sample`.
fn packed(sample: &[u8], body: &[u8]) -> Vec<u8> {
    let header = [&sample[..HEADER - 8], &(body.len() as u64).to_le_bytes()].concat();
    let mut packer = flate2::write::GzEncoder::new(header, flate2::Compression::none());
    packer.write_all(body).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_file_that_unpacks_to_too_much_is_refused() {
    assert!(matches!(Recording::read(SAMPLE, 100), Err(FileError::TooLarge { limit: 100, .. })));
    let mut liar = packed(SAMPLE, &vec![0; 10_000_000]);
    liar[HEADER - 8..HEADER].copy_from_slice(&100_u64.to_le_bytes());
    let memory =
        allocation_counter::measure(|| assert!(matches!(read(&liar), Err(FileError::Damaged))));
    assert!(memory.bytes_max < 200_000, "{memory:?}");
}

#[test]
fn the_limit_is_on_the_memory_that_a_recording_takes() {
    const RUNS: usize = 100_000;
    let authors = [("the caller", ""), ("the schedule", "")].to_vec();
    let frames = vec![(0_u64, true, 0_u64, 1_u64, 0_u64, RUNS)];
    let head = (authors, Vec::<String>::new(), None::<String>, vec![0xc0_u8], frames, RUNS);
    let file = packed(SAMPLE, &[postcard::to_stdvec(&head).unwrap(), vec![0; 8 * RUNS]].concat());
    for (limit, fits) in [(1_000_000, false), (7_000_000, true)] {
        let memory = allocation_counter::measure(|| match Recording::read(&file[..], limit) {
            Ok(recording) => assert!(fits && recording.frame(0).unwrap().runs().len() == RUNS),
            Err(error) => assert!(!fits && matches!(error, FileError::TooLarge { .. })),
        });
        assert!(memory.bytes_max < limit, "{memory:?}");
    }
}

/// The checksum finds accidents, but not a file that somebody has made.
#[test]
fn no_body_makes_a_question_panic() {
    let mut later = Vec::new();
    arena::usual().write(&mut later).unwrap();
    [SAMPLE, SAMPLE_2, &later].into_iter().for_each(ask_about_damaged);
}

fn ask_about_damaged(sample: &[u8]) {
    let mut body = Vec::new();
    flate2::read::GzDecoder::new(&sample[HEADER..]).read_to_end(&mut body).unwrap();
    let others =
        [read(sample).unwrap(), arena::play(Default::default(), arena::Game::new(), 9, 70)];
    let mut rng = fastrand::Rng::with_seed(8);
    let mut opened = 0;
    for _ in 0..1000 {
        let mut body = body.clone();
        let at = rng.usize(..body.len());
        match rng.u8(..4) {
            0 => body[at] = rng.choice([0, 1, 0xd8, 0xdb, 0xdc, 0xdd, 0xde, 0xdf, 0xff]).unwrap(),
            1 => drop(body.splice(at..=at, [0xff; 9].into_iter().chain([1]))),
            _ => body[at] ^= 1 << rng.u8(..7),
        }
        let Ok(recording) = read(&packed(sample, &body)) else { continue };
        opened += 1;
        recording
            .changes_of("*[*]")
            .for_each(|change| assert!(!change.to_string().contains(char::is_control)));
        others.iter().for_each(|other| drop((recording.compare(other), other.compare(&recording))));
        recording
            .slowest_frames(1)
            .iter()
            .flat_map(|frame| frame.runs())
            .for_each(|run| drop(run.state_after().leaves("")));
        recording.write_trace(std::io::sink(), &["player"]).unwrap();
        drop(recording.until_step(5).compare(&others[0]));
    }
    assert!((250..950).contains(&opened), "{opened}");
}

#[test]
fn a_very_deep_state_does_not_overflow_the_stack() {
    let state = |leaf: u8| [b"\xdd\0\0\0\x01".repeat(100_000), vec![0xcc, leaf]].concat();
    let authors = ["the caller", "the schedule", "walk"].map(|name| (name, "")).to_vec();
    let recording = |leaf: u8| {
        let frames = vec![(0_u64, true, 0_u64, 1_u64, 0_u64, 1_usize)];
        let entries = vec![(2_u32, 0_u64, true, false, false, 0_u64, 0_u64, Vec::<u8>::new())];
        let content =
            (&authors, Vec::<String>::new(), None::<String>, state(leaf), frames, entries);
        read(&packed(SAMPLE, &postcard::to_stdvec(&content).unwrap())).unwrap()
    };
    let difference = recording(1).first_difference(&recording(2)).unwrap();
    assert!(difference.to_string().contains('…'));
    assert_eq!(recording(1).first_state().leaves("").len(), 1);
}
