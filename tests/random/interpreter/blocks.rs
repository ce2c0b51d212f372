//! One run through the calls of a phase, under their blocks.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::layout::{Arm, Call, Header};
use crate::phase_order::Runs;
use crate::queue::{Hazard, Queue};
use crate::spec::{Block, BlockKind, Choice, Place, Subject};

/// The arm of each block that has been checked.
pub(super) type Chosen = BTreeMap<usize, Option<usize>>;

impl Interpreter<'_> {
    pub(super) fn pass(&mut self, phase: usize, time: Time, pass: Pass) -> Result<(), Failure> {
        if pass != Pass::Run && self.follows(WrongRule::ReadersSkipOnlyWhenTheirPhaseRuns) {
            return Ok(());
        }
        let mut calls = self.layout.phases[phase].calls.clone();
        if pass != Pass::Run {
            let can_be_off = |call: &Call| !call.read_queues().is_empty() && !call.arms.is_empty();
            calls.retain(|&call| can_be_off(&self.layout.calls[call]));
        }
        self.calls(&calls, 0, time, pass)
    }

    /// Runs calls whose arms before `start` are on.
    pub(super) fn calls(
        &mut self,
        calls: &[usize],
        start: usize,
        time: Time,
        pass: Pass,
    ) -> Result<(), Failure> {
        let all = &self.layout.calls;
        self.now.locals.time = time.steps + time.substep.unwrap_or(0);
        let has_time = self.has_time(pass);
        let judged = |call: usize| all[call].judged_arms(has_time);
        let loop_at = |call: usize| all[call].loop_from(start).filter(|&at| at < judged(call));
        let loop_of = |call: usize| loop_at(call).map(|at| all[call].arms[at].number);
        let mut chosen = Chosen::new();
        for run in calls.chunk_by(|&first, &second| {
            loop_of(first).is_some() && loop_of(first) == loop_of(second)
        }) {
            let call = &all[run[0]];
            let next_loop = loop_at(run[0]);
            let end = next_loop.unwrap_or(judged(run[0]));
            let off = self.first_off(call, start..end, &mut chosen, pass);
            // A system in a loop may have ended an arm around the loop.
            let has_ended = |depth: &usize| !self.still_matches(call, *depth);
            let required = call.arms[..start].iter().rposition(Arm::is_exit).unwrap_or(0);
            if off.or((required..start).find(has_ended)).is_some() {
                if !self.follows(WrongRule::ReadersThatAreOffKeepTheirEvents) {
                    run.iter().for_each(|&number| self.skip(number, start, pass));
                }
            } else if let Some(depth) = next_loop {
                self.for_loop(run, depth, time, pass)?;
            } else if pass == Pass::Run || pass == Pass::LastRead && self.has_events(run[0]) {
                self.system(run[0], time)?;
            }
        }
        Ok(())
    }

    /// A block that names `time` is checked only where systems run.
    pub(super) fn has_time(&self, pass: Pass) -> bool {
        pass.runs_systems() || self.follows(WrongRule::TimeIsJudgedWithoutARun)
    }

    /// Checks the call's blocks at `depths`, and returns the one that keeps it from running.
    pub(super) fn first_off(
        &mut self,
        call: &Call,
        depths: Range<usize>,
        chosen: &mut Chosen,
        pass: Pass,
    ) -> Option<usize> {
        if self.follows(WrongRule::ConditionsAreCheckedForEachSystem) {
            chosen.clear();
        }
        let mut off = None;
        let mut is_frozen = false;
        for depth in depths {
            let (arm, outer) = (&call.arms[depth], &call.arms[..depth]);
            let is_on = off.is_none();
            if matches!(arm.choice(), Some(Choice { subject: Subject::Remainder(_), .. }))
                && self.follows(WrongRule::AMatchedExpressionIsEvaluatedAgain)
            {
                chosen.remove(&arm.number);
            }
            let choose = || match arm.header {
                // While time stands, `enter` and `exit` see no change.
                _ if is_frozen => None,
                Header::Condition(block) => {
                    let edge = (call.phase, arm.number);
                    Some(usize::from(!self.check(block, outer, edge, is_on, pass)))
                }
                // The arm of an `enter { }` or `exit { }` was chosen by the change.
                Header::Match(choice) if choice.has_next && call.moment.is_some() => {
                    Some(arm.position)
                }
                Header::Match(choice) if is_on => self.choose(choice, arm, outer),
                Header::Match(_) => None,
                Header::For(_) => unreachable!("the depths end before a loop"),
            };
            let is_chosen = *chosen.entry(arm.number).or_insert_with(choose) == Some(arm.position);
            is_frozen |= !is_chosen
                && self.halves.get(&arm.number) == Some(&Some(0))
                && !self.follows(WrongRule::AScaleOfZeroIsAnIf);
            // An `exit` also runs when a block around it turns off.
            let goes_on = (is_on || arm.is_exit()) && is_chosen && self.still_matches(call, depth);
            off = if goes_on { None } else { off.or(Some(depth)) };
        }
        off
    }

    /// An inbox exists only in its own variant.
    pub(super) fn has_queue(&self, call: usize, queue: Place) -> bool {
        queue != Place::Inbox
            || self.layout.calls[call].variant(Subject::Scene) == Some(self.now.scene.variant)
    }

    /// Visits each queue that a reader's `place` can mean, inside the loops among its arms before `start`.
    pub(super) fn for_each_queue(
        &mut self,
        number: usize,
        place: Place,
        start: usize,
        visit: impl Fn(&mut Queue),
    ) {
        let open = &self.layout.calls[number].arms[..start];
        if place == Place::Mail && !open.iter().any(|arm| arm.binds(place)) {
            self.now.units.iter_mut().for_each(|unit| visit(&mut unit.mail));
        } else if self.has_queue(number, place) {
            visit(self.now.queue(place));
        }
    }

    /// Skips the events of a reader that is off, inside the loops among its arms before `start`.
    pub(super) fn skip(&mut self, number: usize, start: usize, pass: Pass) {
        let call = &self.layout.calls[number];
        for (_, place) in call.read_queues() {
            // The other elements may still be offered the events.
            let is_shared = call.sharing_loop(place).is_some_and(|depth| depth < start);
            if !is_shared && pass != Pass::LastRead {
                self.skip_queue(number, place, start, pass);
            }
        }
    }

    pub(super) fn skip_queue(&mut self, number: usize, place: Place, start: usize, pass: Pass) {
        let keeps_steps = pass == Pass::Stepless && self.keeps_steps(number, place);
        let hazard = keeps_steps.then_some(Hazard::NoStep);
        self.for_each_queue(number, place, start, |queue| queue.skip(number, hazard));
    }

    /// Frees what all have passed, in the queues that a call reads and no loop offers.
    pub(super) fn free(&mut self, number: usize) {
        let call = &self.layout.calls[number];
        for (_, queue) in call.read_queues() {
            if call.sharing_loop(queue).is_none() && self.has_queue(number, queue) {
                self.now.queue(queue).free();
            }
        }
    }

    /// Whether a block's first arm is to run. `is_on` says whether the blocks around it are.
    fn check(
        &mut self,
        block: Block,
        outer: &[Arm],
        edge: (usize, usize),
        is_on: bool,
        pass: Pass,
    ) -> bool {
        if !is_on && self.follows(WrongRule::EdgesIgnoreOuterBlocks) {
            return false;
        }
        if block.kind == BlockKind::Scale {
            let halves = is_on.then(|| self.now.value(block.place, outer) % 3 * block.limit);
            self.halves.insert(edge.1, halves);
            // Only a step is never of zero length.
            let is_in_step = self.layout.phases[edge.0].runs == Runs::InStep;
            return halves.is_some_and(|halves| halves > 0 || !is_in_step);
        }
        let value = is_on && self.now.value(block.place, outer) % 3 < block.limit;
        let remembered = self.now.edges.entry(edge).or_default();
        let before = *remembered;
        if pass == Pass::Run {
            *remembered = value;
        }
        match block.kind {
            BlockKind::If | BlockKind::Scale => value,
            BlockKind::Enter => value && !before,
            BlockKind::Exit => before && !value,
        }
    }

    /// The arm that a `match` runs. `arm` is any of its arms.
    fn choose(&mut self, choice: Choice, arm: &Arm, outer: &[Arm]) -> Option<usize> {
        if let Subject::Remainder(place) = choice.subject {
            let value = self.now.value(place, outer) % 3;
            self.now.locals.values.insert(arm.number, value);
            return Some(usize::from(value > 0));
        }
        let first = self.first_matching(choice.subject);
        let is_entered = self.now.entered.get(&arm.number) == Some(&first);
        if choice.has_next && !is_entered && !self.follows(WrongRule::AReplacedSceneRunsAtOnce) {
            return None;
        }
        match choice.guard {
            Some(guard) if first == 0 && self.now.value(guard, outer) % 3 == 2 => {
                Some(choice.subject.variants() - 1)
            }
            _ => Some(first),
        }
    }

    /// The first arm whose pattern matches a place.
    fn first_matching(&mut self, subject: Subject) -> usize {
        match subject {
            Subject::Scene | Subject::Turn => self.now.variant(subject),
            Subject::AnyRoom => usize::from(self.now.scene.variant == 2),
            Subject::Number(place) | Subject::IfLet(place) => {
                usize::from(self.now.value(place, &[]) >= 500)
            }
            Subject::Slice => usize::from(self.now.value(Place::List(0), &[]) >= 500),
            Subject::Constant => usize::from(self.now.numbers[4..6] != [0, 0]),
            Subject::Remainder(_) => unreachable!("it is no place"),
        }
    }

    /// "A system may take the matched place. The arm's later systems then run only if the pattern
    /// still matches." A change through the pattern's own name does not end the arm.
    fn still_matches(&mut self, call: &Call, depth: usize) -> bool {
        let arm = &call.arms[depth];
        let Some(Choice { subject, guard, .. }) = arm.choice() else { return true };
        let is_last = arm.position == subject.variants() - 1;
        let cannot_fail = match subject {
            Subject::Scene | Subject::Turn | Subject::AnyRoom => is_last && guard.is_some(),
            Subject::Remainder(_) => true,
            _ => is_last,
        };
        let mut others = self.layout.phases[call.phase].calls.iter();
        let is_changed_by_name =
            others.any(|&other| self.layout.calls[other].changes(Place::Named, arm.number));
        cannot_fail
            || is_changed_by_name && !self.follows(WrongRule::ChangingANameEndsItsArm)
            || self.first_matching(subject) == arm.position
    }
}
