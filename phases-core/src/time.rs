//! The views of the clock that systems take as parameters.

use core::time::Duration;

use crate::Clock;
use crate::interpolated::Motion;

pub(crate) const NANOS_PER_SEC: u64 = 1_000_000_000;

/// Whole nanoseconds, saturating after 584 years.
pub(crate) const fn nanos(duration: Duration) -> u64 {
    duration.as_secs().saturating_mul(NANOS_PER_SEC).saturating_add(duration.subsec_nanos() as u64)
}

/// A length of time in nanoseconds with 64 fractional bits.
///
/// Whatever makes one rounds up. A sum of them then reaches a whole nanosecond on the same step as
/// the sum of the true fractions, for more steps than any game runs.
pub(crate) type Exact = u128;

pub(crate) const fn exact(nanos: u64) -> Exact {
    (nanos as u128) << 64
}

/// The nearest whole number of nanoseconds.
#[inline(always)]
pub(crate) const fn nearest(length: Exact) -> u64 {
    (length.saturating_add(1 << 63) >> 64) as u64
}

/// The length of one step.
#[inline]
pub(crate) const fn step_length(rate: u32) -> Exact {
    exact(NANOS_PER_SEC).div_ceil(rate as u128)
}

#[inline]
pub(crate) const fn secs(nanos: u64) -> f64 {
    nanos as f64 / NANOS_PER_SEC as f64
}

/// Game time as the running phase sees it: scaled, and standing still during a pause.
///
/// | Phase | [`delta`](Self::delta) |
/// |---|---|
/// | frame or render | the frame's game time, zero while paused |
/// | step | one fixed step, never zero |
/// | `repeat n` | an n-th of what its anchor sees |
/// | `every period` | the period |
/// | `every n steps` | n steps |
/// | `Startup`, and a scene's `enter` and `exit` | zero |
///
/// Under `#[scale(factor)]`, the delta is that many times as long.
///
/// A `Time` is also what a system gives to `update` to run a schedule inside another.
///
/// ```
/// use phases::{Time, system};
/// use std::time::Duration;
///
/// #[system(order = Movement)]
/// fn walk(x: &mut f32, time: Time) {
///     *x += 4.0 * time.delta_secs();
/// }
///
/// let mut x = 0.0;
/// walk(&mut x, Time::for_step(Duration::from_millis(250), 0));
/// assert_eq!(x, 1.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    pub(crate) delta: u64,
    /// Most steps are no whole number of nanoseconds. This is what rounding left out of `delta`, as
    /// the fractional bits of an [`Exact`].
    pub(crate) delta_rest: i64,
    pub(crate) delta_secs: f64,
    pub(crate) elapsed: u64,
    pub(crate) steps: u64,
    /// When a change to an `Interpolated` is drawn. There is none in an ordinary frame phase.
    pub(crate) motion: Motion,
    /// The index in the outermost `repeat`, if there is one.
    pub(crate) substep: Option<u32>,
}

impl Time {
    pub(crate) const ZERO: Self = Self {
        delta: 0,
        delta_rest: 0,
        delta_secs: 0.0,
        elapsed: 0,
        steps: 0,
        motion: Motion::NONE,
        substep: None,
    };

    /// The time of a first frame that lasted `delta`, for calling a system from a test.
    #[must_use]
    pub const fn for_frame(delta: Duration) -> Self {
        let delta = nanos(delta);
        let delta_secs = secs(delta);
        Self { delta, delta_secs, elapsed: delta, ..Self::ZERO }
    }

    /// The time of a step of length `delta` that follows `steps` others, for calling a system
    /// from a test.
    #[must_use]
    pub const fn for_step(delta: Duration, steps: u64) -> Self {
        let elapsed = nanos(delta).saturating_mul(steps.saturating_add(1));
        Self { elapsed, steps, motion: Motion::of_step(steps, 0), ..Self::for_frame(delta) }
    }

    /// The game time that this run of the phase covers, to the nearest nanosecond.
    #[inline]
    #[must_use]
    pub const fn delta(self) -> Duration {
        Duration::from_nanos(self.delta)
    }

    /// [`delta`](Self::delta) in seconds. At 60 Hz, a step gives exactly `1.0 / 60.0`.
    #[inline]
    #[must_use]
    pub const fn delta_secs(self) -> f32 {
        self.delta_secs as f32
    }

    /// [`delta`](Self::delta) in seconds, in double precision.
    #[inline]
    #[must_use]
    pub const fn delta_secs_f64(self) -> f64 {
        self.delta_secs
    }

    /// All game time so far, this run's delta included. A step sees the sum of the steps, and a
    /// frame the sum of the frames, which is never less.
    #[inline]
    #[must_use]
    pub const fn elapsed(self) -> Duration {
        Duration::from_nanos(self.elapsed)
    }

    /// [`elapsed`](Self::elapsed) in seconds.
    #[inline]
    #[must_use]
    pub const fn elapsed_secs(self) -> f32 {
        secs(self.elapsed) as f32
    }

    /// The number of fixed steps completed, so 0 during the first.
    #[inline]
    #[must_use]
    pub const fn steps(self) -> u64 {
        self.steps
    }

    /// Which run of a `repeat` this is, from 0. Where repeats nest, it is that of the outermost. Outside
    /// any, it is 0.
    ///
    /// ```
    /// # use phases::{Time, schedule, system};
    /// #[system(order = Solve)]
    /// fn solve(#[state] seen: &mut Vec<u32>, time: Time) {
    ///     seen.push(time.substep());
    /// }
    ///
    /// schedule! {
    ///     struct Loop { state: Vec<u32>, phases: [Solve after Movement repeat 3], systems: [solve] }
    /// }
    ///
    /// let mut seen = Vec::new();
    /// Loop::new().tick(&mut seen);
    /// assert_eq!(seen, [0, 1, 2]);
    /// ```
    #[inline]
    #[must_use]
    pub const fn substep(self) -> u32 {
        if let Some(index) = self.substep { index } else { 0 }
    }

    #[inline]
    pub(crate) const fn exact_delta(self) -> Exact {
        exact(self.delta).saturating_add_signed(self.delta_rest as i128)
    }

    /// The same moment, for a run that covers another length of time.
    #[inline(always)]
    pub(crate) const fn with_delta(self, length: Exact, delta_secs: f64) -> Self {
        Self { delta: nearest(length), delta_rest: length as i64, delta_secs, ..self }
    }

    /// The times of the runs of a `repeat` phase.
    #[doc(hidden)]
    #[inline]
    pub fn split(self, parts: u32) -> impl Iterator<Item = Self> {
        let count = u64::from(parts.max(1));
        let length = self.exact_delta().div_ceil(count.into());
        let part = self.with_delta(length, self.delta_secs / count as f64);
        (0..parts).map(move |index| {
            let to_come = u64::from(parts - 1 - index) * (self.delta / count);
            let substep = self.substep.or(Some(index));
            Self { elapsed: self.elapsed.saturating_sub(to_come), substep, ..part }
        })
    }
}

/// Frame time as the caller gave it: not scaled, paused, smoothed or cut. For menus.
///
/// A step phase cannot take it, because steps must not depend on the frame rate.
///
/// ```
/// use phases::{RealTime, schedule, system};
///
/// #[system]
/// fn fade_in_menu(#[state] opacity: &mut f32, real: RealTime) {
///     *opacity += real.delta_secs();
/// }
///
/// schedule! { struct GameLoop { state: f32, systems: [fade_in_menu] } }
///
/// let mut opacity = 0.0;
/// let mut game_loop = GameLoop::new();
/// game_loop.clock_mut().pause();
/// game_loop.update(&mut opacity, 0.5);
/// assert_eq!(opacity, 0.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RealTime {
    pub(crate) delta: u64,
    pub(crate) elapsed: u64,
}

impl RealTime {
    /// The time of a first frame that lasted `delta`, for calling a system from a test.
    #[must_use]
    pub const fn for_frame(delta: Duration) -> Self {
        Self { delta: nanos(delta), elapsed: nanos(delta) }
    }

    /// The times of the runs of a `repeat` phase. Their deltas add up to this one exactly.
    #[doc(hidden)]
    #[inline]
    pub fn split(self, parts: u32) -> impl Iterator<Item = Self> {
        let count = u128::from(parts.max(1));
        let start = self.elapsed.saturating_sub(self.delta);
        let until = move |part: u128| (u128::from(self.delta) * part / count) as u64;
        (1..=u128::from(parts)).map(move |part| Self {
            delta: until(part) - until(part - 1),
            elapsed: start.saturating_add(until(part)),
        })
    }

    /// How long the frame took. A `repeat` phase gets a part of that in each run.
    #[inline]
    #[must_use]
    pub const fn delta(self) -> Duration {
        Duration::from_nanos(self.delta)
    }

    /// [`delta`](Self::delta) in seconds.
    #[inline]
    #[must_use]
    pub const fn delta_secs(self) -> f32 {
        secs(self.delta) as f32
    }

    /// The sum of all frames, this one included.
    #[inline]
    #[must_use]
    pub const fn elapsed(self) -> Duration {
        Duration::from_nanos(self.elapsed)
    }

    /// [`elapsed`](Self::elapsed) in seconds.
    #[inline]
    #[must_use]
    pub const fn elapsed_secs(self) -> f32 {
        secs(self.elapsed) as f32
    }
}

/// How far the frame is into the next step. Known from `PostUpdate` on.
///
/// Pass it to [`Interpolated::blend`](crate::Interpolated::blend), or blend by hand:
///
/// ```
/// use phases::{Alpha, system};
///
/// #[system(order = BeforeRender)]
/// fn place(drawn_x: &mut f32, old_x: f32, x: f32, alpha: Alpha) {
///     *drawn_x = old_x + (x - old_x) * alpha.get();
/// }
///
/// let mut drawn_x = 0.0;
/// place(&mut drawn_x, 4.0, 8.0, Alpha::new(0.25, 0));
/// assert_eq!(drawn_x, 5.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Alpha {
    fraction: f32,
    pub(crate) steps: u64,
    /// See [`Motion::round`].
    pub(crate) round: u16,
}

impl Alpha {
    /// A frame that is `fraction` of a step past `steps` completed ones. The fraction is brought
    /// into [0, 1), and NaN counts as 0.
    #[inline]
    #[must_use]
    pub const fn new(fraction: f32, steps: u64) -> Self {
        Self { fraction: fraction.max(0.0).min(1.0_f32.next_down()), steps, round: 0 }
    }

    /// The same fraction, for values that the steps of another schedule set. That is a simulation
    /// which is only ticked, as for rollback, and so has no fraction of its own.
    ///
    /// ```
    /// # use phases::{Alpha, Interpolated, Time, schedule, system};
    /// #[system(order = Movement)]
    /// fn walk(#[state] x: &mut Interpolated<f32>, time: Time) {
    ///     x.set(x.current() + 8.0, time);
    /// }
    ///
    /// schedule! { struct Rules { state: Interpolated<f32>, systems: [walk] } }
    ///
    /// let (mut x, mut rules) = (Interpolated::new(0.0), Rules::new());
    /// rules.tick(&mut x);
    /// let of_outer_schedule = Alpha::new(0.25, 700);
    /// assert_eq!(x.blend(of_outer_schedule.for_clock(rules.clock())), 2.0);
    /// ```
    #[inline]
    #[must_use]
    pub const fn for_clock(self, clock: &Clock) -> Self {
        Self { steps: clock.steps(), round: clock.round(), ..self }
    }

    /// The fraction of a step, at least 0 and less than 1.
    #[inline]
    #[must_use]
    pub const fn get(self) -> f32 {
        self.fraction
    }
}
