//! The state and the schedule value: all that a snapshot holds.

use std::collections::{BTreeMap, BTreeSet};

use super::routines::{Begun, Routine};
use crate::clock::Clock;
use crate::layout::{Arm, Layout};
use crate::queue::Queue;
use crate::spec::{Place, QUEUES, Spec, Subject};

#[derive(Clone, Default)]
pub struct Simulation {
    /// `a`, `b`, `c`, `d`, `pair` and `list`.
    pub numbers: [u64; 8],
    pub queues: [Queue; QUEUES],
    pub units: [Unit; 2],
    pub locals: Locals,
    pub scene: Scene,
    pub next_scene: Option<usize>,
    pub clock: Clock,
    /// Those of `Startup` and `Shutdown` that have finished.
    pub finished: BTreeSet<Routine>,
    /// The routines that have begun and not finished, each with its last system.
    pub under_way: BTreeMap<Routine, Option<Begun>>,
    /// The clock runs, in an update that has not come to its end.
    pub is_running: bool,
    /// The last value of each `enter` and `exit`, by phase and block.
    pub edges: BTreeMap<(usize, usize), bool>,
    /// The runs that each `every` owes.
    pub due: BTreeMap<usize, u64>,
    /// The arm that is entered, for each `#[next]` block.
    pub entered: BTreeMap<usize, usize>,
}

#[derive(Clone, Default)]
pub struct Unit {
    pub numbers: [u64; 2],
    pub mail: Queue,
    pub parts: [u64; 2],
}

/// What lasts only while a phase runs.
#[derive(Clone, Default)]
pub struct Locals {
    /// The unit that a loop has come to, and its part that an inner one has.
    pub unit: usize,
    pub part: usize,
    /// By block: the `i` of each loop over numbers, and the `n` of each matched expression.
    pub values: BTreeMap<usize, u64>,
    /// What `Place::Time` reads.
    pub time: u64,
}

#[derive(Clone, Default)]
pub struct Scene {
    pub variant: usize,
    pub room: [u64; 2],
    pub inbox: Queue,
    pub turn: usize,
    pub z: u64,
    pub next_turn: Option<usize>,
}

impl Simulation {
    pub fn new(spec: &Spec, layout: &Layout) -> Self {
        let mut new =
            Self { clock: Clock::new(spec.rate), scene: Scene::new(0, layout), ..Self::default() };
        for (number, queue) in new.queues.iter_mut().enumerate() {
            layout.readers(Place::Queue(number)).for_each(|call| queue.add_reader(call));
        }
        for unit in &mut new.units {
            layout.readers(Place::Mail).for_each(|call| unit.mail.add_reader(call));
        }
        spec.outputs.iter().for_each(|&queue| new.queues[queue].make_output());
        new
    }

    /// Replaces the state, and not the schedule value.
    pub fn restart(&mut self, spec: &Spec, layout: &Layout) {
        let Self { numbers, queues, units, scene, next_scene, .. } = Self::new(spec, layout);
        *self = Self { numbers, queues, units, scene, next_scene, ..std::mem::take(self) };
    }

    pub fn queue(&mut self, place: Place) -> &mut Queue {
        match place {
            Place::Queue(queue) => &mut self.queues[queue],
            Place::Inbox => &mut self.scene.inbox,
            Place::Mail => &mut self.units[self.locals.unit].mail,
            _ => panic!("not a queue"),
        }
    }

    /// What a condition inside `arms` reads.
    pub fn value(&mut self, place: Place, arms: &[Arm]) -> u64 {
        match place {
            Place::Held(queue) => self.queues[queue].held() as u64,
            Place::Time => self.locals.time,
            _ => *self.number(place, arms),
        }
    }

    /// The number that `place` means inside `arms`.
    pub fn number(&mut self, place: Place, arms: &[Arm]) -> &mut u64 {
        match place {
            Place::Counter | Place::Named => {
                let binder = arms.iter().rfind(|arm| arm.binds(place)).unwrap();
                match binder.choice().map(|choice| choice.subject) {
                    Some(Subject::Number(place) | Subject::IfLet(place)) => self.number(place, &[]),
                    Some(Subject::Slice) => self.number(Place::List(binder.position), &[]),
                    Some(Subject::Constant) => self.number(Place::Pair(1), &[]),
                    _ => self.locals.values.entry(binder.number).or_default(),
                }
            }
            Place::Part => &mut self.units[self.locals.unit].parts[self.locals.part],
            Place::Field(field) => &mut self.numbers[field],
            Place::Pair(half) => &mut self.numbers[4 + half],
            Place::List(element) => &mut self.numbers[6 + element],
            Place::ListAt(field) => &mut self.numbers[6 + self.numbers[field] as usize % 2],
            Place::Room(field) => &mut self.scene.room[field],
            Place::Unit(field) => &mut self.units[self.locals.unit].numbers[field],
            Place::Turn => &mut self.scene.z,
            Place::Queue(_) | Place::Inbox | Place::Mail | Place::Held(_) | Place::Time => {
                panic!("not a number")
            }
        }
    }

    pub fn variant(&self, subject: Subject) -> usize {
        if subject == Subject::Scene { self.scene.variant } else { self.scene.turn }
    }
}

impl Scene {
    pub fn new(variant: usize, layout: &Layout) -> Self {
        let mut scene = Self { variant, ..Self::default() };
        for call in layout.readers(Place::Inbox) {
            if layout.calls[call].variant(Subject::Scene) == Some(variant) {
                scene.inbox.add_reader(call);
            }
        }
        scene
    }

    pub fn summary(&self) -> [u64; 6] {
        let [x, y] = self.room;
        [self.variant as u64, self.turn as u64, x, y, self.z, self.inbox.held() as u64]
    }
}
