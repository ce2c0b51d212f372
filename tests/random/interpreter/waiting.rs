//! The manual's rules for the events of readers that wait: in a pause, in an update without a step,
//! and when their scene exits.

use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::layout::{Arm, Call};
use crate::phase_order::{Phase, Runs, Turns};
use crate::queue::Hazard;
use crate::spec::{Elements, Iteration, ParamKind, Place, Subject};

/// The macro cannot tell which part of a unit a name is that comes from any iterator but `iter_mut`.
fn changes_any_part_of_a_unit(call: &Call) -> bool {
    let is_unknown = |arm: &Arm| {
        arm.as_loop().is_some_and(|one| {
            matches!(one.over, Elements::Units(Iteration::Unknown | Iteration::Filtered))
        })
    };
    let changes = |arm: &Arm| {
        let mut names = [Place::Unit(0), Place::Unit(1), Place::Part].into_iter();
        names.any(|name| call.changes(name, arm.number))
    };
    call.arms.iter().any(is_unknown) && call.arms.iter().any(changes)
}

impl Interpreter<'_> {
    /// The calls that can send to a queue of `reader`.
    fn senders(&self, reader: usize, queue: Place) -> impl Iterator<Item = &Call> {
        let scene = self.layout.calls[reader].variant(Subject::Scene);
        self.layout.calls.iter().filter(move |call| {
            let is_same = queue != Place::Inbox || call.variant(Subject::Scene) == scene;
            call.takes(ParamKind::WholeState)
                || is_same && call.sends_to(queue)
                || queue == Place::Mail && changes_any_part_of_a_unit(call)
        })
    }

    /// "An input queue is one that only the caller and the phases up to `Input` send to."
    pub(super) fn is_input(&self, reader: usize, queue: Place) -> bool {
        let input = self.layout.phases.iter().position(|phase| phase.name == "Input").unwrap();
        self.senders(reader, queue).all(|call| call.phase <= input)
    }

    /// The readers of a step or a period, each with a queue.
    fn waiting_readers(&self) -> Vec<(usize, Place)> {
        let phases = self.layout.phases.iter();
        let is_periodic = |phase: &Phase| {
            phase.loops.iter().any(|&one| matches!(self.layout.phase_loops[one], Turns::Every(..)))
        };
        let waiting = phases.filter(|phase| phase.runs == Runs::InStep || is_periodic(phase));
        self.readers_among(&Vec::from_iter(waiting.flat_map(|phase| phase.calls.clone())))
    }

    fn readers_among(&self, calls: &[usize]) -> Vec<(usize, Place)> {
        let queues = |&call: &usize| {
            self.layout.calls[call].read_queues().into_iter().map(move |(_, queue)| (call, queue))
        };
        calls.iter().flat_map(queues).collect()
    }

    fn protect(&mut self, readers: &[(usize, Place)], hazard: Hazard) {
        for &(call, place) in readers {
            self.for_each_queue(call, place, 0, |queue| queue.protect(hazard));
        }
    }

    /// "An update that runs no step never makes a step's reader skip what steps sent."
    pub(super) fn keeps_steps(&self, reader: usize, queue: Place) -> bool {
        let is_of_steps = |call: &Call| {
            call.moment.is_some() || self.layout.phases[call.phase].runs == Runs::InStep
        };
        self.senders(reader, queue).any(is_of_steps)
            && !self.follows(WrongRule::AnUpdateWithoutAStepSkipsAll)
    }

    pub(super) fn note_steps(&mut self) {
        self.protect(&self.waiting_readers(), Hazard::NoStep);
    }

    /// What `enter { }` and `exit { }` send counts as a step's.
    pub(super) fn note_scene_change(&mut self) {
        let mut readers = self.waiting_readers();
        readers.retain(|&(reader, queue)| {
            self.senders(reader, queue).any(|call| call.moment.is_some() && call.sends_to(queue))
        });
        self.protect(&readers, Hazard::NoStep);
    }

    /// A pause begins at the start of an update, or at the end of the phase that asks for it.
    pub(super) fn look_for_pause(&mut self) {
        let is_running = self.has_step || self.now.clock.is_running();
        let was_running = std::mem::replace(&mut self.now.is_running, is_running);
        if was_running && !is_running {
            self.protect(&self.waiting_readers(), Hazard::Pause);
        }
    }

    fn skip_pause(&mut self, readers: &[(usize, Place)]) {
        let hazard = Some(Hazard::Pause).filter(|_| !self.follows(WrongRule::APauseDropsAll));
        for &(call, place) in readers {
            self.for_each_queue(call, place, 0, |queue| queue.skip(call, hazard));
        }
    }

    pub(super) fn end_update(&mut self) {
        let readers = self.waiting_readers();
        if std::mem::take(&mut self.now.is_running) || self.follows(WrongRule::APauseHoldsEvents) {
            self.protect(&readers, Hazard::Pause);
        } else {
            self.skip_pause(&readers);
        }
    }

    /// Whether anything but input can make the call run at a change of scene.
    fn may_read_last(&self, number: usize) -> bool {
        let call = &self.layout.calls[number];
        let is_callback = call.params.iter().any(|param| param.kind.is_callback());
        let decides = |&(position, queue): &(usize, Place)| {
            call.params[position].kind.is_callback() == is_callback
                && (!self.is_input(number, queue) || self.follows(WrongRule::InputIsReadLast))
        };
        call.read_queues().iter().any(decides) && !call.arms.iter().any(|arm| arm.header.is_edge())
    }

    /// "Before a scene exits, each of its readers for which events wait runs once more."
    pub(super) fn read_last(&mut self, block: usize, time: Time) -> Result<(), Failure> {
        let all = &self.layout.calls;
        let mut calls = Vec::from_iter(self.layout.phases.iter().flat_map(|one| one.calls.clone()));
        calls.retain(|&call| all[call].is_in(block) && self.may_read_last(call));
        let mut readers = self.readers_among(&calls);
        for &(call, place) in &readers {
            if self.is_input(call, place) && !self.follows(WrongRule::InputIsReadLast) {
                self.for_each_queue(call, place, 0, |queue| queue.skip(call, None));
            }
        }
        if !self.now.is_running {
            let waiting = self.waiting_readers();
            readers.retain(|reader| waiting.contains(reader));
            self.skip_pause(&readers);
        }
        for run in calls.chunk_by(|&first, &second| all[first].phase == all[second].phase) {
            if self.is_counted_out(all[run[0]].phase) {
                continue;
            }
            let is_of_step = self.layout.phases[all[run[0]].phase].runs == Runs::InStep;
            let delta = if is_of_step { self.now.clock.step_length() } else { 0 };
            self.real = Time { delta: 0, ..self.now.clock.real };
            self.calls(run, 0, Time { delta, ..time }, Pass::LastRead)?;
        }
        Ok(())
    }

    /// Whether a call is to run in `read_last`. A callback runs for each of its events in any case.
    pub(super) fn has_events(&mut self, number: usize) -> bool {
        let call = &self.layout.calls[number];
        call.params.iter().any(|param| param.kind.is_callback())
            || call.read_queues().into_iter().any(|(position, queue)| {
                match self.windows.get(&(number, position)) {
                    Some(events) => !events.is_empty(),
                    None => self.now.queue(queue).unread(number) > 0,
                }
            })
    }
}
