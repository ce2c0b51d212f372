//! Runs a spec by the manual's rules, one system at a time, and writes the trace.

mod blocks;
mod loops;
mod phase_loops;
mod routines;
mod scenes;
mod simulation;
mod systems;
mod waiting;
mod wrong_rules;

use std::collections::BTreeMap;
use std::time::Duration;

use self::routines::{Routine, Turns};
use self::simulation::Simulation;
pub use self::wrong_rules::WrongRule;
use crate::clock::Time;
use crate::layout::Layout;
use crate::phase_order::Runs;
use crate::queue::Queue;
use crate::shared::{Action, Way};
use crate::spec::{ParamKind, Spec};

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
    /// Only the readers for which events wait run, as their scene is about to exit.
    LastRead,
    /// An `every` phase is not due.
    Idle,
    /// The update has no step.
    Stepless,
}

impl Pass {
    fn runs_systems(self) -> bool {
        matches!(self, Self::Run | Self::LastRead)
    }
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
    /// Twice the factor of each `#[scale]` that has been checked, by block. `None` if a block around
    /// it is off.
    halves: BTreeMap<usize, Option<u64>>,
    /// The update is a tick, or has begun a step.
    has_step: bool,
    turns: Option<Turns>,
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
        has_step: false,
        turns: None,
        windows: BTreeMap::new(),
        has_read_its_windows: false,
        trace: Vec::new(),
    };
    for &action in script {
        interpreter.act(action);
        if way == Way::Saved && action.is_frame() {
            // "A schedule that was saved after `shutdown` runs `Shutdown` again."
            interpreter.now.finished.remove(&Routine::Shutdown);
            interpreter.now.under_way.remove(&Routine::Shutdown);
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
            Action::Render => self.report(|this| this.render().map(|()| "done".into())),
            Action::Shutdown => self.report(|this| this.shutdown().map(|()| "done".into())),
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

    /// An update of that many nanoseconds, or else a tick.
    fn update(&mut self, nanos: Option<u64>) -> Result<String, Failure> {
        let startup = self.run_once(Routine::Startup);
        match startup {
            Err(Failure::Panic) => return Err(Failure::Panic),
            Ok(true) if self.startup_takes_clock() => self.now.clock.end_startup(),
            _ => {}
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
        self.count_periods(&[Runs::BeforeSteps, Runs::AfterSteps], self.now.clock.frame_span());
        startup?;
        if self.now.is_running {
            // The last update failed, perhaps in a step.
            self.note_steps();
        }
        self.has_step = is_tick;
        self.look_for_pause();
        self.check_scenes(true, false)?;
        self.look_for_pause();
        self.frame_phases(Runs::BeforeSteps)?;
        let mut steps = 0;
        while steps < guard
            && (pays_early
                || if is_tick { self.now.clock.pay_tick() } else { self.now.clock.pay_step() })
        {
            steps += 1;
            self.has_step = true;
            let time = self.now.clock.begin_step();
            self.count_periods(&[Runs::InStep], time);
            self.run_phases(&self.phases(Runs::InStep), 0, time, Pass::Run)?;
        }
        if steps == 0 {
            self.run_phases(&self.phases(Runs::InStep), 0, Time::default(), Pass::Stepless)?;
        } else {
            self.note_steps();
        }
        self.frame_phases(Runs::AfterSteps)?;
        self.end_update();
        Ok(format!("{steps} steps, {dropped:?} dropped"))
    }

    fn phases(&self, runs: Runs) -> Vec<usize> {
        let phases = &self.layout.phases;
        (0..phases.len()).filter(|&phase| phases[phase].runs == runs).collect()
    }

    fn startup_takes_clock(&self) -> bool {
        let calls = &self.layout.phases[self.phases(Runs::Startup)[0]].calls;
        calls.iter().any(|&call| self.layout.calls[call].takes(ParamKind::Clock))
    }

    fn frame_phases(&mut self, runs: Runs) -> Result<(), Failure> {
        for together in self.by_loop(&self.phases(runs), 0) {
            self.real = self.now.clock.real;
            self.run_phases(together, 0, self.now.clock.frame_time(), Pass::Run)?;
        }
        Ok(())
    }
}
