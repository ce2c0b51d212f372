//! The check that a save leaves nothing out.

use std::cell::RefCell;
use std::fmt::Display;
use std::time::Duration;

use super::frames::UNEVEN;
use super::player::{Mismatch, Player};
use super::{Failure, Frames, NOT_DETERMINISTIC};
use crate::recording::Undone;
use crate::{Difference, Recorder, Recording};

const PROBLEM: &str = "the game does not survive saving";

/// Plays twice, once through `save` and `load` after every frame, and checks that every system leaves
/// the same state both times.
///
/// A game is all that is saved, which is mostly the state and the schedule. `play_frame` runs one
/// frame of it, and passes the recorder on.
///
/// ```
/// # use phases::{schedule, system};
/// # use phases_debug::{Recorder, check};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Default, Serialize, Deserialize)]
/// struct Game {
///     score: u32,
///     #[serde(skip)]
///     streak: u32,
/// }
///
/// #[system(order = OnCollision)]
/// fn collect(score: &mut u32, streak: &mut u32) {
///     *streak += 1;
///     *score += *streak;
/// }
/// # schedule! { struct GameLoop { state: Game, observe: true, systems: [collect] } }
///
/// let outcome = check::survives_saving(
///     &Recorder::new(),
///     std::time::Duration::from_secs(1),
///     || (Game::default(), GameLoop::new()),
///     |(game, game_loop), elapsed, recorder| _ = game_loop.update_with(game, elapsed, recorder),
///     |all| serde_json::to_string(all),
///     |text| serde_json::from_str(text),
/// );
/// let failure = outcome.unwrap_err();
/// assert_eq!((failure.path(), failure.system()), (Some("streak"), Some("collect")));
/// ```
///
/// The recorder cannot see a field that serde skips. Such a field is found when it changes a system's
/// result, and named if the system takes it as a parameter. To have any other named, give the recorder
/// a [view](Recorder::with_fields) that has it.
///
/// # Errors
/// The field that was left out or changed, with the first system whose result differs. Also if `save`
/// or `load` fails, if the game is not deterministic even without them, or if no system ran.
pub fn survives_saving<S: ?Sized, G, Save, E1: Display, E2: Display>(
    recorder: &Recorder<S>,
    length: Duration,
    mut new_game: impl FnMut() -> G,
    mut play_frame: impl FnMut(&mut G, Duration, &mut Recorder<S>),
    mut save: impl FnMut(&G) -> Result<Save, E1>,
    mut load: impl FnMut(&Save) -> Result<G, E2>,
) -> Result<(), Failure> {
    let mut reload = |game: &G| {
        let saved = save(game).map_err(|error| format!("saving failed: {error}"))?;
        load(&saved).map_err(|error| format!("loading failed: {error}"))
    };
    let error = RefCell::new(None);
    let mut play = |recorder: &mut Recorder<S>, frames: Frames, is_saved: bool| {
        let mut game = new_game();
        for (number, elapsed) in frames.enumerate() {
            play_frame(&mut game, elapsed, recorder);
            match is_saved.then(|| reload(&game)) {
                Some(Ok(loaded)) => game = loaded,
                Some(Err(why)) => {
                    return drop(error.replace(Some(format!("after frame {number}, {why}"))));
                }
                None => {}
            }
        }
    };
    let frames = UNEVEN.frames(length);
    let outcome = Player::new(recorder, &mut play).compare([&frames; 2], Undone::Compared);
    if let Some(error) = error.take() {
        return Err(Failure::plain(format!("{PROBLEM}: {error}")));
    }
    let failure = match outcome? {
        Ok(_) => return Ok(()),
        Err(Mismatch::State(difference, recordings)) => explain(&difference, &recordings),
        Err(Mismatch::Frames(how)) => {
            Failure::plain(format!("{PROBLEM}: {how}; save the schedule too, which has the clock"))
        }
    };
    // Without this, the save would get the blame for any difference.
    let plain = |recorder: &mut Recorder<S>, frames: Frames, _: bool| play(recorder, frames, false);
    match Player::new(recorder, plain).compare([&frames; 2], Undone::Compared)? {
        Ok(_) => Err(failure),
        Err(mismatch) => Err(mismatch.into_failure(NOT_DETERMINISTIC)),
    }
}

fn explain(first: &Difference, [plain, saved]: &[Recording; 2]) -> Failure {
    // Loading happens between two frames, so what it changes is the caller's doing.
    if first.phase().is_empty() {
        let result = plain.first_unequal_result(saved);
        let sequel = match &result {
            Some(result) => format!("the first result to differ is that of {result}"),
            None => "no system's result differs".into(),
        };
        let (path, value, loaded) = first.words();
        let message = format!(
            "{PROBLEM}: before frame {}, {path} is {value}, and {loaded} after loading; {sequel}",
            first.frame()
        );
        let system = result.map(|result| result.system().into());
        return Failure { message, system, ..Failure::of_difference(PROBLEM, first) };
    }
    let mut failure = Failure::of_difference(PROBLEM, first);
    // The system may have run in only one of the two.
    let mut lacking = plain.unrecorded_inputs(first);
    if lacking.is_empty() {
        lacking = saved.unrecorded_inputs(first);
    }
    failure.message += &match &lacking[..] {
        [] => "; the recorded state was the same before it, so look for a skipped field inside what it \
               takes, and save the schedule too"
            .into(),
        _ => format!("; it takes {}, which the recorded state leaves out", lacking.join(" and ")),
    };
    failure.path = lacking.into_iter().next().or(failure.path);
    failure
}
