//! Saves, in every format and across versions of a game. The other files of this folder are samples
//! that releases have written. Never rewrite those: every later release must open them.

mod damage;
mod edits;
mod formats;
mod game;
mod interrupted;
#[path = "../support/programs.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod programs;
mod random_edits;
mod respellings;
mod rewrites;
mod round_trips;

use std::time::Duration;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}
