//! The manual's rules for `repeat` and `every`.

use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::phase_order::{Runs, Turns};
use crate::spec::{Count, Period};

const MILLISECOND: u64 = 1_000_000;

impl Interpreter<'_> {
    /// Notes the runs that fall in the frame or the step that begins with `time`.
    pub(super) fn count_periods(&mut self, kinds: &[Runs], time: Time) {
        let clock = &self.now.clock;
        for (number, &turns) in self.layout.phase_loops.iter().enumerate() {
            let Turns::Every(period, runs) = turns else { continue };
            let (length, end, delta, guard) = match period {
                _ if !kinds.contains(&runs) => continue,
                Period::Steps(steps) => (steps, time.steps + 1, 1, clock.max_steps()),
                Period::Millis(millis) => {
                    (millis * MILLISECOND, time.elapsed, time.delta, clock.guard())
                }
            };
            let new = end / length - (end - delta) / length;
            let due = self.now.due.entry(number).or_default();
            *due = (*due + new).min(guard.div_ceil(length)).max(new);
        }
    }

    /// Divides phases, which have their first `depth` loops in common, by the next.
    pub(super) fn by_loop<'a>(&self, phases: &'a [usize], depth: usize) -> Vec<&'a [usize]> {
        let next_loop = |phase: usize| self.layout.phases[phase].loops.get(depth);
        let are_together = |&one: &usize, &other: &usize| {
            next_loop(one).is_some()
                && next_loop(one) == next_loop(other)
                && !self.follows(WrongRule::PhasesInBracketsRepeatAlone)
        };
        phases.chunk_by(are_together).collect()
    }

    pub(super) fn run_phases(
        &mut self,
        phases: &[usize],
        depth: usize,
        time: Time,
        pass: Pass,
    ) -> Result<(), Failure> {
        for together in self.by_loop(phases, depth) {
            let next_loop = self.layout.phases[together[0]].loops.get(depth);
            match next_loop.map(|&number| (number, self.layout.phase_loops[number])) {
                None => self.run_phase(together[0], time, pass)?,
                Some((_, Turns::Repeat(count))) => {
                    self.repeat(together, depth, count, time, pass)?
                }
                Some((number, Turns::Every(period, _))) if pass == Pass::Run => {
                    self.every(together, number, period, time)?;
                }
                Some(_) => self.run_phases(together, depth + 1, time, pass)?,
            }
        }
        Ok(())
    }

    fn run_phase(&mut self, phase: usize, time: Time, pass: Pass) -> Result<(), Failure> {
        self.pass(phase, time, pass)?;
        if pass == Pass::Run && self.layout.phases[phase].runs != Runs::Render {
            self.look_for_pause();
            self.check_scenes_after(phase)?;
            self.look_for_pause();
        }
        Ok(())
    }

    fn count(&mut self, count: Count) -> u64 {
        match count {
            Count::Constant(count) => count,
            Count::Remainder(place) => self.now.value(place, &[]) % 3,
        }
    }

    /// Whether a `repeat` around the phase has a count of zero.
    pub(super) fn is_counted_out(&mut self, phase: usize) -> bool {
        let layout = self.layout;
        layout.phases[phase].loops.iter().any(|&number| {
            matches!(layout.phase_loops[number], Turns::Repeat(count) if self.count(count) == 0)
        })
    }

    fn repeat(
        &mut self,
        phases: &[usize],
        depth: usize,
        count: Count,
        time: Time,
        pass: Pass,
    ) -> Result<(), Failure> {
        let parts = self.count(count);
        if parts == 0 {
            if !self.follows(WrongRule::ACountOfZeroHoldsEvents) {
                let calls = phases.iter().flat_map(|&phase| &self.layout.phases[phase].calls);
                calls.for_each(|&call| self.skip(call, 0, pass));
            }
            return Ok(());
        }
        if pass != Pass::Run {
            return self.run_phases(phases, depth + 1, time, pass);
        }
        let real = self.real;
        let forgets_index = self.follows(WrongRule::TheSubstepIsTheInnermost);
        let time = Time { substep: time.substep.filter(|_| !forgets_index), ..time };
        for part in 1..=parts {
            if self.follows(WrongRule::ACountIsReadBeforeEachRun) && self.count(count) < part {
                break;
            }
            self.real = real.part(part, parts);
            self.run_phases(phases, depth + 1, time.part(part, parts), pass)?;
        }
        self.real = real;
        Ok(())
    }

    /// An `every` is always the outermost loop.
    fn every(
        &mut self,
        phases: &[usize],
        number: usize,
        period: Period,
        time: Time,
    ) -> Result<(), Failure> {
        let due = self.now.due[&number];
        if due == 0 {
            return self.run_phases(phases, 1, time, Pass::Idle);
        }
        for later in (0..due).rev() {
            self.now.due.insert(number, later);
            let run = match period {
                Period::Steps(steps) => Time { delta: time.delta * steps, ..time },
                Period::Millis(millis) => {
                    let delta = millis * MILLISECOND;
                    let is_in_step = self.layout.phases[phases[0]].runs == Runs::InStep;
                    let lead = if is_in_step { 0 } else { self.now.clock.lead };
                    let runs = time.elapsed.saturating_sub(lead) / delta;
                    Time { delta, elapsed: runs.saturating_sub(later) * delta + lead, ..time }
                }
            };
            self.run_phases(phases, 1, run, Pass::Run)?;
            if self.follows(WrongRule::PeriodsDoNotCatchUp) {
                break;
            }
        }
        Ok(())
    }
}
