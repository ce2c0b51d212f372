//! Numbers the flags, the timers and the routines that a schedule remembers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use phases_core::PhaseKind;

use super::queues::Queues;
use crate::effects::Effects;
use crate::ids::{BlockId, CallId, FlagId, Id, IdVec, PhaseId, PhaseLoopId, SequenceId, TimerId};
use crate::ir::{Arm, Flag, Resolved, Routine, RoutineKind, Transition};
use crate::model::Moment;

#[derive(Default)]
pub(super) struct Memory {
    pub flags: IdVec<FlagId, Flag>,
    pub timers: IdVec<TimerId, PhaseLoopId>,
    /// The `#[next]` matches have the first sequences, and `Startup` and `Shutdown` the rest.
    pub sequence_count: usize,
    pub startup: Option<Rc<Routine>>,
    pub shutdown: Option<Rc<Routine>>,
    pub edges: BTreeMap<(PhaseId, BlockId), FlagId>,
    pub transitions: BTreeMap<Transition, Rc<Routine>>,
    pub matches: BTreeMap<BlockId, SceneMatch>,
    /// See [`Flag::Running`]. Only a schedule with readers that wait has it.
    pub running: Option<FlagId>,
}

pub(super) struct SceneMatch {
    pub sequence: SequenceId,
    /// The flags of its arms, and then those of the matches inside it.
    pub flags: Range<usize>,
}

impl Memory {
    pub fn new(effects: &Effects<'_>, queues: &Queues) -> Self {
        let Resolved { phases, orders, calls, blocks, .. } = effects.resolved;
        let mut memory = Self { sequence_count: effects.scene_blocks().count(), ..Self::default() };
        for (phase, order) in orders.with_ids().filter(|(_, order)| !order.calls.is_empty()) {
            match phases[phase].kind {
                PhaseKind::Startup => {
                    memory.startup = Some(memory.add_once(&order.calls, Flag::Startup))
                }
                PhaseKind::Shutdown => {
                    memory.shutdown = Some(memory.add_once(&order.calls, |_| Flag::Shutdown))
                }
                _ => {}
            }
            let every = phases[phase].loops.first().filter(|_| phases[phase].is_periodic);
            if let Some(&every) = every.filter(|&every| memory.timers.iter().last() != Some(every))
            {
                memory.timers.push(every);
            }
            let arms = order.calls.iter().flat_map(|&call| &calls[call].arms);
            for &Arm { block, .. } in arms.filter(|arm| blocks[arm.block].edge().is_some()) {
                let flag = || memory.flags.push(Flag::Edge { block, phase });
                memory.edges.entry((phase, block)).or_insert_with(flag);
            }
        }
        memory.add_scenes(effects);
        memory.running = queues.waiting().next().map(|_| memory.flags.push(Flag::Running));
        memory
    }

    fn add_once(&mut self, calls: &[CallId], flag: fn(Rc<Routine>) -> Flag) -> Rc<Routine> {
        let routine = Rc::new(Routine {
            kind: RoutineKind::Once,
            sequence: SequenceId::from_index(self.sequence_count),
            flag: FlagId::from_index(self.flags.len()),
            calls: calls.to_vec(),
        });
        self.sequence_count += 1;
        self.flags.push(flag(routine.clone()));
        routine
    }

    fn add_scenes(&mut self, effects: &Effects<'_>) {
        let blocks = effects.blocks;
        let mut end = self.flags.len();
        for (number, block) in effects.scene_blocks().enumerate() {
            let sequence = SequenceId::from_index(number);
            self.matches.insert(block, SceneMatch { sequence, flags: end..end });
            end += blocks[block].arm_count();
            for outer in blocks[block].outer.iter().map(|arm| arm.block).chain([block]) {
                self.matches.entry(outer).and_modify(|known| known.flags.end = end);
            }
        }
        let mut bodies: BTreeMap<Transition, Vec<CallId>> = BTreeMap::new();
        for (id, call) in effects.resolved.listed_calls() {
            call.transition.inspect(|&transition| bodies.entry(transition).or_default().push(id));
        }
        for (&block, SceneMatch { sequence, flags }) in &self.matches {
            let arms = flags.start..flags.start + blocks[block].arm_count();
            for scene in blocks.arms(block) {
                let flag = FlagId::from_index(self.flags.len());
                let enter = RoutineKind::Enter { arms: arms.clone(), end: flags.end };
                let both = [(Moment::Enter, enter), (Moment::Exit, RoutineKind::Exit)];
                let [enter, exit] = both.map(|(moment, kind)| {
                    let transition = Transition { moment, scene };
                    let calls = bodies.remove(&transition).unwrap_or_default();
                    let routine = Rc::new(Routine { kind, sequence: *sequence, flag, calls });
                    self.transitions.insert(transition, routine.clone());
                    routine
                });
                self.flags.push(Flag::Scene { scene, enter, exit });
            }
        }
    }

    /// The flag that says whether a scene is entered.
    pub fn scene_flag(&self, scene: Arm) -> FlagId {
        self.transitions[&Transition { moment: Moment::Enter, scene }].flag
    }
}
