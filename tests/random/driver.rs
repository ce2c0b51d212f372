// The fixed part of the generated program: the state, and the loop that follows a script.

use std::borrow::{Borrow, BorrowMut};
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::time::Duration;

use phases::{Clock, Events, FrameReport, Method, Observer, SystemError, SystemRun};
use serde::{Deserialize, Serialize};
use shared::{Action, Control, Run, Way};

const ORIGIN: (u64, u64) = (0, 0);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Game {
    a: u64,
    b: u64,
    c: u64,
    d: u64,
    pair: (u64, u64),
    list: [u64; 2],
    q0: Events<u64>,
    q1: Events<u64>,
    q2: Events<u64>,
    units: [Unit; 2],
    scene: Scene,
    next: Option<Scene>,
}

/// The state of a schedule that mounts all its systems.
#[derive(Default)]
pub struct World {
    game: Game,
}

impl Borrow<Game> for World {
    fn borrow(&self) -> &Game {
        &self.game
    }
}

impl BorrowMut<Game> for World {
    fn borrow_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Unit {
    u: u64,
    v: u64,
    mail: Events<u64>,
    parts: [u64; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Scene {
    A(Room),
    B(Room),
    C,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Room {
    x: u64,
    y: u64,
    inbox: Events<u64>,
    turn: Turn,
    next_turn: Option<Turn>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Turn {
    P(u64),
    Q,
}

impl Default for Scene {
    fn default() -> Self {
        scene(0)
    }
}

fn scene(variant: usize) -> Scene {
    let room = Room { x: 0, y: 0, inbox: Events::new(), turn: turn(0), next_turn: None };
    [Scene::A(room.clone()), Scene::B(room), Scene::C][variant].clone()
}

fn turn(variant: usize) -> Turn {
    [Turn::P(0), Turn::Q][variant].clone()
}

impl Scene {
    /// Its variant, that of its turn, its numbers and the events that it holds.
    fn summary(&self) -> [u64; 6] {
        let (variant, room) = match self {
            Self::A(room) => (0, room),
            Self::B(room) => (1, room),
            Self::C => return [2, 0, 0, 0, 0, 0],
        };
        let (turn, z) = if let Turn::P(z) = room.turn { (0, z) } else { (1, 0) };
        [variant, turn, room.x, room.y, z, room.inbox.len() as u64]
    }
}

impl Game {
    fn numbers(&self) -> [u64; 8] {
        [self.a, self.b, self.c, self.d, self.pair.0, self.pair.1, self.list[0], self.list[1]]
    }

    fn queues(&mut self) -> [&mut Events<u64>; 3] {
        [&mut self.q0, &mut self.q1, &mut self.q2]
    }
}

#[derive(Debug)]
pub struct Failure;

static TRACE: Mutex<String> = Mutex::new(String::new());

fn log(line: &str) {
    writeln!(TRACE.lock().unwrap(), "{line}").unwrap();
}

fn outcome(run: &Run) -> Result<(), Failure> {
    if run.fails() { Err(Failure) } else { Ok(()) }
}

fn maybe_panic(run: &Run) {
    if run.panics() {
        resume_unwind(Box::new(()));
    }
}

fn nanos(duration: Duration) -> u64 {
    duration.as_nanos() as u64
}

phases::schedule! { struct Fresh { state: (), rate: 50, systems: [] } }

fn control(clock: &mut Clock, control: Control) {
    *HAS_JUMPED.lock().unwrap() |= matches!(control, Control::SetSteps(_) | Control::Replace);
    match control {
        Control::Pause => clock.pause(),
        Control::Resume => clock.resume(),
        Control::StepOnce => clock.step_once(),
        Control::Scale(quarters) => clock.set_scale(quarters as f64 / 4.0).unwrap(),
        Control::Rate(rate) => clock.set_rate(rate).unwrap(),
        Control::MaxSteps(most) => clock.set_max_steps(most).unwrap(),
        Control::SetSteps(steps) => clock.set_steps(steps),
        Control::SkipLag => clock.skip_lag(),
        Control::Replace => *clock = Fresh::new().clock().clone(),
    }
}

/// Shows a wrong fork every time, where threads would show it by chance.
fn backwards(left: impl FnOnce() + Send, right: impl FnOnce() + Send) {
    right();
    left();
}

fn widest<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Reads an action as `Debug` prints it.
fn parse(text: &str) -> Action {
    let words: Vec<&str> = text.split(['(', ')', ',', ' ']).filter(|w| !w.is_empty()).collect();
    match words[..] {
        ["Update", millis] => Action::Update(millis.parse().unwrap()),
        ["Tick"] => Action::Tick,
        ["Render"] => Action::Render,
        ["Shutdown"] => Action::Shutdown,
        ["Clock", "Pause"] => Action::Clock(Control::Pause),
        ["Clock", "Resume"] => Action::Clock(Control::Resume),
        ["Clock", "StepOnce"] => Action::Clock(Control::StepOnce),
        ["Clock", "Scale", quarters] => Action::Clock(Control::Scale(quarters.parse().unwrap())),
        ["Clock", "Rate", rate] => Action::Clock(Control::Rate(rate.parse().unwrap())),
        ["Clock", "MaxSteps", most] => Action::Clock(Control::MaxSteps(most.parse().unwrap())),
        ["Clock", "SetSteps", steps] => Action::Clock(Control::SetSteps(steps.parse().unwrap())),
        ["Clock", "SkipLag"] => Action::Clock(Control::SkipLag),
        ["Clock", "Replace"] => Action::Clock(Control::Replace),
        ["Send", queue, event] => Action::Send(queue.parse().unwrap(), event.parse().unwrap()),
        ["Drain", queue] => Action::Drain(queue.parse().unwrap()),
        ["Ask", variant] => Action::Ask(variant.parse().unwrap()),
        ["Snapshot"] => Action::Snapshot,
        ["Restore"] => Action::Restore,
        _ => panic!("unknown action {text}"),
    }
}

fn log_result(method: impl FnOnce() -> Result<Option<FrameReport>, SystemError<Failure>>) {
    let Ok(result) = catch_unwind(AssertUnwindSafe(method)) else { return log("panic") };
    match result {
        Ok(Some(report)) => log(&format!("{} steps, {:?} dropped", report.steps, report.dropped)),
        Ok(None) => log("done"),
        Err(error) => {
            let system = error.system().rsplit("::").next().unwrap();
            log(&format!("failure of {system} in {}", error.phase()));
        }
    }
}

/// Checks that each line of a system is logged within a run that names the system.
#[derive(Default)]
struct Watch {
    /// The length of the trace and the state, when it last looked.
    logged: usize,
    numbers: [u64; 8],
    /// Is told all that this is.
    recorder: Option<Recorder<Game>>,
    awaits_bug: bool,
    bug: Option<Bug>,
    /// The clock has jumped outside an update that ended. A recorder must take that for a rollback, also
    /// where a system did it before a panic.
    seems_rolled_back: bool,
}

impl Watch {
    /// The systems that have logged since then.
    fn look(&mut self, game: &Game) -> Vec<String> {
        let trace = TRACE.lock().unwrap();
        let new = &trace[std::mem::replace(&mut self.logged, trace.len())..];
        self.numbers = game.numbers();
        // A system that has panicked gets no `after`.
        let new = new.rsplit("panic\n").next().unwrap();
        new.lines().filter_map(|line| Some(line.split_once(" saw")?.0.to_owned())).collect()
    }
}

impl<State: Borrow<Game>> Observer<State> for Watch {
    fn before(&mut self, run: SystemRun, state: &State) {
        let game = state.borrow();
        self.recorder.before(run, game);
        // If a system has panicked after planting the bug, no run is known to have it.
        self.awaits_bug &= WRITES_LEFT.lock().unwrap().is_some();
        if run.is_right_after_another() && self.numbers != game.numbers()
            || !self.look(game).is_empty()
        {
            log(&format!("something happened unseen before {run:?}"));
        }
    }

    fn after(&mut self, run: SystemRun, state: &State) {
        let is_named =
            |name: &String| run.systems().any(|one| one.name().rsplit("::").next() == Some(name));
        let calls = self.look(state.borrow());
        if !calls.iter().all(is_named) {
            log(&format!("another system ran in {run:?}"));
        }
        self.recorder.after(run, state.borrow());
        self.look_for_bug(run, calls.len(), state.borrow());
    }

    fn calling(&mut self, position: usize) {
        self.recorder.calling(position);
    }

    fn next_element(&mut self) {
        self.recorder.next_element();
    }

    fn begin(&mut self, method: Method, clock: &Clock, state: &State) {
        self.seems_rolled_back |= *HAS_JUMPED.lock().unwrap();
        self.recorder.begin(method, clock, state.borrow());
    }

    fn end(&mut self, method: Method, clock: &Clock, state: &State) {
        *HAS_JUMPED.lock().unwrap() = false;
        self.recorder.end(method, clock, state.borrow());
    }
}

/// What all schedules do in the same way, so that it is compiled once.
#[derive(Default)]
struct Caller {
    world: World,
    host: u64,
    target: u64,
    watch: Watch,
}

type Outcome = Result<Option<FrameReport>, SystemError<Failure>>;

trait Schedule {
    fn call(&mut self, method: Action, is_observed: bool, caller: &mut Caller) -> Outcome;
    fn clock(&mut self) -> &mut Clock;
    fn snapshot(&self) -> Box<dyn Schedule>;
    fn save_and_load(&mut self);
}

fn reloaded<T: Serialize + for<'a> Deserialize<'a>>(value: &T) -> T {
    serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap()
}

fn play(mut run: Box<dyn Schedule>, way: Way, script: &[Action], watch: Watch) -> Watch {
    let mut caller = Caller { watch, ..Caller::default() };
    let mut snapshot = None;
    for &action in script {
        log(&format!("{action:?}"));
        let game = &mut caller.world.game;
        match action {
            Action::Clock(change) => control(run.clock(), change),
            Action::Send(queue, event) => game.queues()[queue].send(event),
            Action::Drain(queue) => {
                log(&format!("{:?}", game.queues()[queue].drain().collect::<Vec<_>>()));
            }
            Action::Ask(variant) => game.next = Some(scene(variant)),
            Action::Snapshot => snapshot = Some((game.clone(), run.snapshot())),
            Action::Restore => {
                let (old_game, old_run) = snapshot.as_ref().unwrap();
                (*game, run) = (old_game.clone(), old_run.snapshot());
            }
            method => log_result(|| run.call(method, way == Way::Observed, &mut caller)),
        }
        let Caller { world: World { game }, host, target, .. } = &mut caller;
        if way == Way::Saved && action.is_frame() {
            *game = reloaded(game);
            run.save_and_load();
        }
        let held = game.queues().map(|queue| queue.len());
        let scene = game.scene.summary();
        let units = game.units.each_ref().map(|one| (one.u, one.v, one.parts, one.mail.len()));
        log(&format!("state {:?} {held:?} {host} {target} {scene:?} {units:?}", game.numbers()));
    }
    caller.watch
}

/// The methods of a schedule, as `Schedule::call` runs them.
macro_rules! call {
    ($run:expr, $method:expr, $caller:expr, $update:ident, $tick:ident, $render:ident, $shutdown:ident $(, $watch:ident)?) => {{
        let Caller { world, host, target, .. } = $caller;
        let game = <World as BorrowMut<_>>::borrow_mut(world);
        match $method {
            Action::Update(millis) => {
                $run.$update(game, host, Duration::from_millis(millis) $(, &mut $caller.$watch)?).map(Some)
            }
            Action::Tick => $run.$tick(game, host $(, &mut $caller.$watch)?).map(Some),
            Action::Render => $run.$render(game, target $(, &mut $caller.$watch)?).map(|()| None),
            _ => $run.$shutdown(game, host $(, &mut $caller.$watch)?).map(|()| None),
        }
    }};
}

/// Defines `new` for the `Loop` and the `Unfused` in scope.
macro_rules! define_new {
    () => {
        #[derive(Clone)]
        enum Either {
            Fused(Loop),
            Unfused(Unfused),
        }

        impl Schedule for Either {
            fn call(&mut self, method: Action, is_observed: bool, caller: &mut Caller) -> Outcome {
                match self {
                    Self::Fused(run) if is_observed => call!(
                        run,
                        method,
                        caller,
                        update_with,
                        tick_with,
                        render_with,
                        shutdown_with,
                        watch
                    ),
                    Self::Fused(run) => call!(run, method, caller, update, tick, render, shutdown),
                    Self::Unfused(run) => {
                        call!(run, method, caller, update, tick, render, shutdown)
                    }
                }
            }

            fn clock(&mut self) -> &mut Clock {
                match self {
                    Self::Fused(run) => run.clock_mut(),
                    Self::Unfused(run) => run.clock_mut(),
                }
            }

            fn snapshot(&self) -> Box<dyn Schedule> {
                Box::new(self.clone())
            }

            fn save_and_load(&mut self) {
                let Self::Fused(run) = self else { unreachable!() };
                *run = reloaded(run);
            }
        }

        pub fn new(way: Way) -> Box<dyn Schedule> {
            Box::new(match way {
                Way::Unfused => Either::Unfused(Unfused::new()),
                _ => Either::Fused(Loop::new()),
            })
        }
    };
}

/// Each line of the file is the number of a schedule and a script for it. Prints why its systems stand
/// where they do, a trace for each way, and for a schedule's first script the verdicts of the debugger.
fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let mut debugged = None;
    for line in input.lines() {
        let (schedule, script) = line.split_once(' ').unwrap();
        let script: Vec<Action> = script.split(';').map(parse).collect();
        let (new, plan, has_only_steps) = SCHEDULES[schedule.parse::<usize>().unwrap()];
        let reasons = plan.systems().map(|one| (one.phase().name(), Vec::from_iter(one.reasons())));
        println!("{:?}\n", Vec::from_iter(reasons));
        for way in Way::ALL {
            play(new(way), way, &script, Watch::default());
            println!("{}", std::mem::take(&mut *TRACE.lock().unwrap()));
        }
        let is_first = debugged.replace(schedule) != Some(schedule);
        let lines = if is_first { verdicts(new, &script, has_only_steps) } else { Vec::new() };
        println!("{}\n", [vec!["verdicts".into()], lines].concat().join("\n"));
    }
}
