//! Finds the system that changed a field of a `phases` game, and where two runs parted.
//!
//! Give a schedule `observe: true`, and pass a [`Recorder`] to its `update_with`.
//!
//! ```
//! use phases::{schedule, system};
//! use phases_debug::Recorder;
//!
//! #[derive(serde::Serialize)]
//! struct Game {
//!     hp: u32,
//! }
//!
//! #[system(order = OnCollision)]
//! fn spikes(hp: &mut u32) {
//!     *hp -= 1;
//! }
//!
//! schedule! { struct GameLoop { state: Game, observe: true, systems: [spikes] } }
//!
//! let mut recorder = Recorder::new();
//! GameLoop::new().tick_with(&mut Game { hp: 3 }, &mut recorder);
//! let recording = recorder.finish();
//!
//! let change = recording.changes_of("hp").next().unwrap();
//! assert_eq!(change.to_string(), "step 0, OnCollision, spikes: hp 3 -> 2");
//! ```
//!
//! [`check`] has four checks for a game's own tests. The program `phases-debug` answers the same
//! questions from [saved](Recording::save) recordings. The manual of `phases` has a page on debugging.
//!
//! # Paths
//!
//! A path names a part of the state as serde sees it: `player.hp`, `enemies[3].x`, `scores["Ann Lee"]`.
//! A variant of an enum is a step of the path, as in `scene.Playing.score`, but `Some` is not. An item of a
//! set is its own key, as in `seen[42]`. `*` stands
//! for any one step, as in `enemies[*].x`, and the empty path for the whole state.

#![warn(missing_docs, missing_debug_implementations)]

pub mod check;
mod recorder;
mod recording;
mod snapshot;

pub use recorder::{Fields, Recorder};
pub use recording::{Change, Comparison, Difference, FileError, Frame, Recording, Run};
pub use snapshot::Value;
