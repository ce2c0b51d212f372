//! The manual's rules for `every`.

use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::layout::Runs;
use crate::spec::Period;

const MILLISECOND: u64 = 1_000_000;

impl Interpreter<'_> {
    /// Notes the runs that fall in the frame or the step that begins with `time`.
    pub(super) fn count_periods(&mut self, kinds: &[Runs], time: Time) {
        let clock = &self.now.clock;
        for (number, phase) in self.layout.phases.iter().enumerate() {
            let (length, end, delta, guard) = match phase.every {
                _ if !kinds.contains(&phase.runs) => continue,
                None => continue,
                Some(Period::Steps(steps)) => (steps, time.steps + 1, 1, clock.max_steps()),
                Some(Period::Millis(millis)) => {
                    (millis * MILLISECOND, time.elapsed, time.delta, clock.guard())
                }
            };
            let new = end / length - (end - delta) / length;
            let due = self.now.due.entry(number).or_default();
            *due = (*due + new).min(guard.div_ceil(length)).max(new);
        }
    }

    pub(super) fn phase(&mut self, phase: usize, time: Time) -> Result<(), Failure> {
        let Some(period) = self.layout.phases[phase].every else {
            return self.repeat(phase, time);
        };
        let due = self.now.due[&phase];
        if due == 0 {
            return self.pass(phase, time, Pass::Idle);
        }
        for later in (0..due).rev() {
            self.now.due.insert(phase, later);
            let run = match period {
                Period::Steps(steps) => Time { delta: time.delta * steps, ..time },
                Period::Millis(millis) => {
                    let delta = millis * MILLISECOND;
                    let is_in_step = self.layout.phases[phase].runs == Runs::InStep;
                    let lead = if is_in_step { 0 } else { self.now.clock.lead };
                    let runs = time.elapsed.saturating_sub(lead) / delta;
                    Time { delta, elapsed: runs.saturating_sub(later) * delta + lead, ..time }
                }
            };
            self.repeat(phase, run)?;
            if self.follows(WrongRule::PeriodsDoNotCatchUp) {
                break;
            }
        }
        Ok(())
    }
}
