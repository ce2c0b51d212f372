//! A random schedule is saved in mid-play, edited at random, and loaded.
//!
//! Each part writes its own log, and depends on no other part. So a part that survives must log the
//! same in the edited schedule as in the old one, when both go on from the save.

mod arms;
mod version;

use std::collections::BTreeMap;

use self::version::{Kind, Part, Version};
use crate::programs;

const PAIRS: usize = 25;
/// As in `driver.rs`. Each sends one event to each queue.
const FRAMES_AFTER_THE_SAVE: usize = 40;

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
    /// The frame, the old variant and the new one, of each change of scene after the save.
    changes: Vec<(u64, usize, usize)>,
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
    let first = saved_at.max(last_run + period);
    !log.is_empty() && log.iter().copied().eq((0..log.len() as u64).map(|run| first + run * period))
}

/// The frames in which the arm of `variant` is entered, or left.
fn changes_of_arm(
    version: &Version,
    variant: usize,
    is_enter: bool,
    outcome: &Outcome,
) -> Vec<u64> {
    let arm = version.arms.iter().find(|arm| arm.variants.contains(&variant)).unwrap();
    let is_own = |&&(_, old, new): &&(u64, usize, usize)| {
        arm.variants.contains(if is_enter { &new } else { &old })
    };
    outcome.changes.iter().filter(is_own).map(|&(frame, ..)| frame).collect()
}

/// Returns what was checked.
fn check(part: &Part, (old, new): &(Version, Version), outcome: &Outcome) -> Option<&'static str> {
    let is_kept = |one: &Part| {
        new.parts.iter().any(|new| (new.number, new.is_respelt) == (one.number, one.is_respelt))
    };
    let leaves_a_place = old.parts.iter().any(|one| one.kind == part.kind && !is_kept(one));
    let old = old.parts.iter().find(|one| one.number == part.number);
    let is_respelt = old.is_some_and(|old| old.is_respelt != part.is_respelt);
    let log = |logs: &Logs| logs.get(&part.number).cloned().unwrap_or_default();
    let new_log = log(&outcome.new);
    let (is_right, what) = match (part.kind, old.map(|old| old.kind)) {
        (Kind::Period { millis }, Some(old_kind)) if old_kind != part.kind => {
            let last_run = log(&outcome.before).pop().unwrap_or(0);
            (follows_period(&new_log, last_run, outcome.saved_at, millis), "a changed period")
        }
        (Kind::Period { .. }, Some(_)) => (new_log == log(&outcome.old), "a period"),
        (Kind::Reader { .. }, Some(_)) => {
            (new_log == log(&outcome.old), if is_respelt { "a renamed reader" } else { "a reader" })
        }
        (Kind::Edge { .. }, Some(_)) => {
            (new_log == log(&outcome.old), if is_respelt { "a reworded edge" } else { "an edge" })
        }
        (Kind::Scene { is_enter, variant }, _) => {
            (new_log == changes_of_arm(new, variant, is_enter, outcome), "a scene")
        }
        (Kind::Period { millis }, None) => {
            (follows_period(&new_log, outcome.saved_at, outcome.saved_at, millis), "a new period")
        }
        (Kind::Reader { queue }, None) if leaves_a_place => {
            let events = &outcome.events[queue];
            let has_all_new = new_log.len() >= FRAMES_AFTER_THE_SAVE;
            (events.ends_with(&new_log) && has_all_new, "a reader in another's place")
        }
        (Kind::Reader { queue }, None) => (new_log == outcome.events[queue], "a new reader"),
        (Kind::Edge { is_enter, switch }, None) => {
            let fires_at_once = new_log.first() == Some(&0);
            (fires_at_once == (is_enter && outcome.switches[switch]), "a new edge")
        }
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
            let Some(what) = check(part, &pairs[outcome.pair], &outcome) else {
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
    assert!(counts.len() == 12 && counts.values().all(|&count| count >= 20), "{counts:?}");
}
