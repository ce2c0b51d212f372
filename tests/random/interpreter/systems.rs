//! What one call of a system does.

use super::simulation::Scene;
use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::shared::Run;
use crate::spec::{ParamKind, Place};

impl Interpreter<'_> {
    pub(super) fn system(&mut self, call: usize, time: Time) -> Result<(), Failure> {
        if !self.begin(call) {
            return Ok(());
        }
        let outcome = self.invoke_for_events(call, self.local_time(call, time));
        if outcome != Err(Failure::Panic) {
            self.free(call);
        } else if self.follows(WrongRule::APanicDropsTheOtherEvents) {
            self.skip(call, 0, Pass::Run);
        }
        outcome
    }

    /// A scale that is off is left out. Only an `exit` can run under one.
    fn local_time(&self, call: usize, time: Time) -> Time {
        if self.follows(WrongRule::ScalesOnlySwitch) {
            return time;
        }
        let arms = self.layout.calls[call].arms.iter();
        let halves = arms.filter_map(|arm| *self.halves.get(&arm.number)?);
        let factor: f64 = halves.map(|halves| halves as f64 / 2.0).product();
        Time { delta: (time.delta as f64 * factor).round() as u64, ..time }
    }

    fn invoke_for_events(&mut self, call: usize, time: Time) -> Result<(), Failure> {
        let params = &self.layout.calls[call].params;
        let Some(position) = params.iter().position(|param| param.kind.is_callback()) else {
            return self.invoke(call, None, time);
        };
        let outcome = self.invoke_callback(call, position, time);
        self.has_read_its_windows = false;
        if outcome.is_ok() && !self.follows(WrongRule::AnIdleCallbackHoldsItsOtherQueues) {
            for (other, queue) in self.layout.calls[call].read_queues() {
                if other != position && !self.windows.contains_key(&(call, other)) {
                    self.now.queue(queue).skip(call, None);
                }
            }
        }
        outcome
    }

    /// Calls a system for each event of its parameter at `position`.
    fn invoke_callback(&mut self, call: usize, position: usize, time: Time) -> Result<(), Failure> {
        let queue = self.layout.calls[call].params[position].place.unwrap();
        if self.windows.contains_key(&(call, position)) {
            let mut index = 0;
            // It may have replaced the queue.
            while let Some(&event) = self.windows[&(call, position)].get(index) {
                self.invoke_for_event(call, position, event, time)?;
                index += 1;
            }
            return Ok(());
        }
        // What the callback sends to its own queue waits for its next run.
        for _ in 0..self.now.queue(queue).unread(call) {
            // It may have replaced the queue.
            if self.now.queue(queue).unread(call) == 0 {
                break;
            }
            let event = self.now.queue(queue).take(call, 1)[0];
            self.invoke_for_event(call, position, event, time)?;
        }
        Ok(())
    }

    /// The callback's other queues are read at its first call, in a loop too.
    fn invoke_for_event(
        &mut self,
        call: usize,
        position: usize,
        event: u64,
        time: Time,
    ) -> Result<(), Failure> {
        self.invoke(call, Some(event), time)?;
        self.has_read_its_windows = !self.follows(WrongRule::ACallbackRereadsInALoop);
        for (other, queue) in self.layout.calls[call].read_queues() {
            if other != position && !self.windows.contains_key(&(call, other)) {
                self.now.queue(queue).free();
            }
        }
        Ok(())
    }

    /// Does what the function that `source` prints does.
    fn invoke(&mut self, number: usize, event: Option<u64>, time: Time) -> Result<(), Failure> {
        let call = &self.layout.calls[number];
        let mut run = Run::new(call.system);
        for (position, param) in call.params.iter().enumerate() {
            let seen = match param.kind {
                ParamKind::Copy | ParamKind::Read | ParamKind::Write => {
                    vec![*self.now.number(param.place.unwrap(), &call.arms)]
                }
                ParamKind::WholeState => self.now.numbers.to_vec(),
                ParamKind::Host => vec![self.host],
                ParamKind::Target => vec![self.target],
                ParamKind::Time => {
                    vec![time.delta, time.elapsed, time.steps, time.substep.unwrap_or(0)]
                }
                ParamKind::RealTime => vec![self.real.delta, self.real.elapsed],
                ParamKind::Reader => match self.windows.get(&(number, position)) {
                    Some(_) if self.has_read_its_windows => Vec::new(),
                    Some(events) => events.clone(),
                    None => self.now.queue(param.place.unwrap()).take_all(number),
                },
                ParamKind::EachByReference | ParamKind::EachByValue => {
                    run.see_event(event.unwrap());
                    continue;
                }
                ParamKind::Clock
                | ParamKind::Writer
                | ParamKind::NextScene
                | ParamKind::NextTurn => continue,
            };
            run.see_all(seen);
        }
        for (position, param) in call.params.iter().enumerate() {
            match param.kind {
                ParamKind::Write => {
                    *self.now.number(param.place.unwrap(), &call.arms) = run.value(position);
                }
                ParamKind::WholeState => {
                    if run.restarts() {
                        let queues = self.now.queues.clone();
                        self.now.restart(self.spec, self.layout);
                        self.forget_windows(|_| true);
                        if self.follows(WrongRule::ARestartKeepsTheQueues) {
                            self.now.queues = queues;
                        }
                    }
                    self.now.numbers[3] = run.value(position);
                    if let Some(variant) = run.replacement() {
                        self.now.scene = Scene::new(variant, self.layout);
                        self.forget_windows(|queue| queue == Place::Inbox);
                    }
                }
                ParamKind::NextScene => {
                    self.now.next_scene = run.next_variant(3).or(self.now.next_scene)
                }
                ParamKind::NextTurn => {
                    self.now.scene.next_turn = run.next_variant(2).or(self.now.scene.next_turn)
                }
                ParamKind::Host => self.host = run.value(position),
                ParamKind::Target => self.target = run.value(position),
                ParamKind::Writer => {
                    run.events()
                        .into_iter()
                        .for_each(|event| self.now.queue(param.place.unwrap()).send(event));
                }
                ParamKind::Clock => {
                    run.control().into_iter().for_each(|control| self.now.clock.control(control));
                }
                _ => {}
            }
        }
        self.trace.push(run.line.clone());
        let system = &self.spec.systems[call.system];
        if system.may_panic && run.panics() {
            Err(Failure::Panic)
        } else if system.is_fallible && run.fails() {
            Err(Failure::Error(number))
        } else {
            Ok(())
        }
    }
}
