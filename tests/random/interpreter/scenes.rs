//! The rules of the manual's section on changing scene.

use super::routines::Routine;
use super::simulation::Scene;
use super::{Failure, Interpreter, WrongRule};
use crate::clock::Time;
use crate::layout::{Arm, Header};
use crate::phase_order::Runs;
use crate::spec::{Block, BlockKind, Moment, ParamKind, Place, Subject};

const SUBJECTS: [Subject; 2] = [Subject::Scene, Subject::Turn];

impl Interpreter<'_> {
    fn next_block(&self, subject: Subject) -> Option<usize> {
        let is_meant =
            |arm: &Arm| arm.choice().is_some_and(|one| one.has_next && one.subject == subject);
        self.layout.blocks.iter().position(|arms| arms.last().is_some_and(is_meant))
    }

    /// The `#[next]` block of the scene, or that of its turn if the scene around it is on. Only the
    /// first variant's turn is a scene.
    fn scene_block(&self, subject: Subject) -> Option<usize> {
        let is_entered = self.now.entered.get(&self.next_block(Subject::Scene)?) == Some(&0);
        let is_on = subject == Subject::Scene || is_entered && self.now.scene.variant == 0;
        self.next_block(subject).filter(|_| is_on)
    }

    fn request(&mut self, subject: Subject) -> &mut Option<usize> {
        if subject == Subject::Scene {
            &mut self.now.next_scene
        } else {
            &mut self.now.scene.next_turn
        }
    }

    fn is_asked(&mut self, subject: Subject) -> bool {
        self.scene_block(subject).is_some() && self.request(subject).is_some()
    }

    fn is_entered(&self, subject: Subject) -> bool {
        let is_entered = |block| self.now.entered.get(&block) == Some(&self.now.variant(subject));
        self.scene_block(subject).is_none_or(is_entered)
    }

    pub(super) fn check_scenes_after(&mut self, phase: usize) -> Result<(), Failure> {
        let calls = self.layout.phases[phase].calls.iter().map(|&call| &self.layout.calls[call]);
        let could_ask = calls.clone().any(|call| {
            call.takes(ParamKind::NextScene)
                || call.takes(ParamKind::NextTurn) && call.variant(Subject::Scene) == Some(0)
        });
        let could_replace = calls.clone().any(|call| call.takes(ParamKind::WholeState));
        if (could_ask || could_replace) && !self.follows(WrongRule::ScenesChangeOnceAFrame) {
            self.check_scenes(could_replace, self.layout.phases[phase].runs == Runs::InStep)?;
        }
        Ok(())
    }

    /// The time that a change of scene sees.
    pub(super) fn instant(&self, is_in_step: bool) -> Time {
        let steps = self.now.clock.frame_time().steps.saturating_sub(is_in_step.into());
        Time { delta: 0, elapsed: self.now.clock.step_sum(), steps, substep: None }
    }

    pub(super) fn check_scenes(
        &mut self,
        may_be_replaced: bool,
        is_in_step: bool,
    ) -> Result<(), Failure> {
        let is_due =
            |subject| may_be_replaced && !self.is_entered(subject) || self.is_asked(subject);
        if !SUBJECTS.into_iter().any(is_due) {
            return Ok(());
        }
        let (time, real_of_phase) = (self.instant(is_in_step), self.real);
        self.finish_changes(time)?;
        for subject in SUBJECTS.repeat(16) {
            let Some(block) = self.scene_block(subject).filter(|_| self.is_asked(subject)) else {
                continue;
            };
            if !self.follows(WrongRule::AChangeDropsWaitingEvents) {
                self.read_last(block, time)?;
            }
            if self.is_asked(subject) {
                self.change(block, subject, time)?;
            }
            self.enter(time)?;
        }
        self.real = real_of_phase;
        Ok(())
    }

    /// Goes on with the changes that a failure has interrupted.
    pub(super) fn finish_changes(&mut self, time: Time) -> Result<(), Failure> {
        for subject in SUBJECTS {
            if let Some(block) = self.next_block(subject).filter(|&block| self.is_exiting(block)) {
                self.change(block, subject, time)?;
            }
        }
        self.enter(time)
    }

    fn is_exiting(&self, block: usize) -> bool {
        let mut routines = self.now.under_way.keys();
        routines
            .any(|&one| matches!(one, Routine::Transition(Moment::Exit, own, _) if own == block))
    }

    /// Exits the old scene and assigns the new one. After a failure the request waits.
    fn change(&mut self, block: usize, subject: Subject, time: Time) -> Result<(), Failure> {
        let exists = |this: &Self| subject == Subject::Scene || this.now.scene.variant == 0;
        let request = if exists(self) { self.request(subject).take() } else { None };
        if exists(self) && !self.is_exiting(block) {
            self.skip_all_in(block, subject);
        }
        self.real = Time { delta: 0, ..self.now.clock.real };
        let outcome = if exists(self) { self.exit(subject, time) } else { Ok(()) };
        if outcome.is_ok() {
            self.leave(block);
            self.forget_conditions_in(block);
        }
        match request.filter(|_| exists(self)) {
            None => {}
            Some(variant) if outcome.is_err() => _ = self.request(subject).get_or_insert(variant),
            Some(variant) if subject == Subject::Scene => {
                self.now.scene = Scene::new(variant, self.layout);
            }
            Some(variant) => (self.now.scene.turn, self.now.scene.z) = (variant, 0),
        }
        outcome
    }

    fn skip_all_in(&mut self, block: usize, subject: Subject) {
        let is_kept = self.follows(WrongRule::AChangeKeepsHeldEvents);
        for (number, call) in self.layout.calls.iter().enumerate() {
            for (_, place) in call.read_queues() {
                let ends_with_scene = place == Place::Inbox && subject == Subject::Scene;
                if call.is_in(block) && !ends_with_scene && !is_kept {
                    self.for_each_queue(number, place, 0, |queue| queue.skip(number, None));
                }
            }
        }
    }

    /// Forgets the scenes of a block, and those inside it.
    fn leave(&mut self, block: usize) {
        self.now.entered.retain(|&other, _| other < block);
        let is_inside =
            |one: &Routine| matches!(*one, Routine::Transition(_, own, _) if own >= block);
        self.now.under_way.retain(|routine, _| !is_inside(routine));
    }

    /// "When a scene exits, its `enter condition` blocks forget that their conditions held."
    fn forget_conditions_in(&mut self, block: usize) {
        let is_kept = self.follows(WrongRule::AConditionOutlivesItsScene);
        for (&(_, edge), value) in &mut self.now.edges {
            let (own, outer) = self.layout.blocks[edge].split_last().unwrap();
            let is_enter =
                matches!(own.header, Header::Condition(Block { kind: BlockKind::Enter, .. }));
            *value &= is_kept || !is_enter || outer.iter().all(|arm| arm.number != block);
        }
    }

    fn exit(&mut self, subject: Subject, time: Time) -> Result<(), Failure> {
        let (block, variant) = (self.next_block(subject).unwrap(), self.now.variant(subject));
        let routine = Routine::Transition(Moment::Exit, block, variant);
        if self.now.entered.get(&block) == Some(&variant) {
            self.now.entered.remove(&block);
            self.now.under_way.insert(routine, None);
        }
        if !self.now.under_way.contains_key(&routine) {
            return Ok(());
        }
        if (subject, variant) == (Subject::Scene, 0) {
            self.exit(Subject::Turn, time)?;
        }
        self.run_routine(routine, time)
    }

    fn enter(&mut self, time: Time) -> Result<(), Failure> {
        self.real = Time { delta: 0, ..self.now.clock.real };
        for subject in SUBJECTS {
            let Some(block) = self.scene_block(subject).filter(|_| !self.is_entered(subject))
            else {
                continue;
            };
            let variant = self.now.variant(subject);
            let routine = Routine::Transition(Moment::Enter, block, variant);
            if !self.now.under_way.contains_key(&routine) {
                self.leave(block);
            }
            self.run_routine(routine, time)?;
            self.now.entered.insert(block, variant);
        }
        self.note_scene_change();
        Ok(())
    }
}
