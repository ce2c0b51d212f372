//! The names under which a save stores what the schedule and its queues remember.
//!
//! Old saves hold these texts, so a change to how one is made would turn every part into a new one.
//! The samples in `tests/saves` notice that.

use std::collections::BTreeMap;

use phases_core::__private::ReaderName;

use super::context::Context;
use super::queues::Reader;
use super::{Call, Flag, PlannedPhase, Queues};
use crate::ids::{FlagId, IdVec, PhaseId, QueueId};
use crate::model::{Arm, Blocks, Form, Role};
use crate::parse::text_of;

pub struct SavedNames {
    pub flags: IdVec<FlagId, FlagName>,
    /// Each reader's, packed.
    pub readers: IdVec<QueueId, Vec<u128>>,
}

pub enum FlagName {
    Startup,
    Shutdown,
    Edge { edge: EdgeName, repeat: u32 },
    Scene(String),
}

/// The owned form of `phases_core`'s `Edge`, which has the meaning of the fields.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EdgeName {
    pub block: String,
    pub within: String,
    pub phase: String,
    pub systems: Vec<String>,
}

type Phases<'a> = IdVec<PhaseId, PlannedPhase<'a>>;

pub(super) fn names(
    context: Context<'_>,
    phases: &Phases<'_>,
    flags: &IdVec<FlagId, Flag>,
    queues: &Queues,
) -> SavedNames {
    let Context { calls, blocks, .. } = context;
    let mut counts: BTreeMap<EdgeName, u32> = BTreeMap::new();
    let flag_name = |flag: &Flag| match *flag {
        Flag::Startup => FlagName::Startup,
        Flag::Shutdown => FlagName::Shutdown,
        Flag::Scene(arm) => {
            FlagName::Scene(arms_name(&[&blocks[arm.block].outer[..], &[arm]].concat(), blocks))
        }
        Flag::Edge { block, phase } => {
            let own = phases[phase].calls.iter().map(|&call| &calls[call]);
            let own = own.filter(|call| call.arms.iter().any(|arm| arm.block == block));
            let edge = EdgeName {
                block: arm_name(Arm { block, position: 0 }, blocks),
                within: arms_name(&blocks[block].outer, blocks),
                phase: phases[phase].phase.name.to_string(),
                systems: own.map(system_name).collect(),
            };
            let count = counts.entry(edge.clone()).or_default();
            *count += 1;
            FlagName::Edge { edge, repeat: *count - 1 }
        }
    };
    SavedNames {
        flags: flags.iter().map(flag_name).collect(),
        readers: queues.readers.map(|readers| reader_names(readers.iter(), context, phases)),
    }
}

fn reader_names<'a>(
    readers: impl Iterator<Item = &'a Reader>,
    context: Context<'_>,
    phases: &Phases<'_>,
) -> Vec<u128> {
    let mut counts: BTreeMap<u128, u16> = BTreeMap::new();
    let packed = |reader: &Reader| {
        let call = &context.calls[reader.call];
        let is_callback = call.params[reader.position].role == Role::Each;
        let name = ReaderName {
            system: &system_name(call),
            module: call.listing.path.qualifiers().last().map(|module| &*module.text),
            listing: &format!("{}{}", call.label(), if is_callback { " each" } else { "" }),
            phase: &phases[call.phase].phase.name.text,
            blocks: &arms_name(&call.arms, context.blocks),
            repeat: 0,
        };
        let count = counts.entry(name.packed()).or_default();
        let repeat = std::mem::replace(count, count.wrapping_add(1));
        ReaderName { repeat, ..name }.packed()
    };
    readers.map(packed).collect()
}

/// Such as `slide::<Left>(paddles[0])`. The queues that it reads are left out, so that one can move.
fn system_name(call: &Call<'_>) -> String {
    let mut rebound: Vec<String> = Vec::new();
    for (param, declared) in call.params.iter().zip(&call.system.params) {
        let place = param.place.as_ref().map(ToString::to_string);
        if param.read_queue().is_none() && place != declared.place.as_ref().map(ToString::to_string)
        {
            rebound.extend(place);
        }
    }
    rebound.sort();
    rebound.dedup();
    let name = format!("{}{}", call.system.name, text_of(&call.listing.type_arguments()));
    if rebound.is_empty() { name } else { format!("{name}({})", rebound.join(", ")) }
}

fn arms_name(arms: &[Arm], blocks: &Blocks) -> String {
    arms.iter().map(|&arm| arm_name(arm, blocks)).collect::<Vec<String>>().join(" / ")
}

fn arm_name(arm: Arm, blocks: &Blocks) -> String {
    match &blocks[arm.block].form {
        Form::Condition(condition) => {
            let keyword = if arm.is_first() { condition.kind.word() } else { "unless" };
            format!("{keyword} {}", condition.expression.text)
        }
        Form::Loop(repetition) => format!("for {}", repetition.subject.text()),
        Form::Match(choice) => {
            // The label leaves out the names that the pattern binds, which are free to change.
            let pattern = &choice.arms[arm.position].pattern;
            let alike = choice.present_arms().filter(|(_, one)| one.pattern.label == pattern.label);
            let text = if alike.count() > 1 { &text_of(&pattern.tokens) } else { &pattern.label };
            format!("{} is {text}", choice.subject.text())
        }
    }
}
