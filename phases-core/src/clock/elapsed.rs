//! The forms in which a frame's time can be given.

use core::time::Duration;

use super::Clock;
use super::advance::Frame;
use crate::time::{NANOS_PER_SEC, Time};

/// The time since the last frame: a [`Duration`], or seconds as `f32` or `f64`.
///
/// Seconds are rounded up to a nanosecond, so that `1.0 / 60.0` is a whole step at 60 Hz. Negative
/// and NaN seconds count as zero, and infinite ones as the longest `Duration`.
///
/// A system that runs another schedule gives it its [`Time`]. That is taken exactly, and neither
/// smoothed nor cut, so one step of the outer schedule is one step of an inner one at the same rate.
///
/// The trait is sealed.
///
/// ```
/// # use std::time::Duration;
/// # phases::schedule! { struct GameLoop { state: (), systems: [] } }
/// # let mut game_loop = GameLoop::new();
/// # let mut game = ();
/// game_loop.update(&mut game, Duration::from_millis(50));
/// game_loop.update(&mut game, 1.0 / 60.0);
/// assert_eq!(game_loop.clock().steps(), 4);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a frame time",
    label = "give a `Duration`, seconds as `f32` or `f64`, or a system's `Time`"
)]
pub trait Elapsed: Copy {
    #[doc(hidden)]
    fn to_duration(self) -> Duration;

    // `Frame` cannot be named outside this crate, which is the seal.
    #[doc(hidden)]
    fn begin(self, clock: &mut Clock) -> Frame;
}

impl Elapsed for Duration {
    #[inline(always)]
    fn to_duration(self) -> Duration {
        self
    }

    #[inline(always)]
    fn begin(self, clock: &mut Clock) -> Frame {
        clock.take_in(self)
    }
}

impl Elapsed for f64 {
    #[inline]
    fn to_duration(self) -> Duration {
        round_up(self)
    }

    #[inline]
    fn begin(self, clock: &mut Clock) -> Frame {
        clock.take_in(self.to_duration())
    }
}

impl Elapsed for f32 {
    #[inline]
    fn to_duration(self) -> Duration {
        round_up(self.into())
    }

    #[inline]
    fn begin(self, clock: &mut Clock) -> Frame {
        clock.take_in(self.to_duration())
    }
}

impl Elapsed for Time {
    #[inline]
    fn to_duration(self) -> Duration {
        self.delta()
    }

    #[inline]
    fn begin(self, clock: &mut Clock) -> Frame {
        clock.take_in_exactly(self.exact_delta(), self.delta)
    }
}

/// What `tick` passes to `update`, so that the two share one body.
#[derive(Clone, Copy, Debug)]
pub struct OneStep;

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl Elapsed for OneStep {
    fn to_duration(self) -> Duration {
        Duration::ZERO
    }

    #[inline(always)]
    fn begin(self, clock: &mut Clock) -> Frame {
        clock.take_in_tick()
    }
}

#[inline]
fn round_up(secs: f64) -> Duration {
    let nanos = secs * NANOS_PER_SEC as f64;
    if nanos >= u64::MAX as f64 {
        return Duration::try_from_secs_f64(secs).unwrap_or(Duration::MAX);
    }
    // The cast turns NaN and negative numbers into 0. `ceil` is not in `core`.
    let whole = nanos as u64;
    Duration::from_nanos(whole + u64::from((whole as f64) < nanos))
}
