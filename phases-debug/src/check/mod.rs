//! Four checks for a game's own tests. Each fails with the system and the field.
//!
//! Each takes a recorder, for its view, its marked paths and its memory limit, and a closure that plays a
//! new game. If a run takes more than half of that memory, a check plays it again for each part.
//!
//! ```
//! use phases::{Time, schedule, system};
//! use phases_debug::{Recorder, check};
//!
//! #[derive(Default, serde::Serialize)]
//! struct Game {
//!     x: f32,
//! }
//!
//! #[system(order = Movement)]
//! fn walk(x: &mut f32, time: Time) {
//!     *x += time.delta_secs();
//! }
//!
//! #[system(order = Render)]
//! fn draw(_x: f32) {}
//!
//! schedule! { struct GameLoop { state: Game, observe: true, systems: [walk, draw] } }
//!
//! let play = |recorder: &mut Recorder<Game>, frames: check::Frames| {
//!     let mut game = Game::default();
//!     let mut game_loop = GameLoop::new();
//!     for elapsed in frames {
//!         game_loop.frame_with(&mut game, elapsed, recorder);
//!     }
//! };
//! let length = std::time::Duration::from_secs(2);
//! check::deterministic(&Recorder::new(), length, play)?;
//! check::frame_rate_independent(&Recorder::new(), length, play)?;
//! check::rendering_changes_nothing(&Recorder::new(), length, play)?;
//! # Ok::<(), check::Failure>(())
//! ```

mod failure;
mod frames;
mod player;
mod saving;

use std::time::Duration;

pub use failure::Failure;
pub use frames::Frames;
use frames::{OTHERS, USUAL};
use player::Player;
pub use saving::survives_saving;

use crate::Recorder;
use crate::recording::Undone;

/// Two hash tables of a few items can happen to have the same order, so two runs are too few.
const RUNS: usize = 6;
const NOT_DETERMINISTIC: &str = "the game is not deterministic";

/// Plays six times with the same frames, and checks that every system leaves the same state each time,
/// and that the runs end together.
///
/// # Errors
/// The first difference, or that no system ran.
pub fn deterministic<S: ?Sized>(
    recorder: &Recorder<S>,
    length: Duration,
    mut play: impl FnMut(&mut Recorder<S>, Frames),
) -> Result<(), Failure> {
    let frames = USUAL.frames(length);
    let mut player = Player::new(recorder, |recorder: &mut _, frames, _| play(recorder, frames));
    for _ in 1..RUNS {
        let outcome = player.compare([&frames; 2], Undone::Compared)?;
        outcome.map_err(|mismatch| mismatch.into_failure(NOT_DETERMINISTIC))?;
    }
    Ok(())
}

/// Plays at 60, 23 and 144 frames a second and with uneven frames, and checks that each system of each
/// step reads the same numbers and makes the same changes.
///
/// What only frames use, such as a camera, may differ. Give input by the step, not by the frame. A game
/// that pauses or scales its clock has more steps at one rate than at another, so the run with fewer is
/// played again for longer.
///
/// # Errors
/// The first difference, that one run stops early, or that no system ran in a step.
pub fn frame_rate_independent<S: ?Sized>(
    recorder: &Recorder<S>,
    length: Duration,
    mut play: impl FnMut(&mut Recorder<S>, Frames),
) -> Result<(), Failure> {
    let mut player = Player::new(recorder, |recorder: &mut _, frames, _| play(recorder, frames));
    for other in OTHERS {
        let paces = [USUAL, other];
        let problem = format!(
            "the steps depend on the frame rate (here {}, there {})",
            USUAL.name, other.name
        );
        let mut compare = |lengths: [Duration; 2]| {
            let [ours, theirs] = [0, 1].map(|side| paces[side].frames(lengths[side]));
            let outcome = player.compare([&ours, &theirs], Undone::LeftOut)?;
            outcome.map_err(|mismatch| mismatch.into_failure(&problem))
        };
        let extents = compare([length; 2])?;
        if extents[0].rhythm == extents[1].rhythm && extents[0].frames == extents[1].frames {
            return Err(Failure::plain(
                "the game ran the same steps in each frame at two frame rates; pass it the frames that the check gives",
            ));
        }
        for side in
            [0, 1].into_iter().filter(|&side| extents[side].shortfall(&extents[1 - side]).is_some())
        {
            let mut lengths = [length; 2];
            lengths[side] = length.saturating_mul(2);
            if let Some([reached, wanted]) = compare(lengths)?[side].shortfall(&extents[1 - side]) {
                let pace = paces[side].name;
                return Err(Failure::plain(format!(
                    "{problem}: with {pace} it stops after {reached} steps, and otherwise it has {wanted}"
                )));
            }
        }
    }
    Ok(())
}

/// Plays once, and checks that nothing changes in `render_with`. That finds the writes through locks and
/// shared worlds which the compiler cannot.
///
/// # Errors
/// The first change, or that no render system ran.
pub fn rendering_changes_nothing<S: ?Sized>(
    recorder: &Recorder<S>,
    length: Duration,
    mut play: impl FnMut(&mut Recorder<S>, Frames),
) -> Result<(), Failure> {
    let frames = USUAL.frames(length);
    let mut player = Player::new(recorder, |recorder: &mut _, frames, _| play(recorder, frames));
    let (mut start, mut runs) = (0, 0);
    loop {
        let part = player.record(&frames, start, false)?;
        match part.recording.changes_in_rendering() {
            (_, Some(change)) => {
                return Err(Failure::of_change("rendering changes the game", &change));
            }
            (count, None) => runs += count,
        }
        match part.window.is_full {
            true => start += part.recording.frames().len() as u64,
            false if runs > 0 => return Ok(()),
            false => {
                return Err(Failure::plain(
                    "no render system ran; call `frame_with` or `render_with`",
                ));
            }
        }
    }
}
