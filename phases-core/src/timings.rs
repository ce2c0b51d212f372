//! What `profile: timings` measures.

use core::fmt;
use core::time::Duration;
use std::boxed::Box;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;
use std::vec::Vec;

use crate::{Plan, table};

#[derive(Clone, Copy, Debug)]
struct Totals {
    calls: u64,
    total: Duration,
    worst: Duration,
}

impl Totals {
    const ZERO: Self = Self { calls: 0, total: Duration::ZERO, worst: Duration::ZERO };
}

/// Behind a lock because `render` takes `&self`, and parallel systems stop theirs at once.
#[derive(Debug)]
struct Stopwatch(Mutex<Totals>);

impl Stopwatch {
    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One stopwatch for each system of a plan, and then one for each phase.
#[derive(Debug)]
#[doc(hidden)]
pub struct Bank<const N: usize>([Stopwatch; N]);

impl<const N: usize> Bank<N> {
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub const fn new() -> Self {
        Self([const { Stopwatch(Mutex::new(Totals::ZERO)) }; N])
    }

    fn filled(&self, totals: impl Fn(&Stopwatch) -> Totals) -> Box<Self> {
        Box::new(Self(self.0.each_ref().map(|stopwatch| Stopwatch(Mutex::new(totals(stopwatch))))))
    }
}

/// The stopwatches of a schedule.
///
/// The stopwatches are on the heap, so that the schedule holds no lock inline and another schedule may render
/// it. But a `const fn` cannot allocate. So until a schedule is first borrowed mutably, it measures
/// in a bank that all such schedules of its type share.
#[derive(Debug)]
#[doc(hidden)]
pub struct Stopwatches<const N: usize> {
    own: Option<Box<Bank<N>>>,
    shared: fn() -> &'static Bank<N>,
}

impl<const N: usize> Stopwatches<N> {
    pub const fn new(shared: fn() -> &'static Bank<N>) -> Self {
        Self { own: None, shared }
    }

    fn bank(&self) -> &Bank<N> {
        self.own.as_deref().unwrap_or_else(|| (self.shared)())
    }

    /// Moves out of the shared bank, and takes along what was measured there.
    #[inline]
    pub fn make_own(&mut self) {
        if self.own.is_none() {
            let take =
                |stopwatch: &Stopwatch| core::mem::replace(&mut *stopwatch.totals(), Totals::ZERO);
            self.own = Some(self.bank().filled(take));
        }
    }

    pub fn reset(&mut self) {
        self.own = Some(Box::new(Bank::new()));
    }

    /// Measures until the result is dropped.
    #[inline]
    pub fn start(&self, index: usize) -> Running<'_> {
        Running { stopwatch: &self.bank().0[index], since: Instant::now() }
    }

    pub fn read(&self, plan: Plan) -> Timings {
        let (systems, phases) = self.bank().0.split_at(plan.systems().len());
        let frame: Duration = phases.iter().map(|phase| phase.totals().total).sum();
        let timing = |name: &'static str, phase: &'static str, stopwatch: &Stopwatch| Timing {
            name,
            phase,
            totals: *stopwatch.totals(),
            frame,
        };
        let mut timings = Timings { phases: Vec::new(), systems: Vec::new() };
        for (phase, stopwatch) in plan.phases().zip(phases) {
            timings.phases.push(timing(phase.name(), phase.name(), stopwatch));
        }
        for (system, stopwatch) in plan.systems().zip(systems) {
            timings.systems.push(timing(system.name(), system.phase().name(), stopwatch));
        }
        timings
    }
}

impl<const N: usize> Clone for Stopwatches<N> {
    fn clone(&self) -> Self {
        Self { own: Some(self.bank().filled(|stopwatch| *stopwatch.totals())), shared: self.shared }
    }
}

#[derive(Debug)]
pub struct Running<'a> {
    stopwatch: &'a Stopwatch,
    since: Instant,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let time = self.since.elapsed();
        let mut totals = self.stopwatch.totals();
        totals.calls += 1;
        totals.total = totals.total.saturating_add(time);
        totals.worst = totals.worst.max(time);
    }
}

/// How long each phase and system has taken: what `timings()` returns on a schedule with
/// `profile: timings`. `Display` prints a table.
///
/// Needs the `std` feature, which is on by default.
///
/// ```
/// # use phases::{schedule, system};
/// # #[system(order = Movement)]
/// # fn solve() {}
/// schedule! { struct GameLoop { state: (), profile: timings, systems: [solve] } }
///
/// let mut game_loop = GameLoop::new();
/// game_loop.update(&mut (), 0.05);
/// println!("{}", game_loop.timings());
/// ```
#[derive(Clone, Debug)]
pub struct Timings {
    phases: Vec<Timing>,
    systems: Vec<Timing>,
}

impl Timings {
    /// The phases, in running order.
    #[must_use]
    pub fn phases(&self) -> &[Timing] {
        &self.phases
    }

    /// The systems, in running order.
    #[must_use]
    pub fn systems(&self) -> &[Timing] {
        &self.systems
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<(&str, &Timing)> = Vec::new();
        for phase in &self.phases {
            rows.push(("", phase));
            rows.extend(self.systems.iter().filter(|s| s.phase == phase.name).map(|s| ("  ", s)));
        }
        let headings = ["Phase and system", "Calls", "Mean", "Worst", "Share"];
        table::write(f, headings, 1, rows.len(), &|out, row, column| {
            let (indent, timing) = rows[row];
            match column {
                0 => write!(out, "{indent}{}", timing.name),
                1 => write!(out, "{}", timing.calls()),
                2 => write!(out, "{:.1?}", timing.mean()),
                3 => write!(out, "{:.1?}", timing.worst()),
                _ => write!(out, "{:.1}%", timing.share() * 100.0),
            }
        })
    }
}

/// The measurements of one phase or system.
///
/// Needs the `std` feature, which is on by default.
///
/// ```
/// # use phases::{schedule, system};
/// # #[system(order = Movement)]
/// # fn solve() {}
/// schedule! { struct GameLoop { state: (), profile: timings, systems: [solve] } }
///
/// let mut game_loop = GameLoop::new();
/// game_loop.update(&mut (), 0.05);
/// let solve = game_loop.timings().systems()[0];
/// assert_eq!((solve.name(), solve.calls()), ("solve", 3));
/// println!("{:?} at worst", solve.worst());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    name: &'static str,
    phase: &'static str,
    totals: Totals,
    frame: Duration,
}

impl Timing {
    /// The phase's name, or the system's as in the [`Plan`].
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// How often it ran. A callback counts once for all the events of one run.
    #[must_use]
    pub const fn calls(&self) -> u64 {
        self.totals.calls
    }

    /// The time of all its calls.
    #[must_use]
    pub const fn total(&self) -> Duration {
        self.totals.total
    }

    /// The time of an average call, or zero if there was none.
    #[must_use]
    pub fn mean(&self) -> Duration {
        self.totals.total.div_f64(self.totals.calls.max(1) as f64)
    }

    /// The time of its slowest call.
    #[must_use]
    pub const fn worst(&self) -> Duration {
        self.totals.worst
    }

    /// This part of the time spent in all phases, from 0 to 1. The shares of systems that run in
    /// parallel can add up to more than their phase's.
    #[must_use]
    pub fn share(&self) -> f64 {
        if self.frame.is_zero() { 0.0 } else { self.totals.total.div_duration_f64(self.frame) }
    }
}
