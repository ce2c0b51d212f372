//! Saves of format version 1. `tests/saves` has the tests of the present version.

use serde_json::{Value, json};

use crate::ms;
use crate::snapshots::{Game, Loop, run_to};

/// Written by format version 1. Never rewrite these: every later release must open them.
const JSON: &str = include_str!("../saves/version-1.json");
const BINARY: &[u8] = include_bytes!("../saves/version-1.postcard");

fn sample() -> (Loop, Game) {
    let mut run = Loop::new();
    run.clock_mut().set_scale(0.75).unwrap();
    run.clock_mut().set_smoothing(true);
    run_to((run, Game::default()), 100)
}

fn load(value: Value) -> Result<(Loop, Game), String> {
    serde_json::from_value(value).map_err(|error| error.to_string())
}

fn with(pointer: &str, value: Value) -> Value {
    let mut save: Value = serde_json::from_str(JSON).unwrap();
    *save.pointer_mut(pointer).unwrap() = value;
    save
}

#[test]
fn stored_samples_open_whole_and_run_on() {
    for loaded in [serde_json::from_str(JSON).unwrap(), postcard::from_bytes(BINARY).unwrap()] {
        assert_eq!(sample(), loaded);
        assert_eq!(run_to(loaded, 200), run_to(sample(), 200));
    }
}

#[test]
fn an_old_save_can_be_saved_again_before_its_first_update() {
    let old: (Loop, Game) = postcard::from_bytes(BINARY).unwrap();
    let again = load(serde_json::to_value(&old).unwrap()).unwrap();
    assert_eq!(run_to(again, 200), run_to(sample(), 200));
}

#[test]
fn an_old_save_opens_with_its_keys_sorted() {
    let sorted = serde_json::from_str::<Value>(JSON).unwrap().to_string();
    assert!(sorted.find("clock") < sorted.find("version"));
    assert_eq!(serde_json::from_str(&sorted).ok(), Some(sample()));
}

#[test]
fn an_old_save_that_was_shut_down_can_be_shut_down_again() {
    let (mut run, mut game) = load(with("/0/flags/2", json!(true))).unwrap();
    let before = game.clone();
    run.shutdown(&mut game);
    assert_ne!(game, before);
}

#[test]
fn an_inconsistent_save_says_what_is_wrong() {
    for (pointer, value, expected) in [
        ("/0/version", json!(4), "format version 4"),
        ("/0/clock/version", json!(0), "format version 0"),
        ("/1/hits/version", json!(4), "format version 4"),
        ("/1/x/version", json!(4), "format version 4"),
        ("/0/clock/rate", json!(0), "a rate must be"),
        ("/0/clock/owed", json!(u64::MAX), "`owed` is impossible"),
        ("/0/clock/steps", json!(u64::MAX), "`step_elapsed` is impossible"),
        ("/0/clock/smoothing/2", json!(i64::MIN), "`smoothing` is impossible"),
        ("/0/flags", json!([true]), "does not fit"),
        ("/0/timers/0", json!(7), "does not fit"),
        ("/0/timers/0", json!(120_000_000_000_u64), "does not fit"),
        ("/1/hits/cursors/0", json!(99), "past its last event"),
        ("/1/echoes/events", json!(vec![0; 33]), "at most 32"),
    ] {
        let error = load(with(pointer, value)).unwrap_err();
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

#[test]
fn a_damaged_save_is_an_error_or_runs_without_a_panic() {
    fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
        match value {
            Value::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(i, item)| pointers(item, format!("{at}/{i}"), all)),
            Value::Object(fields) => {
                fields.iter().for_each(|(key, item)| pointers(item, format!("{at}/{key}"), all))
            }
            _ => {}
        }
        all.push(at);
    }
    let mut all = Vec::new();
    pointers(&serde_json::from_str(JSON).unwrap(), String::new(), &mut all);
    let values = json!([0, 1, 1_000_000, u32::MAX, u64::MAX, -1, true, null, [], [0, 0, 0, 0, 0]]);
    let mut opened = 0;
    for (pointer, value) in
        all.iter().flat_map(|at| values.as_array().unwrap().iter().map(move |value| (at, value)))
    {
        if let Ok((mut run, mut game)) = load(with(pointer, value.clone())) {
            opened += 1;
            run.clock_mut().set_max_steps(20).unwrap();
            [1, 17, 200].into_iter().for_each(|frame| _ = run.update(&mut game, ms(frame)));
            run.tick(&mut game);
        }
    }
    assert!((50..all.len() * 5).contains(&opened), "both outcomes are tried: {opened}");
    assert!(
        (0..BINARY.len()).all(|end| postcard::from_bytes::<(Loop, Game)>(&BINARY[..end]).is_err())
    );
}

#[test]
fn a_queue_that_was_saved_as_a_shared_output_follows_the_schedule_that_loads_it() {
    use phases::{EventReader, Events, schedule, system};
    #[system]
    fn read(_keys: EventReader<u8>) {}
    schedule! { struct Reads { state: (Events<u8>,), systems: [read(keys = 0)] } }
    schedule! { struct Drains { state: (Events<u8>,), outputs: [0], systems: [] } }
    let saved = json!([{ "version": 1, "events": [1, 2], "cursors": [1], "output": true }]);
    let [mut read, mut drained] = [(); 2].map(|()| serde_json::from_value(saved.clone()).unwrap());
    Reads::new().tick(&mut read);
    Drains::new().tick(&mut drained);
    assert!(read.0.is_empty() && drained.0.drain().eq([1, 2]));
}
