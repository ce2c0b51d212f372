//! The manual's rules for the systems that run once, and for what a failure does to them.

use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::phase_order::Runs;
use crate::spec::Moment;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Routine {
    Startup,
    Shutdown,
    /// With its `#[next]` block and its arm.
    Transition(Moment, usize, usize),
}

/// The start of a system in a routine. A later start is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Begun {
    /// The position in the phase of the first system of the outermost loop, or else of the system.
    entry: usize,
    turn: usize,
    position: usize,
}

/// The outermost loop that is running.
#[derive(Clone, Copy)]
pub struct Turns {
    pub first_call: usize,
    /// How many elements it and the loops inside it have come to.
    pub count: usize,
}

impl Interpreter<'_> {
    fn routine_of(&self, call: usize) -> Option<Routine> {
        let call = &self.layout.calls[call];
        match self.layout.phases[call.phase].runs {
            Runs::Startup => Some(Routine::Startup),
            Runs::Shutdown => Some(Routine::Shutdown),
            _ => call
                .transition()
                .map(|(moment, block, arm)| Routine::Transition(moment, block, arm)),
        }
    }

    fn calls_of(&self, routine: Routine) -> Vec<usize> {
        let all = self.layout.phases.iter().flat_map(|phase| &phase.calls).copied();
        all.filter(|&call| self.routine_of(call) == Some(routine)).collect()
    }

    /// Notes that a call begins. Returns false if it is one of a routine, and has begun before.
    pub(super) fn begin(&mut self, call: usize) -> bool {
        let Some(routine) = self.routine_of(call) else { return true };
        let calls = &self.layout.phases[self.layout.calls[call].phase].calls;
        let position = |call: usize| calls.iter().position(|&other| other == call).unwrap();
        let Turns { first_call, count } =
            self.turns.unwrap_or(Turns { first_call: call, count: 0 });
        let now =
            Some(Begun { entry: position(first_call), turn: count, position: position(call) });
        let runs_again = self.follows(WrongRule::AFailedRoutineStartsAgain);
        let last = self.now.under_way.get_mut(&routine).unwrap();
        let is_new = now > *last || runs_again;
        *last = now.max(*last);
        is_new
    }

    /// Runs the systems that have not begun.
    pub(super) fn run_routine(&mut self, routine: Routine, time: Time) -> Result<(), Failure> {
        let has_failed = self.now.under_way.entry(routine).or_default().is_some();
        if !(has_failed && self.follows(WrongRule::AFailedRoutineIsDone)) {
            self.calls(&self.calls_of(routine), 0, time, Pass::Run)?;
        }
        self.now.under_way.remove(&routine);
        Ok(())
    }

    /// `Startup` or `Shutdown`. Returns whether it has just finished.
    pub(super) fn run_once(&mut self, routine: Routine) -> Result<bool, Failure> {
        if self.now.finished.contains(&routine) {
            return Ok(false);
        }
        self.real = self.now.clock.real;
        self.run_routine(routine, self.now.clock.frame_time())?;
        Ok(self.now.finished.insert(routine) && !self.calls_of(routine).is_empty())
    }

    fn has_started(&self) -> bool {
        self.now.finished.contains(&Routine::Startup)
            || self.calls_of(Routine::Startup).is_empty()
            || self.follows(WrongRule::NothingWaitsForStartup)
    }

    fn is_changing_scene(&self) -> bool {
        self.now.under_way.keys().any(|routine| matches!(routine, Routine::Transition(..)))
    }

    pub(super) fn render(&mut self) -> Result<(), Failure> {
        if self.has_started() && !self.is_changing_scene() {
            self.frame_phases(Runs::Render)?;
        }
        Ok(())
    }

    pub(super) fn shutdown(&mut self) -> Result<(), Failure> {
        if self.has_started() {
            if self.is_changing_scene() {
                self.finish_changes(self.instant(false))?;
            }
            self.run_once(Routine::Shutdown)?;
        }
        Ok(())
    }
}
