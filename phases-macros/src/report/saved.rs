//! The names under which a save stores what the schedule and its queues remember.
//!
//! Old saves hold these texts, so a change to how one is made would turn every part into a new one.
//! The samples in `tests/saves` notice that.

use std::collections::BTreeMap;
use std::rc::Rc;

use phases_core::__private::{ReaderName, hash};

use crate::ids::{FlagId, IdVec, QueueId, SequenceId};
use crate::ir::{
    Arm, Blocks, Call, Flag, Form, Location, MatchBlock, Part, Place, Program, Reader, Resolved,
    Root, Routine, Step,
};
use crate::model::{Role, Segment, SegmentKind, Variable};
use crate::text;

pub struct SavedNames {
    pub flags: IdVec<FlagId, FlagName>,
    /// The packed name of each reader.
    pub readers: IdVec<QueueId, Vec<u128>>,
    /// A hash of all those.
    pub build: u32,
}

pub enum FlagName {
    Startup(RoutineName),
    Shutdown,
    Edge { edge: EdgeName, repeat: u32 },
    Scene(SceneName),
    Running,
}

/// The owned form of `phases_core`'s `Scene`, which has the meaning of the fields.
pub struct SceneName {
    pub place: String,
    pub pattern: String,
    pub context: u32,
    pub is_nested: bool,
    pub enter: RoutineName,
    pub exit: RoutineName,
}

pub struct RoutineName {
    pub sequence: SequenceId,
    pub systems: Vec<String>,
}

/// The owned form of `phases_core`'s `Edge`, which has the meaning of the fields.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EdgeName {
    pub block: String,
    pub within: String,
    pub phase: String,
    pub systems: Vec<String>,
}

pub(super) fn names(resolved: &Resolved<'_>, program: &Program) -> SavedNames {
    let Resolved { calls, blocks, phases, orders, .. } = resolved;
    let mut counts: BTreeMap<EdgeName, u32> = BTreeMap::new();
    let routine_name = |routine: &Routine| RoutineName {
        sequence: routine.sequence,
        systems: routine.calls.iter().map(|&call| system_name(&calls[call])).collect(),
    };
    let flag_name = |flag: &Flag| match *flag {
        Flag::Startup(ref routine) => FlagName::Startup(routine_name(routine)),
        Flag::Shutdown => FlagName::Shutdown,
        Flag::Running => FlagName::Running,
        Flag::Scene { scene, ref enter, ref exit } => {
            let block = &blocks[scene.block];
            let pattern =
                |arm: Arm| blocks.pattern(arm).map(|one| one.text.clone()).unwrap_or_default();
            let around = block.outer.iter().copied().chain(blocks.arms(scene.block));
            FlagName::Scene(SceneName {
                place: block
                    .matched_place()
                    .map(|one| location_name(&one.location))
                    .unwrap_or_default(),
                pattern: pattern(scene),
                context: hash(&Vec::from_iter(around.map(pattern)).join("\n")) as u32,
                is_nested: !block.outer.is_empty(),
                enter: routine_name(enter),
                exit: routine_name(exit),
            })
        }
        Flag::Edge { block, phase } => {
            let own = orders[phase].calls.iter().map(|&call| &calls[call]);
            let own = own.filter(|call| call.arms.iter().any(|arm| arm.block == block));
            let edge = EdgeName {
                block: arm_name(Arm::first(block), blocks),
                within: arms_name(&blocks[block].outer, blocks),
                phase: phases[phase].name.to_string(),
                systems: own.map(system_name).collect(),
            };
            let count = counts.entry(edge.clone()).or_default();
            *count += 1;
            FlagName::Edge { edge, repeat: *count - 1 }
        }
    };
    let readers = program.readers.map(|readers| reader_names(readers, resolved));
    let build = hash(&format!("{:?}", Vec::from_iter(readers.iter()))) as u32;
    SavedNames { flags: program.flags.iter().map(flag_name).collect(), readers, build }
}

/// Such as `state.scene.0.mode`, however the patterns on the way name its parts.
fn location_name(location: &Location) -> String {
    let step = |step: &Step| match &step.part {
        Part::Field(field) => format!(".{field}"),
        Part::Position(position) => format!(".{position}"),
        Part::Element(index) => format!("[{index}]"),
        Part::Computed(index) => format!("[{}]", index.text),
        Part::Each | Part::Somewhere { .. } | Part::Discriminant | Part::Length => ".*".into(),
    };
    location.steps.iter().map(step).fold("state".into(), |name, step| name + &step)
}

fn reader_names(readers: &[Rc<Reader>], resolved: &Resolved<'_>) -> Vec<u128> {
    let mut counts: BTreeMap<u128, u16> = BTreeMap::new();
    let packed = |reader: &Rc<Reader>| {
        let call = &resolved.calls[reader.call];
        let is_callback = call.arguments[reader.position].param.role == Role::Each;
        let name = ReaderName {
            system: &system_name(call),
            module: call.listing.path.qualifiers().last().map(|module| &*module.text),
            listing: &format!("{}{}", call.label(), if is_callback { " each" } else { "" }),
            phase: &resolved.phases[call.phase].name.text,
            blocks: &arms_name(&call.arms, &resolved.blocks),
            repeat: 0,
        };
        let count = counts.entry(name.packed()).or_default();
        let repeat = std::mem::replace(count, count.wrapping_add(1));
        ReaderName { repeat, ..name }.packed()
    };
    readers.iter().map(packed).collect()
}

/// Such as `slide::<Left>(paddles[0])`. The queues that it reads are left out, so that one can move.
fn system_name(call: &Call<'_>) -> String {
    let mut rebound: Vec<String> = Vec::new();
    for argument in call.arguments.iter().filter(|argument| !argument.param.role.reads_events()) {
        let Some((place, variable)) = argument.place.as_ref().zip(argument.param.role.variable())
        else {
            continue;
        };
        let name = place_name(place);
        if name != path_name(&Root::Variable(variable), &argument.param.segments) {
            rebound.push(name);
        }
    }
    rebound.sort();
    rebound.dedup();
    let name = format!("{}{}", call.system.name, text::of(&call.listing.written_arguments));
    if rebound.is_empty() { name } else { format!("{name}({})", rebound.join(", ")) }
}

fn place_name(place: &Place) -> String {
    path_name(&place.root, &place.segments)
}

/// Such as `paddles[0].speed`, `host.audio` or `#[state]`.
fn path_name(root: &Root, segments: &[Segment]) -> String {
    let mut name = match root {
        Root::Variable(variable) if segments.is_empty() => return format!("#[{variable}]"),
        Root::Variable(Variable::State) => String::new(),
        _ => root.word().to_owned(),
    };
    for segment in segments {
        let dot = if name.is_empty() { "" } else { "." };
        name += &match &segment.kind {
            SegmentKind::Field(field) => format!("{dot}{field}"),
            SegmentKind::Position(position) => format!("{dot}{position}"),
            SegmentKind::Element(index) => format!("[{index}]"),
            SegmentKind::Computed(index) => format!("[{index}]"),
            SegmentKind::Deref => String::new(),
        };
    }
    name
}

fn arms_name(arms: &[Arm], blocks: &Blocks) -> String {
    arms.iter().map(|&arm| arm_name(arm, blocks)).collect::<Vec<String>>().join(" / ")
}

fn arm_name(arm: Arm, blocks: &Blocks) -> String {
    let keyword = |own: &'static str| if arm.is_first() { own } else { "unless" };
    match &blocks[arm.block].form {
        Form::Condition(condition) => {
            format!("{} {}", keyword(condition.kind.word()), condition.expression.text)
        }
        Form::Match(MatchBlock { if_let: Some(text), .. }) => format!("{} {text}", keyword("if")),
        Form::Loop(loop_block) => format!("for {}", loop_block.subject.text),
        Form::Match(match_block) => {
            // The label leaves out the names that the pattern binds, which are free to change.
            let pattern = &match_block.arms[arm.position].pattern;
            let alike = match_block.arms.iter().filter(|one| one.pattern.label == pattern.label);
            let text = if alike.count() > 1 { &pattern.text } else { &pattern.label };
            format!("{} is {text}", match_block.subject.text)
        }
    }
}
