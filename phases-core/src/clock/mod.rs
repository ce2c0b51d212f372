//! The clock's state and the controls that users have over it.

mod advance;
mod content;
mod elapsed;
mod numbering;
#[cfg(feature = "serde")]
mod save;
mod smoothing;
mod sums;
mod times;

use core::fmt;
use core::time::Duration;

pub(crate) use advance::Frame;
pub use advance::FrameReport;
pub use elapsed::{Elapsed, OneStep};
use smoothing::Smoother;
use sums::{Frames, Steps};

use crate::time::{Alpha, NANOS_PER_SEC};

/// The rate of a schedule that gives none.
pub const DEFAULT_RATE: u32 = 60;
/// The highest rate, of steps or of frames.
pub const MAX_RATE: u32 = 1_000_000;

/// One step, in the unit that time is owed in: nanoseconds times the rate. In that unit a step
/// is a whole number at every rate.
const STEP: u64 = NANOS_PER_SEC;
/// A scale of 1. The fixed point is decimal so that a scale such as 0.1 is exact.
const UNIT_SCALE: u64 = 1_000_000_000;
/// The scale up to which a guard that is not set grows.
const FASTEST_GUARDED: u64 = 100 * UNIT_SCALE;

/// Turns frame times into fixed steps. Each schedule owns one.
///
/// Reach it with the schedule's `clock_mut()`, or from a system with `#[clock] clock: &mut Clock`.
/// The clock counts in exact integers, so the number of steps does not depend on how time was cut into
/// frames. Its arithmetic saturates, and no input makes it panic.
///
/// ```
/// use phases::{Clock, schedule, system};
///
/// #[system(order = Input)]
/// fn pause_when_lost(#[state] lives: &u32, #[clock] clock: &mut Clock) {
///     if *lives == 0 {
///         clock.pause();
///     }
/// }
///
/// schedule! { struct GameLoop { state: u32, systems: [pause_when_lost] } }
///
/// let mut game_loop = GameLoop::new();
/// game_loop.update(&mut 3, 0.05);
/// game_loop.update(&mut 0, 0.05);
/// assert_eq!(game_loop.clock().steps(), 3);
/// ```
#[derive(Clone)]
pub struct Clock {
    steps: Steps,
    frames: Frames,
    /// Game time that no step has covered yet, in [`STEP`]s.
    owed: u64,
    scale: u64,
    /// What the last scaling left over, in parts of [`UNIT_SCALE`].
    scale_carry: u32,
    /// What the last frame's delta left over, in nanoseconds times the rate.
    delta_carry: u32,
    rate: u32,
    /// 0 when it follows the rate.
    chosen_max_steps: u32,
    /// Steps asked for with `step_once`.
    requested: u32,
    paused: bool,
    /// The current frame began at scale 0.
    stopped: bool,
    smoother: Option<Smoother>,
    /// The nanoseconds that steps have covered beyond the frames: single steps, and steps that became
    /// longer while they were owed.
    lead: u64,
    /// How often the step numbers have been put back.
    round: u16,
    /// How many of the coming frames may bring only one step, after `skip_lag`.
    short_frames: u8,
    /// The nanoseconds that `skip_lag` has dropped, until an update reports them.
    unreported: u64,
    /// Whether a setting was changed at run time, so that a save keeps it. Nothing else reads these.
    is_rate_set: bool,
    is_max_steps_set: bool,

    // Derived from the above, so that the usual frame and step take one comparison each.
    max_steps: u32,
    /// While less than this is owed, a frame needs no scaling, smoothing or cutting.
    plain_limit: u64,
    /// How much must be owed for a step to run: a step, or more than can be.
    step_limit: u64,
}

impl Clock {
    /// The clock of a new schedule. The macro has checked both numbers; a `max_steps` of 0 is unset.
    #[doc(hidden)]
    #[must_use]
    pub const fn starting(rate: u32, max_steps: u32) -> Self {
        let mut clock = Self {
            steps: Steps::new(0, 0, rate),
            frames: Frames::NONE,
            owed: 0,
            scale: UNIT_SCALE,
            scale_carry: 0,
            delta_carry: 0,
            rate,
            chosen_max_steps: max_steps,
            requested: 0,
            paused: false,
            stopped: false,
            smoother: None,
            lead: 0,
            round: 0,
            short_frames: 0,
            unreported: 0,
            is_rate_set: false,
            is_max_steps_set: false,
            max_steps: 0,
            plain_limit: 0,
            step_limit: 0,
        };
        clock.derive();
        clock
    }

    const fn derive(&mut self) {
        self.max_steps = match self.chosen_max_steps {
            0 => {
                let usual = if self.rate <= 8 { 2 } else { self.rate.div_ceil(4) };
                let scale = match self.scale {
                    ..UNIT_SCALE => UNIT_SCALE,
                    FASTEST_GUARDED.. => FASTEST_GUARDED,
                    scale => scale,
                };
                (usual as u64 * scale).div_ceil(UNIT_SCALE) as u32
            }
            chosen => chosen,
        };
        let runs = !self.paused && !self.stopped;
        let plain =
            runs && self.scale == UNIT_SCALE && self.smoother.is_none() && self.short_frames == 0;
        self.plain_limit = if plain { self.max_steps as u64 * STEP } else { 0 };
        self.step_limit = if runs { STEP } else { u64::MAX };
    }

    /// Stops game time. Frame and render phases go on, with a zero delta from the next frame.
    ///
    /// Steps that the current frame has not run yet are held until [`resume`](Self::resume).
    ///
    /// ```
    /// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
    /// # let mut game_loop = GameLoop::new();
    /// # let mut game = ();
    /// game_loop.clock_mut().pause();
    /// assert_eq!(game_loop.update(&mut game, 0.05).steps, 0);
    /// game_loop.clock_mut().resume();
    /// assert_eq!(game_loop.update(&mut game, 0.05).steps, 3);
    /// ```
    pub const fn pause(&mut self) {
        self.paused = true;
        self.derive();
    }

    /// Ends a pause. The time spent in it is not made up for, and single steps that have not run
    /// yet are forgotten.
    pub const fn resume(&mut self) {
        self.paused = false;
        self.requested = 0;
        self.keep_frames_ahead();
        self.derive();
    }

    /// Whether the clock is paused. A scale of 0 does not count.
    #[must_use]
    pub const fn is_paused(&self) -> bool {
        self.paused
    }

    /// Asks a paused clock for one step, which runs at the next chance. Otherwise it does nothing.
    ///
    /// Calls add up, and a frame runs at most [`max_steps`](Self::max_steps) of them.
    ///
    /// ```
    /// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
    /// # let mut game_loop = GameLoop::new();
    /// # let mut game = ();
    /// game_loop.clock_mut().pause();
    /// game_loop.clock_mut().step_once();
    /// assert_eq!(game_loop.update(&mut game, 0.05).steps, 1);
    /// ```
    pub const fn step_once(&mut self) {
        if self.paused {
            self.requested = self.requested.saturating_add(1);
        }
    }

    /// Sets how fast game time passes from the next frame on. This changes the number of steps,
    /// never their delta. The scale is kept to nine decimal places, and saturates near 1.8e10.
    ///
    /// ```
    /// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
    /// # let mut game_loop = GameLoop::new();
    /// # let mut game = ();
    /// game_loop.clock_mut().set_scale(0.5)?;
    /// assert_eq!(game_loop.update(&mut game, 0.1).steps, 3); // not 6
    /// # Ok::<(), phases::ClockError>(())
    /// ```
    ///
    /// # Errors
    /// A negative, infinite or NaN scale is refused and changes nothing.
    pub fn set_scale(&mut self, scale: f64) -> Result<(), ClockError> {
        if !scale.is_finite() || scale < 0.0 {
            return Err(ClockError::Scale(scale));
        }
        self.scale = (scale * UNIT_SCALE as f64 + 0.5) as u64;
        self.derive();
        Ok(())
    }

    /// How fast game time passes: 1 unless set.
    #[must_use]
    pub const fn scale(&self) -> f64 {
        self.scale as f64 / UNIT_SCALE as f64
    }

    /// Sets the steps a second from the next step on. Alpha and the number of steps owed stay.
    ///
    /// ```
    /// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
    /// # let mut game_loop = GameLoop::new();
    /// # let mut game = ();
    /// game_loop.clock_mut().set_rate(100)?;
    /// assert_eq!(game_loop.update(&mut game, 0.05).steps, 5);
    /// # Ok::<(), phases::ClockError>(())
    /// ```
    ///
    /// # Errors
    /// A rate outside 1 to 1,000,000 is refused and changes nothing.
    pub fn set_rate(&mut self, rate: u32) -> Result<(), ClockError> {
        if check_rate(rate)? != self.rate {
            if let Some(smoother) = &mut self.smoother {
                smoother.change_rate(self.rate, rate);
            }
            self.rate = rate;
            self.steps = Steps::new(self.steps.count, self.steps.elapsed(), rate);
            self.delta_carry = 0;
            self.keep_frames_ahead();
            self.derive();
        }
        self.is_rate_set = true;
        Ok(())
    }

    /// Steps a second.
    #[must_use]
    pub const fn rate(&self) -> u32 {
        self.rate
    }

    /// Sets the most steps that one frame may bring. Time past that is dropped and reported, and so
    /// are held steps past it.
    ///
    /// ```
    /// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
    /// # let mut game_loop = GameLoop::new();
    /// # let mut game = ();
    /// game_loop.clock_mut().set_max_steps(4)?;
    /// assert_eq!(game_loop.update(&mut game, 1.0).steps, 4);
    /// # Ok::<(), phases::ClockError>(())
    /// ```
    ///
    /// # Errors
    /// 0 is refused and changes nothing.
    pub fn set_max_steps(&mut self, max_steps: u32) -> Result<(), ClockError> {
        if max_steps == 0 {
            return Err(ClockError::MaxSteps);
        }
        self.chosen_max_steps = max_steps;
        self.is_max_steps_set = true;
        self.derive();
        Ok(())
    }

    /// The most steps that one frame may bring. Unless set, that is a quarter of a second's worth,
    /// rounded up, and at least 2. A scale above 1 multiplies it, up to a scale of 100.
    #[must_use]
    pub const fn max_steps(&self) -> u32 {
        self.max_steps
    }

    /// Keeps the time that a blocking load took from being played. Call it after the load.
    ///
    /// The whole steps that are owed are dropped, and the next `update` to begin takes in at most one
    /// step's time. That update reports all that was dropped.
    ///
    /// ```
    /// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
    /// # let mut game_loop = GameLoop::new();
    /// # let mut game = ();
    /// game_loop.clock_mut().skip_lag();
    /// assert_eq!(game_loop.update(&mut game, 0.2).steps, 1); // not 12
    /// ```
    pub const fn skip_lag(&mut self) {
        let steps = self.owed / STEP * STEP;
        self.owed -= steps;
        self.unreported = self.unreported.saturating_add(steps / self.rate as u64);
        if self.short_frames == 0 {
            self.short_frames = 1;
        }
        self.derive();
    }

    /// Turns smoothing of frame times on or off. It is off in a new schedule.
    ///
    /// With vsync, frames are shown at even intervals but measured with noise, so some run no
    /// step and some two. While the average frame is within 5% of 1 to 4 steps, or of a half, a
    /// third or a quarter of one, smoothing counts each frame as exactly that. At other frame
    /// rates it passes time through.
    ///
    /// The smoothed time is never further from real time than one step plus 0.2% of the real time
    /// passed. That allowance is what lets a 59.94 Hz display run one 60 Hz step in every frame.
    ///
    /// ```
    /// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
    /// # let mut game_loop = GameLoop::new();
    /// # let mut game = ();
    /// game_loop.clock_mut().set_smoothing(true);
    /// for seconds in [0.0164, 0.0169].repeat(30) {
    ///     assert_eq!(game_loop.update(&mut game, seconds).steps, 1);
    /// }
    /// ```
    pub const fn set_smoothing(&mut self, on: bool) {
        if on != self.smoother.is_some() {
            self.smoother = if on { Some(Smoother::NEW) } else { None };
            self.derive();
        }
    }

    /// Whether frame times are smoothed.
    #[must_use]
    pub const fn is_smoothing(&self) -> bool {
        self.smoother.is_some()
    }

    /// The length of a step, to the nearest nanosecond.
    #[must_use]
    pub const fn step_delta(&self) -> Duration {
        Duration::from_nanos(self.steps.delta())
    }

    /// How far game time is into the next step. Whole steps that are held do not count.
    #[inline]
    #[must_use]
    pub const fn alpha(&self) -> Alpha {
        Alpha::new(((self.owed % STEP) as f64 / STEP as f64) as f32, 0).for_clock(self)
    }
}

/// A clock of 60 steps a second, for calling a system from a test.
impl Default for Clock {
    fn default() -> Self {
        Self::starting(DEFAULT_RATE, 0)
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clock")
            .field("rate", &self.rate)
            .field("max_steps", &self.max_steps())
            .field("scale", &self.scale())
            .field("paused", &self.paused)
            .field("smoothing", &self.is_smoothing())
            .field("steps", &self.steps())
            .field("held_steps", &(self.owed / STEP))
            .field("alpha", &self.alpha().get())
            .field("elapsed", &self.frame_time().elapsed())
            .field("real_elapsed", &self.real_time().elapsed())
            .finish_non_exhaustive()
    }
}

pub(crate) const fn check_rate(rate: u32) -> Result<u32, ClockError> {
    if matches!(rate, 1..=MAX_RATE) { Ok(rate) } else { Err(ClockError::Rate(rate)) }
}

/// A setting that was refused.
///
/// ```
/// # use phases::{Clock, ClockError};
/// assert_eq!(Clock::default().set_rate(0), Err(ClockError::Rate(0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClockError {
    /// This rate is outside 1 to 1,000,000.
    Rate(u32),
    /// This scale is negative, infinite or NaN.
    Scale(f64),
    /// `max_steps` was 0.
    MaxSteps,
}

impl fmt::Display for ClockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rate(rate) => write!(f, "a rate must be from 1 to 1,000,000, not {rate}"),
            Self::Scale(scale) => write!(f, "a scale must be finite and not negative, not {scale}"),
            Self::MaxSteps => f.write_str("`max_steps` must be at least 1"),
        }
    }
}

impl core::error::Error for ClockError {}
