//! Runs a spec by the manual's rules, one system at a time, and writes the trace.

mod blocks;
mod loops;
mod periods;
mod scenes;
mod simulation;
mod systems;

use std::collections::BTreeMap;
use std::time::Duration;

use self::simulation::Simulation;
use crate::clock::Time;
use crate::layout::{Layout, Runs};
use crate::queue::Queue;
use crate::shared::{Action, Way};
use crate::spec::Spec;

/// A plausible rule that is not the manual's. With any of these, the test must fail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WrongRule {
    ConstrainedSystemsMoveDown,
    ConditionsAreCheckedForEachSystem,
    EdgesIgnoreOuterBlocks,
    ReadersThatAreOffKeepTheirEvents,
    ReadersSkipOnlyWhenTheirPhaseRuns,
    PeriodsDoNotCatchUp,
    AnErrorDropsTheOwedSteps,
    ARestoreKeepsTheEdges,
    ScenesChangeOnceAFrame,
    AChangeKeepsHeldEvents,
    AReplacedSceneRunsAtOnce,
    TheFirstElementTakesTheEvents,
    ScalesOnlySwitch,
    APanicDropsTheOtherEvents,
    AFailedTickLosesItsStep,
    ARestartKeepsTheQueues,
    LoopsAreSplitNeedlessly,
    ReadersInLoopsSkipOnlyWhenTheyRun,
    ACallbackRereadsInALoop,
    AMatchedExpressionIsEvaluatedAgain,
    ChangingANameEndsItsArm,
}

impl WrongRule {
    pub const ALL: &[Self] = &[
        Self::ConstrainedSystemsMoveDown,
        Self::ConditionsAreCheckedForEachSystem,
        Self::EdgesIgnoreOuterBlocks,
        Self::ReadersThatAreOffKeepTheirEvents,
        Self::ReadersSkipOnlyWhenTheirPhaseRuns,
        Self::PeriodsDoNotCatchUp,
        Self::AnErrorDropsTheOwedSteps,
        Self::ARestoreKeepsTheEdges,
        Self::ScenesChangeOnceAFrame,
        Self::AChangeKeepsHeldEvents,
        Self::AReplacedSceneRunsAtOnce,
        Self::TheFirstElementTakesTheEvents,
        Self::ScalesOnlySwitch,
        Self::APanicDropsTheOtherEvents,
        Self::AFailedTickLosesItsStep,
        Self::ARestartKeepsTheQueues,
        Self::LoopsAreSplitNeedlessly,
        Self::ReadersInLoopsSkipOnlyWhenTheyRun,
        Self::ACallbackRereadsInALoop,
        Self::AMatchedExpressionIsEvaluatedAgain,
        Self::ChangingANameEndsItsArm,
    ];
}

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    /// Of that call.
    Error(usize),
    Panic,
}

/// Whether a phase runs, or only lets the readers that are off skip their events.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Run,
    Idle,
}

struct Interpreter<'a> {
    spec: &'a Spec,
    layout: &'a Layout,
    wrong_rule: Option<WrongRule>,
    now: Simulation,
    snapshot: Option<Simulation>,
    host: u64,
    target: u64,
    /// As it was when the phase began.
    real: Time,
    /// Twice the factor of each `#[scale]` that has been checked, by block.
    halves: BTreeMap<usize, u64>,
    /// In a loop: the events that each reading call offers to every element, by parameter.
    windows: BTreeMap<(usize, usize), Vec<u64>>,
    /// The callback that is running has been called before, for this element.
    has_read_its_windows: bool,
    trace: Vec<String>,
}

pub fn run(spec: &Spec, script: &[Action], way: Way, wrong_rule: Option<WrongRule>) -> Vec<String> {
    let layout = Layout::new(spec, wrong_rule).unwrap();
    let now = Simulation::new(spec, &layout);
    let mut interpreter = Interpreter {
        spec,
        layout: &layout,
        wrong_rule,
        now,
        snapshot: None,
        host: 0,
        target: 0,
        real: Time::default(),
        halves: BTreeMap::new(),
        windows: BTreeMap::new(),
        has_read_its_windows: false,
        trace: Vec::new(),
    };
    for &action in script {
        interpreter.act(action);
        if way == Way::Saved && action.is_frame() {
            // "A schedule that was saved after `shutdown` runs `Shutdown` again."
            interpreter.now.begun.retain(|&phase| layout.phases[phase].runs != Runs::Shutdown);
        }
    }
    interpreter.trace
}

impl Interpreter<'_> {
    fn follows(&self, rule: WrongRule) -> bool {
        self.wrong_rule == Some(rule)
    }

    fn act(&mut self, action: Action) {
        self.trace.push(format!("{action:?}"));
        match action {
            Action::Update(millis) => self.report(|this| this.update(Some(millis * 1_000_000))),
            Action::Tick => self.report(|this| this.update(None)),
            Action::Render => self.report(|this| this.only(Runs::Render)),
            Action::Shutdown => self.report(|this| this.only(Runs::Shutdown)),
            Action::Clock(control) => self.now.clock.control(control),
            Action::Send(queue, event) => self.now.queues[queue].send(event),
            Action::Drain(queue) => {
                let events = self.now.queues[queue].drain();
                self.trace.push(format!("{events:?}"));
            }
            Action::Ask(variant) => self.now.next_scene = Some(variant),
            Action::Snapshot => self.snapshot = Some(self.now.clone()),
            Action::Restore => {
                let abandoned = std::mem::replace(&mut self.now, self.snapshot.clone().unwrap());
                if self.follows(WrongRule::ARestoreKeepsTheEdges) {
                    self.now.edges = abandoned.edges;
                }
            }
        }
        let held = self.now.queues.each_ref().map(Queue::held);
        let numbers = self.now.numbers;
        let scene = self.now.scene.summary();
        let units = self
            .now
            .units
            .each_ref()
            .map(|one| (one.numbers[0], one.numbers[1], one.parts, one.mail.held()));
        self.trace.push(format!(
            "state {numbers:?} {held:?} {} {} {scene:?} {units:?}",
            self.host, self.target
        ));
    }

    fn report(&mut self, method: impl FnOnce(&mut Self) -> Result<String, Failure>) {
        let line = method(self).unwrap_or_else(|failure| {
            if self.follows(WrongRule::AnErrorDropsTheOwedSteps) {
                self.now.clock.forget_owed_steps();
            }
            let Failure::Error(call) = failure else { return "panic".into() };
            let call = &self.layout.calls[call];
            format!("failure of s{} in {}", call.system, self.layout.phases[call.phase].name)
        });
        self.trace.push(line);
    }

    fn only(&mut self, runs: Runs) -> Result<String, Failure> {
        self.frame_phases(runs)?;
        Ok("done".into())
    }

    /// An update of that many nanoseconds, or else a tick.
    fn update(&mut self, nanos: Option<u64>) -> Result<String, Failure> {
        let startup = self.frame_phases(Runs::Startup);
        if startup == Err(Failure::Panic) {
            return Err(Failure::Panic);
        }
        let mut dropped = Duration::ZERO;
        match nanos {
            Some(nanos) => dropped = Duration::from_nanos(self.now.clock.begin_frame(nanos)),
            None => self.now.clock.begin_tick(),
        }
        let is_tick = nanos.is_none();
        let pays_early = is_tick && self.follows(WrongRule::AFailedTickLosesItsStep);
        if pays_early {
            self.now.clock.pay_tick();
        }
        let guard = if is_tick { 1 } else { self.now.clock.max_steps() };
        self.count_periods(&[Runs::BeforeSteps, Runs::AfterSteps], self.now.clock.frame_time());
        startup?;
        self.change_scenes(false)?;
        self.frame_phases(Runs::BeforeSteps)?;
        let mut steps = 0;
        while steps < guard
            && (pays_early
                || if is_tick { self.now.clock.pay_tick() } else { self.now.clock.pay_step() })
        {
            steps += 1;
            let time = self.now.clock.begin_step();
            self.count_periods(&[Runs::InStep], time);
            for phase in self.phases(Runs::InStep) {
                self.phase(phase, time)?;
            }
        }
        if steps == 0 {
            for phase in self.phases(Runs::InStep) {
                self.pass(phase, Time::default(), Pass::Idle)?;
            }
        }
        self.frame_phases(Runs::AfterSteps)?;
        Ok(format!("{steps} steps, {dropped:?} dropped"))
    }

    fn phases(&self, runs: Runs) -> Vec<usize> {
        let phases = &self.layout.phases;
        (0..phases.len()).filter(|&phase| phases[phase].runs == runs).collect()
    }

    fn frame_phases(&mut self, runs: Runs) -> Result<(), Failure> {
        for phase in self.phases(runs) {
            let runs_once = matches!(runs, Runs::Startup | Runs::Shutdown);
            if !runs_once || self.now.begun.insert(phase) {
                self.real = self.now.clock.real;
                self.phase(phase, self.now.clock.frame_time())?;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, phase: usize, time: Time) -> Result<(), Failure> {
        let count = self.layout.phases[phase].repeat;
        let runs = self.layout.phases[phase].runs;
        let delta = time.delta / count;
        for part in 1..=count {
            let elapsed = time.elapsed.saturating_sub((count - part) * delta);
            self.pass(phase, Time { delta, elapsed, ..time }, Pass::Run)?;
            if matches!(runs, Runs::BeforeSteps | Runs::InStep | Runs::AfterSteps) {
                self.check_scenes_after(phase)?;
            }
        }
        Ok(())
    }
}
