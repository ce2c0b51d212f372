//! Watching a schedule run, system by system.

use core::fmt;

use crate::{Clock, Plan, SystemInfo};

/// Is shown the state before and after each system.
///
/// A schedule with `observe: true` takes one in `update_with`, `tick_with` and its other methods that
/// end in `_with`. The crate `phases-debug` has an observer that records what changes.
///
/// ```
/// # use phases::{Observer, SystemRun};
/// /// Finds the system that first makes the height NaN.
/// struct Watch;
///
/// impl Observer<f32> for Watch {
///     fn after(&mut self, run: SystemRun, height: &f32) {
///         assert!(!height.is_nan(), "{} in step {}", run.system().name(), run.steps());
///     }
/// }
/// ```
#[allow(unused_variables)]
pub trait Observer<S: ?Sized> {
    /// A system is about to run.
    fn before(&mut self, run: SystemRun, state: &S) {}

    /// The system has returned, perhaps with an error. If it panics, this is not called.
    fn after(&mut self, run: SystemRun, state: &S) {}

    /// In a run of several systems: the one at `position` of [`SystemRun::systems`] is about to be
    /// called. The state is borrowed meanwhile. A `parallel for` does not tell of its calls.
    fn calling(&mut self, position: usize) {}

    /// In a run that has a [collection](SystemRun::collection): the loop comes to an element.
    fn next_element(&mut self) {}

    /// One of the schedule's methods begins. The state is as the caller left it.
    fn begin(&mut self, method: Method, clock: &Clock, state: &S) {}

    /// The method that began last ends, perhaps with an error.
    fn end(&mut self, method: Method, clock: &Clock, state: &S) {}
}

/// `None` observes nothing, so that one call serves with a recorder and without.
impl<S: ?Sized, O: Observer<S>> Observer<S> for Option<O> {
    fn before(&mut self, run: SystemRun, state: &S) {
        self.iter_mut().for_each(|observer| observer.before(run, state));
    }

    fn after(&mut self, run: SystemRun, state: &S) {
        self.iter_mut().for_each(|observer| observer.after(run, state));
    }

    fn calling(&mut self, position: usize) {
        self.iter_mut().for_each(|observer| observer.calling(position));
    }

    fn next_element(&mut self) {
        self.iter_mut().for_each(Observer::next_element);
    }

    fn begin(&mut self, method: Method, clock: &Clock, state: &S) {
        self.iter_mut().for_each(|observer| observer.begin(method, clock, state));
    }

    fn end(&mut self, method: Method, clock: &Clock, state: &S) {
        self.iter_mut().for_each(|observer| observer.end(method, clock, state));
    }
}

/// Observes nothing.
impl<S: ?Sized> Observer<S> for () {}

/// A method of a schedule, as an [`Observer`] is told of it.
///
/// ```
/// # use phases::{Clock, Method, Observer};
/// struct FramesDrawn(u32);
///
/// impl<S> Observer<S> for FramesDrawn {
///     fn end(&mut self, method: Method, _: &Clock, _: &S) {
///         self.0 += u32::from(method == Method::Render);
///     }
/// }
/// # phases::schedule! { struct GameLoop { state: (), observe: true, systems: [] } }
///
/// let mut drawn = FramesDrawn(0);
/// GameLoop::new().frame_with(&mut (), 0.05, &mut drawn);
/// assert_eq!(drawn.0, 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// `update_with` or `tick_with`.
    Update,
    /// `render_with`. With render phases of your own, each is one of these.
    Render,
    /// `shutdown_with`.
    Shutdown,
}

/// One run of a system, as an [`Observer`] is told of it.
///
/// A callback is one run for all of its events. A loop, fused or not, runs once for each of its systems
/// where that provably cannot change the result; after a panic, the earlier ones have then run for all
/// elements. Otherwise the loop is one run for all of its [systems](Self::systems): if they can fail or
/// share something outside the element, or if its header calls a method of your own. So is a block that
/// lends the names of a matched *expression*.
///
/// ```
/// # use phases::{Observer, SystemRun, schedule, system};
/// struct Log(Vec<String>);
///
/// impl<S> Observer<S> for Log {
///     fn before(&mut self, run: SystemRun, _: &S) {
///         self.0.push(format!("{} in step {}", run.system().name(), run.steps()));
///     }
/// }
/// # #[system(order = Movement)]
/// # fn fall() {}
/// # schedule! { struct GameLoop { state: (), observe: true, systems: [fall] } }
///
/// let mut log = Log(Vec::new());
/// GameLoop::new().update_with(&mut (), 0.04, &mut log);
/// assert_eq!(log.0, ["fall in step 0", "fall in step 1"]);
/// ```
#[derive(Clone, Copy)]
pub struct SystemRun {
    plan: Plan,
    /// Never empty.
    systems: &'static [usize],
    collection: Option<&'static str>,
    steps: u64,
    is_in_step: bool,
    is_right_after_another: bool,
    has_failed: bool,
}

impl SystemRun {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(plan: Plan, systems: &'static [usize], steps: u64, is_in_step: bool) -> Self {
        let (collection, is_right_after_another, has_failed) = (None, false, false);
        Self { plan, systems, collection, steps, is_in_step, is_right_after_another, has_failed }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn over(self, collection: &'static str) -> Self {
        Self { collection: Some(collection), ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn right_after_another(self) -> Self {
        Self { is_right_after_another: true, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn ended<T, E>(self, outcome: &Result<T, E>) -> Self {
        Self { has_failed: outcome.is_err(), ..self }
    }

    /// The system, or the first of them.
    #[must_use]
    pub const fn system(self) -> SystemInfo {
        self.plan.system_at(self.systems[0])
    }

    /// All the systems that it covers, in running order. Mostly that is one.
    pub fn systems(self) -> impl ExactSizeIterator<Item = SystemInfo> + Clone {
        self.systems.iter().map(move |&index| self.plan.system_at(index))
    }

    /// If the run is one loop of several systems over all elements of a place: that place, as the
    /// plan writes it.
    #[must_use]
    pub const fn collection(self) -> Option<&'static str> {
        self.collection
    }

    /// The number of steps completed, as [`Time::steps`](crate::Time::steps) gives it.
    #[must_use]
    pub const fn steps(self) -> u64 {
        self.steps
    }

    /// Whether it is part of a step. So is a change of scene that a step asked for.
    #[must_use]
    pub const fn is_in_step(self) -> bool {
        self.is_in_step
    }

    /// Whether the state is known to be as the last `after` saw it. If not, the schedule itself may
    /// have checked a condition, freed events or changed a scene in between.
    #[must_use]
    pub const fn is_right_after_another(self) -> bool {
        self.is_right_after_another
    }

    /// In `after`: whether it returned an error.
    #[must_use]
    pub const fn has_failed(self) -> bool {
        self.has_failed
    }
}

impl fmt::Debug for SystemRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.systems()).finish()?;
        write!(f, " at step {}", self.steps)
    }
}
