//! The rules of the manual's section on changing scene.

use super::simulation::Scene;
use super::{Failure, Interpreter, Pass, WrongRule};
use crate::clock::Time;
use crate::layout::{Arm, Call, Runs};
use crate::spec::{Moment, ParamKind, Subject};

impl Interpreter<'_> {
    /// The `#[next]` block of the scene, or that of its turn if the scene around it is on.
    fn scene_block(&self, subject: Subject) -> Option<usize> {
        let variant = self.now.scene.variant;
        let is_on = |arm: &Arm| {
            arm.position == variant && self.now.entered.get(&arm.number) == Some(&variant)
        };
        self.layout.blocks.iter().position(|arms| {
            let (own, outer) = arms.split_last().unwrap();
            own.choice().is_some_and(|one| one.has_next && one.subject == subject)
                && outer.iter().all(is_on)
        })
    }

    fn request(&mut self, subject: Subject) -> &mut Option<usize> {
        if subject == Subject::Scene {
            &mut self.now.next_scene
        } else {
            &mut self.now.scene.next_turn
        }
    }

    fn is_change_asked(&mut self) -> bool {
        [Subject::Scene, Subject::Turn]
            .into_iter()
            .any(|subject| self.scene_block(subject).is_some() && self.request(subject).is_some())
    }

    pub(super) fn check_scenes_after(&mut self, phase: usize) -> Result<(), Failure> {
        let calls = self.layout.phases[phase].calls.iter().map(|&call| &self.layout.calls[call]);
        let takes =
            |call: &Call, kind: ParamKind| call.params.iter().any(|param| param.kind == kind);
        // Only the first variant's turn is a scene.
        let could_ask = calls.clone().any(|call| {
            takes(call, ParamKind::NextScene)
                || takes(call, ParamKind::NextTurn) && call.variant(Subject::Scene) == Some(0)
        });
        let could_replace = calls.clone().any(|call| takes(call, ParamKind::WholeState));
        let is_due = could_replace || could_ask && self.is_change_asked();
        if is_due && !self.follows(WrongRule::ScenesChangeOnceAFrame) {
            let real_of_phase = self.real;
            self.change_scenes(self.layout.phases[phase].runs == Runs::InStep)?;
            self.real = real_of_phase;
        }
        Ok(())
    }

    pub(super) fn change_scenes(&mut self, is_in_step: bool) -> Result<(), Failure> {
        let steps = self.now.clock.frame_time().steps.saturating_sub(is_in_step.into());
        let time = Time { delta: 0, elapsed: self.now.clock.step_sum(), steps };
        self.enter(time)?;
        for _ in 0..16 {
            for subject in [Subject::Scene, Subject::Turn] {
                if let Some(block) = self.scene_block(subject)
                    && let Some(variant) = self.request(subject).take()
                {
                    self.change(block, subject, variant, time)?;
                }
            }
        }
        Ok(())
    }

    fn change(
        &mut self,
        block: usize,
        subject: Subject,
        variant: usize,
        time: Time,
    ) -> Result<(), Failure> {
        for (number, call) in self.layout.calls.iter().enumerate() {
            if call.arms.iter().any(|arm| arm.number == block)
                && !self.follows(WrongRule::AChangeKeepsHeldEvents)
            {
                self.skip(number, 0);
            }
        }
        let outer = self.now.scene.variant;
        self.real = self.now.clock.real;
        let outcome = self.exit(subject, time);
        self.now.entered.retain(|&other, _| other < block);
        if subject == Subject::Scene {
            self.now.scene = Scene::new(variant, self.layout);
        } else if self.now.scene.variant == outer {
            self.now.scene.turn = variant;
            self.now.scene.z = 0;
        }
        outcome?;
        self.enter(time)
    }

    fn exit(&mut self, subject: Subject, time: Time) -> Result<(), Failure> {
        let variant = self.now.variant(subject);
        let Some(block) = self.scene_block(subject) else { return Ok(()) };
        if subject == Subject::Scene {
            self.exit(Subject::Turn, time)?;
        }
        if self.now.variant(subject) == variant && self.now.entered.remove(&block) == Some(variant)
        {
            self.transition(Moment::Exit, block, variant, time)?;
        }
        Ok(())
    }

    fn enter(&mut self, time: Time) -> Result<(), Failure> {
        self.real = self.now.clock.real;
        for subject in [Subject::Scene, Subject::Turn] {
            let variant = self.now.variant(subject);
            if let Some(block) = self.scene_block(subject)
                && self.now.entered.get(&block) != Some(&variant)
            {
                self.now.entered.retain(|&other, _| other < block);
                self.now.entered.insert(block, variant);
                self.transition(Moment::Enter, block, variant, time)?;
            }
        }
        Ok(())
    }

    fn transition(
        &mut self,
        moment: Moment,
        block: usize,
        variant: usize,
        time: Time,
    ) -> Result<(), Failure> {
        let mut calls: Vec<usize> =
            self.layout.phases.iter().flat_map(|phase| phase.calls.clone()).collect();
        calls
            .retain(|&call| self.layout.calls[call].transition() == Some((moment, block, variant)));
        self.calls(&calls, 0, time, Pass::Run)
    }
}
