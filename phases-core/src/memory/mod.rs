//! What a schedule remembers besides its clock.

mod progress;

use core::hash::{Hash, Hasher};
use core::time::Duration;

pub(crate) use self::progress::Progress;
use crate::clock::{Clock, Frame};
use crate::period::{Beat, Period};
use crate::time::Time;

/// Lets a schedule's struct be declared before its systems are known.
///
/// The trait is implemented for `()`. An error about the struct itself would name our hidden macros.
#[diagnostic::on_unimplemented(
    message = "`{S}` could not be generated, because a path in its list names no system",
    label = "see the error above",
    note = "to list a method, put `#[system]` above it and above the `impl` that it is in"
)]
#[doc(hidden)]
pub trait Planned<S> {
    type Memory;
    type Stopwatches;
}

/// The place of a `#[next]`.
#[diagnostic::on_unimplemented(
    message = "the place of `#[next]` must be an `Option` of the matched type, not `{Self}`",
    label = "holds `None` until a change is asked for"
)]
#[doc(hidden)]
pub trait NextScene<T> {
    fn slot(&mut self) -> &mut Option<T>;
}

#[diagnostic::do_not_recommend]
impl<T> NextScene<T> for Option<T> {
    #[inline(always)]
    fn slot(&mut self) -> &mut Self {
        self
    }
}

/// A flag for each of `Startup`, `Shutdown`, the edges and the scenes, a timer for each `every` phase,
/// and the progress of each sequence of systems that run once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Memory<const FLAGS: usize, const TIMERS: usize, const SEQUENCES: usize> {
    pub(crate) flags: [bool; FLAGS],
    /// From loading until the next update: the scenes that may be the one that was entered.
    pub(crate) presumed: [bool; FLAGS],
    pub(crate) timers: [Beat; TIMERS],
    pub(crate) progress: [Option<Progress>; SEQUENCES],
    pub(crate) has_begun: HasBegun,
}

/// Whether an earlier clock had run. Only a save asks, so it plays no part in comparing and hashing.
#[derive(Clone, Debug, Eq)]
pub(crate) struct HasBegun(pub(crate) bool);

impl PartialEq for HasBegun {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for HasBegun {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<const FLAGS: usize, const TIMERS: usize, const SEQUENCES: usize>
    Memory<FLAGS, TIMERS, SEQUENCES>
{
    pub const NEW: Self = Self {
        flags: [false; FLAGS],
        presumed: [false; FLAGS],
        timers: [Beat::NEW; TIMERS],
        progress: [None; SEQUENCES],
        has_begun: HasBegun(false),
    };

    /// Is called before anything that could replace the clock.
    #[inline]
    pub const fn note_clock(&mut self, clock: &Clock) {
        self.has_begun.0 |= clock.has_run();
    }

    #[inline]
    pub fn enter(&mut self, flag: usize, now: bool) -> bool {
        let fires = self.would_enter(flag, now);
        self.flags[flag] = now;
        fires
    }

    #[inline]
    pub fn exit(&mut self, flag: usize, now: bool) -> bool {
        let fires = self.would_exit(flag, now);
        self.flags[flag] = now;
        fires
    }

    /// Notes that the condition of an `enter` does not hold.
    #[inline]
    pub fn forget(&mut self, flag: usize) {
        self.flags[flag] = false;
    }

    #[inline]
    pub fn would_enter(&self, flag: usize, now: bool) -> bool {
        now && !self.flags[flag]
    }

    #[inline]
    pub fn would_exit(&self, flag: usize, now: bool) -> bool {
        !now && self.flags[flag]
    }

    #[inline]
    pub fn is_set(&self, flag: usize) -> bool {
        self.flags[flag]
    }

    /// Counts the runs of an `every` phase in the frame that has just begun.
    #[inline]
    pub fn count_frame(&mut self, timer: usize, clock: &Clock, frame: &Frame, period: Duration) {
        self.timers[timer].count(clock.frame_span(frame), period, clock);
    }

    /// The same for a step.
    #[inline]
    pub fn count_step<P: Period>(&mut self, timer: usize, clock: &Clock, period: P) {
        self.timers[timer].count(P::step_span(clock), period, clock);
    }

    #[inline]
    pub fn is_due(&self, timer: usize) -> bool {
        self.timers[timer].owed > 0
    }

    /// Begins the next run of an `every` phase, if one is due.
    #[inline]
    pub fn next_due(
        &mut self,
        timer: usize,
        clock: &Clock,
        now: Time,
        period: impl Period,
    ) -> Option<Time> {
        self.timers[timer].next_run(clock, now, period)
    }
}
