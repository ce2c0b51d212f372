//! Each `version-N.recording` is a sample that a release has written. Never rewrite one: every later
//! release must open it.

mod arena;
mod blame;
mod changes;
mod differences;
mod files;
mod frame_rates;
mod limits;
mod moments;
mod planted_bugs;
mod random_states;
mod saving;
mod tool;
mod trace;
mod values;

use std::time::Duration;

use phases::schedule;
use phases_debug::{Recorder, Recording};
use serde::Serialize;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

schedule! { struct Idle<S> { state: S, observe: true, systems: [] } }

/// A recording in which the caller puts each of `states` in turn.
fn recording_of<S: Serialize>(states: impl IntoIterator<Item = S>) -> Recording {
    let mut recorder = Recorder::new();
    let mut run = Idle::new();
    states.into_iter().for_each(|mut state| _ = run.tick_with(&mut state, &mut recorder));
    recorder.finish()
}
