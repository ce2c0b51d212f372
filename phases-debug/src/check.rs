//! Three checks for a game's own tests. Each fails with the system and the field.
//!
//! Each takes a recorder, for its view and its ignored paths, and a closure that plays a new game.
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

use std::fmt;
use std::time::Duration;

use crate::{Change, Comparison, Difference, Recorder, Recording};

/// Two hash tables of a few items can happen to have the same order, so two runs are too few.
const RUNS: usize = 6;

/// The frame times for one run, which add up to at least its length.
///
/// A game that is only ever ticked may ignore them, except in [`frame_rate_independent`].
///
/// The [module](self) has an example.
#[derive(Clone, Debug)]
pub struct Frames {
    pace: Pace,
    count: usize,
    left: Duration,
}

#[derive(Clone, Copy, Debug)]
struct Pace {
    name: &'static str,
    /// The lengths of the frames, which repeat.
    micros: &'static [u64],
}

const USUAL: Pace = Pace { name: "60 fps", micros: &[16_667] };
const OTHERS: [Pace; 3] = [
    Pace { name: "23 fps", micros: &[43_478] },
    Pace { name: "144 fps", micros: &[6_944] },
    Pace { name: "uneven frames", micros: &[1_300, 29_000, 16_000, 0, 71_000, 4_100, 9_900] },
];

impl Iterator for Frames {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        if self.left.is_zero() {
            return None;
        }
        let frame = Duration::from_micros(self.pace.micros[self.count % self.pace.micros.len()]);
        self.count += 1;
        self.left = self.left.saturating_sub(frame);
        Some(frame)
    }
}

/// Plays six times with the same frames, and checks that every system leaves the same state each time.
///
/// # Errors
/// The first difference, or that no system ran.
pub fn deterministic<S: ?Sized>(
    recorder: &Recorder<S>,
    length: Duration,
    mut play: impl FnMut(&mut Recorder<S>, Frames),
) -> Result<(), Failure> {
    let first = record(recorder, length, USUAL, &mut play)?;
    (1..RUNS).try_for_each(|_| {
        let again = record(recorder, length, USUAL, &mut play)?;
        require_same(&first, &again, "the game is not deterministic".into())
    })
}

/// Plays at 60, 23 and 144 frames a second and with uneven frames, and checks that each step finds and
/// leaves the same state.
///
/// Give input by the step, not by the frame. Have the recorder [ignore](Recorder::ignoring) what follows
/// frames on purpose, such as particles. Event queues are always left out, because frames decide when
/// their events are freed.
///
/// # Errors
/// The first difference, or that no system ran in a step.
pub fn frame_rate_independent<S: ?Sized>(
    recorder: &Recorder<S>,
    length: Duration,
    mut play: impl FnMut(&mut Recorder<S>, Frames),
) -> Result<(), Failure> {
    let usual = record(recorder, length, USUAL, &mut play)?;
    OTHERS.into_iter().try_for_each(|pace| {
        let other = record(recorder, length, pace, &mut play)?;
        if usual.frames().map(|frame| frame.steps()).eq(other.frames().map(|frame| frame.steps())) {
            return Err(Failure::plain("the game ran the same steps in each frame at two frame rates; pass it the frames that the check gives"));
        }
        let problem = format!("the steps depend on the frame rate (here {}, there {})", USUAL.name, pace.name);
        require_same(&usual, &other, problem)
    })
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
    match record(recorder, length, USUAL, &mut play)?.changes_in_rendering() {
        (_, Some(change)) => Err(Failure {
            problem: "rendering changes the game".into(),
            finding: Some(Finding::Change(change.into())),
        }),
        (0, None) => {
            Err(Failure::plain("no render system ran; call `frame_with` or `render_with`"))
        }
        (_, None) => Ok(()),
    }
}

fn record<S: ?Sized>(
    recorder: &Recorder<S>,
    length: Duration,
    pace: Pace,
    play: &mut impl FnMut(&mut Recorder<S>, Frames),
) -> Result<Recording, Failure> {
    let mut recorder = recorder.unlimited_twin();
    play(&mut recorder, Frames { pace, count: 0, left: length });
    let recording = recorder.finish();
    match recording.error() {
        Some(error) => Err(Failure::plain(&format!("the state could not be serialized: {error}"))),
        None => Ok(recording),
    }
}

fn require_same(first: &Recording, second: &Recording, problem: String) -> Result<(), Failure> {
    match first.compare(second) {
        Comparison::Same { .. } => Ok(()),
        Comparison::Different(difference) => {
            Err(Failure { problem, finding: Some(Finding::Difference(difference)) })
        }
        Comparison::NothingInCommon => Err(Failure::plain(
            "the runs have no system to compare; pass the recorder to `update_with`, and play long enough for a step",
        )),
    }
}

/// Why a check failed. `Debug` prints the same sentence as `Display`, so that `unwrap` shows it.
///
/// ```
/// # use phases::{schedule, system};
/// # use phases_debug::{Recorder, check};
/// # use std::sync::atomic::{AtomicU32, Ordering};
/// # use std::time::Duration;
/// static NEXT_ID: AtomicU32 = AtomicU32::new(0);
///
/// #[system]
/// fn spawn(#[state] ids: &mut Vec<u32>) {
///     ids.push(NEXT_ID.fetch_add(1, Ordering::Relaxed));
/// }
/// # schedule! { struct GameLoop { state: Vec<u32>, observe: true, systems: [spawn] } }
///
/// let outcome = check::deterministic(&Recorder::new(), Duration::ZERO, |recorder, _| {
///     GameLoop::new().tick_with(&mut Vec::new(), recorder);
/// });
/// assert_eq!(outcome.unwrap_err().system(), Some("spawn"));
/// ```
#[derive(Clone)]
pub struct Failure {
    problem: String,
    finding: Option<Finding>,
}

#[derive(Clone)]
enum Finding {
    Change(Box<Change>),
    Difference(Box<Difference>),
}

impl Failure {
    fn plain(problem: &str) -> Self {
        Self { problem: problem.into(), finding: None }
    }

    /// The system, the field and the step. `None` if the check could not be made.
    fn culprit(&self) -> Option<(&str, &str, u64)> {
        Some(match self.finding.as_ref()? {
            Finding::Change(change) => (change.system(), change.path(), change.steps()),
            Finding::Difference(one) => (one.system(), one.path(), one.steps()),
        })
    }

    /// The system at fault. `None` if the check could not be made at all.
    #[must_use]
    pub fn system(&self) -> Option<&str> {
        self.culprit().map(|(system, ..)| system)
    }

    /// The field.
    #[must_use]
    pub fn path(&self) -> Option<&str> {
        self.culprit().map(|(_, path, _)| path)
    }

    /// The number of steps that were completed.
    #[must_use]
    pub fn steps(&self) -> Option<u64> {
        self.culprit().map(|(.., steps)| steps)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)?;
        match &self.finding {
            Some(Finding::Change(change)) => write!(f, ": {change}"),
            Some(Finding::Difference(difference)) => write!(f, ": {difference}"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
