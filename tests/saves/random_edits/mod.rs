//! A random schedule is saved in mid-play, edited at random, and loaded.
//!
//! Each part writes its own log, and depends on no other part. So a part that survives must log the
//! same in the edited schedule as in the old one, when both go on from the save.

mod version;

use std::collections::BTreeMap;

use self::version::{Kind, Part, Version};
use crate::programs;

const PAIRS: usize = 25;

/// What each part has logged since the save, by its number.
type Logs = BTreeMap<usize, Vec<u64>>;

/// What `driver.rs` prints for one save.
#[derive(serde::Deserialize)]
struct Outcome {
    pair: usize,
    /// The game time of the save, in milliseconds.
    saved_at: u64,
    /// The logs up to the save.
    before: Logs,
    old: Logs,
    new: Logs,
    /// The events of each queue that were held in the save, or sent after it.
    events: [Vec<u64>; 2],
    /// The state's two switches, in the first frame after the save.
    switches: [bool; 2],
}

fn run(pairs: &[(Version, Version)]) -> Vec<Outcome> {
    let mut source = include_str!("driver.rs").to_owned();
    let mut calls = String::new();
    for (number, (old, new)) in pairs.iter().enumerate() {
        source += &old.source(&format!("Old{number}"));
        source += &new.source(&format!("New{number}"));
        calls += &format!("compare::<Old{number}, New{number}>({number});");
    }
    source += &format!("fn main() {{ {calls} }}");

    let output = programs::WITH_SERDE.run("edits", &source);
    serde_json::Deserializer::from_str(&output).into_iter().map(Result::unwrap).collect()
}

/// The first run of a phase with a new period comes that long after its last run or its start, or
/// else at once. The others follow at the period.
fn follows_period(log: &[u64], last_run: u64, saved_at: u64, period: u64) -> bool {
    let latest_due = last_run + (saved_at - last_run) / period * period;
    let first = if latest_due > last_run { latest_due } else { last_run + period };
    !log.is_empty() && log.iter().copied().eq((0..log.len() as u64).map(|run| first + run * period))
}

/// Returns what was checked.
fn check(part: &Part, old: Option<&Part>, outcome: &Outcome) -> Option<&'static str> {
    let log = |logs: &Logs| logs.get(&part.number).cloned().unwrap_or_default();
    let new_log = log(&outcome.new);
    let (is_right, what) = match (part.kind, old.map(|old| old.kind)) {
        (Kind::Period { millis }, Some(old_kind)) if old_kind != part.kind => {
            let last_run = log(&outcome.before).pop().unwrap_or(0);
            (follows_period(&new_log, last_run, outcome.saved_at, millis), "a changed period")
        }
        (Kind::Period { .. }, Some(_)) => (new_log == log(&outcome.old), "a period"),
        (Kind::Reader { .. }, Some(_)) => (new_log == log(&outcome.old), "a reader"),
        (Kind::Edge { .. }, Some(_)) => (new_log == log(&outcome.old), "an edge"),
        (Kind::Scene { .. }, Some(_)) => (new_log == log(&outcome.old), "a scene"),
        (Kind::Period { millis }, None) => {
            (follows_period(&new_log, outcome.saved_at, outcome.saved_at, millis), "a new period")
        }
        (Kind::Reader { queue }, None) => (new_log == outcome.events[queue], "a new reader"),
        (Kind::Edge { is_enter, switch }, None) => {
            let fires_at_once = new_log.first() == Some(&0);
            (fires_at_once == (is_enter && outcome.switches[switch]), "a new edge")
        }
        (Kind::Scene { .. }, None) => (new_log.first() != Some(&0), "a new system in a scene"),
        (Kind::Startup, _) => (new_log.is_empty(), "startup"),
    };
    is_right.then_some(what)
}

#[test]
fn every_part_that_survives_an_edit_goes_on_where_it_was() {
    let mut rng =
        fastrand::Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let pair = |_| {
        let old = Version::random(&mut rng);
        let new = old.edited(&mut rng);
        (old, new)
    };
    let pairs: Vec<(Version, Version)> = (0..PAIRS).map(pair).collect();

    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for outcome in run(&pairs) {
        let (old, new) = &pairs[outcome.pair];
        for part in &new.parts {
            let old_part = old.parts.iter().find(|one| one.number == part.number);
            let Some(what) = check(part, old_part, &outcome) else {
                let logs = [&outcome.before, &outcome.old, &outcome.new]
                    .map(|logs| logs.get(&part.number));
                panic!(
                    "{}{}{part:?} at {}: {logs:?}",
                    old.source("Old"),
                    new.source("New"),
                    outcome.saved_at
                );
            };
            *counts.entry(what).or_default() += 1;
        }
    }
    assert!(counts.len() == 10 && counts.values().all(|&count| count >= 20), "{counts:?}");
}
