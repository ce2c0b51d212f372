//! The rules of the manual's page on loops.

use super::blocks::Chosen;
use super::routines::Turns;
use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::layout::Arm;
use crate::shared::OFFSETS;
use crate::spec::{Elements, Iteration, Place};

impl Interpreter<'_> {
    /// One loop, whose header is the arm at `depth` of each call.
    pub(super) fn for_loop(
        &mut self,
        calls: &[usize],
        depth: usize,
        time: Time,
        pass: Pass,
    ) -> Result<(), Failure> {
        let all = &self.layout.calls;
        let arms = &all[calls[0]].arms[..=depth];
        let mut shared = Vec::new();
        for &call in calls {
            let queues = all[call].read_queues().into_iter();
            let queues = queues.filter(|&(_, queue)| all[call].sharing_loop(queue) == Some(depth));
            shared.extend(queues.map(|(position, queue)| (call, position, queue)));
        }
        if pass.runs_systems() {
            for &(call, position, queue) in &shared {
                let exists = self.has_queue(call, queue);
                let events = if exists { self.now.queue(queue).take_all(call) } else { Vec::new() };
                self.windows.insert((call, position), events);
            }
        }
        let is_outermost = self.turns.is_none();
        self.turns.get_or_insert(Turns { first_call: calls[0], count: 0 });
        let mut outcome = Ok(());
        for element in self.elements(arms) {
            if outcome.is_ok() && self.come_to(arms, element) {
                self.turns.as_mut().unwrap().count += 1;
                outcome = self.calls(calls, depth + 1, time, pass);
                if self.follows(WrongRule::TheFirstElementTakesTheEvents) {
                    self.windows.values_mut().for_each(Vec::clear);
                }
            }
        }
        self.turns.take_if(|_| is_outermost);
        for (call, position, queue) in shared {
            self.windows.remove(&(call, position));
            if outcome.is_err() || !self.has_queue(call, queue) {
                continue;
            }
            if pass.runs_systems() {
                self.now.queue(queue).free();
            } else if self.is_off_for_all(call, depth) {
                self.skip_queue(call, queue, depth, pass);
            }
        }
        outcome
    }

    /// Whether conditions in the loop at `depth` turn a reader off for every element.
    fn is_off_for_all(&mut self, call: usize, depth: usize) -> bool {
        let own = &self.layout.calls[call];
        let judged = &own.arms[depth..own.judged_arms(self.has_time(Pass::Idle))];
        let has_condition = judged.iter().any(|arm| arm.as_loop().is_none());
        has_condition
            && !self.follows(WrongRule::ReadersInLoopsSkipOnlyWhenTheyRun)
            && !self.is_on_for_any(call, depth)
    }

    fn is_on_for_any(&mut self, number: usize, start: usize) -> bool {
        let call = &self.layout.calls[number];
        let judged = call.judged_arms(self.has_time(Pass::Idle));
        let next_loop = call.loop_from(start).filter(|&depth| depth < judged);
        let end = next_loop.unwrap_or(judged);
        if self.first_off(call, start..end, &mut Chosen::new(), Pass::Idle).is_some() {
            return false;
        }
        let Some(depth) = next_loop else { return true };
        let arms = &call.arms[..=depth];
        let mut elements = self.elements(arms).into_iter();
        elements.any(|element| self.come_to(arms, element) && self.is_on_for_any(number, depth + 1))
    }

    /// The positions or the values that the last of `arms` goes through.
    fn elements(&mut self, arms: &[Arm]) -> Vec<u64> {
        let (own, outer) = arms.split_last().unwrap();
        match own.as_loop().unwrap().over {
            Elements::Units(_) | Elements::Parts => vec![0, 1],
            Elements::Range(count) => (0..self.now.value(count, outer) % 3).collect(),
            Elements::Copies => OFFSETS.to_vec(),
        }
    }

    /// Returns whether the loop's body is to run for the element.
    fn come_to(&mut self, arms: &[Arm], element: u64) -> bool {
        let own = arms.last().unwrap();
        let over = own.as_loop().unwrap().over;
        match over {
            Elements::Units(_) => self.now.locals.unit = element as usize,
            Elements::Parts => self.now.locals.part = element as usize,
            Elements::Range(_) | Elements::Copies => {
                self.now.locals.values.insert(own.number, element);
            }
        }
        over != Elements::Units(Iteration::Filtered) || self.now.value(Place::Unit(0), arms) % 3 < 2
    }

    /// The events that a loop offers are gone when their queue is replaced.
    pub(super) fn forget_windows(&mut self, is_replaced: fn(Place) -> bool) {
        for (&(call, position), events) in &mut self.windows {
            if is_replaced(self.layout.calls[call].params[position].place.unwrap()) {
                events.clear();
            }
        }
    }
}
