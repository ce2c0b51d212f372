//! What `PLAN` and the generated documentation say about each call.

use phases_core::__private::Row;
use phases_core::PhaseKind;

use super::access::{Index, accesses};
use super::{Call, Stage, Step};
use crate::model::{Block, Root};

/// The owned form of a [`Row`], whose documentation has the meaning of the fields.
#[derive(Default)]
pub struct Description {
    phase: String,
    name: String,
    reads: String,
    writes: String,
    follows: String,
    conditions: String,
    reasons: String,
    lags: String,
    beside: String,
    /// The calls that may run at the same time.
    pub concurrent: Vec<usize>,
}

impl Description {
    pub fn row(&self) -> Row<'_> {
        let Self { phase, name, reads, writes, follows, conditions, reasons, lags, beside, .. } =
            self;
        Row { phase, name, reads, writes, follows, conditions, reasons, lags, beside }
    }
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut unique: Vec<String> = Vec::new();
    for item in items.into_iter().map(|item| item.to_string()) {
        if !unique.contains(&item) {
            unique.push(item);
        }
    }
    unique.join("\n")
}

pub(super) fn describe(
    calls: &[Call<'_>],
    stages: &[Stage<'_>],
    blocks: &[Block],
) -> Vec<Description> {
    let places = |call: &Call<'_>, writes: bool| {
        list(
            accesses(call)
                .filter(|access| access.writes == writes)
                .map(|access| access.place.text()),
        )
    };
    let describe = |call: &Call<'_>| Description {
        phase: stages[call.phase].phase.name.clone(),
        name: call.listing.label.clone(),
        reads: places(call, false),
        writes: places(call, true),
        conditions: list(call.guards.iter().map(|guard| {
            let block = &blocks[guard.block];
            format!(
                "{} {}",
                if guard.holds { block.kind.word() } else { "unless" },
                block.condition.text
            )
        })),
        reasons: list(
            call.moved.map(|phase| format!("#[order({phase})]")).iter().chain(&call.reasons),
        ),
        ..Description::default()
    };
    let mut descriptions: Vec<Description> = calls.iter().map(describe).collect();
    let mut latest = Vec::new();
    for stage in stages {
        if stage.phase.kind == PhaseKind::Shutdown {
            latest.clear();
        }
        latest = link(&stage.steps, latest, &mut descriptions);
    }
    for description in
        descriptions.iter_mut().filter(|description| !description.concurrent.is_empty())
    {
        description.concurrent.sort_unstable();
        description.beside = list(&description.concurrent);
    }
    mark_lags(calls, stages, &mut descriptions);
    descriptions
}

/// Records what each call follows and runs beside. Takes and returns the latest calls.
fn link(steps: &[Step], mut latest: Vec<usize>, descriptions: &mut [Description]) -> Vec<usize> {
    for step in steps {
        let branches: Vec<&Vec<Step>> = match step {
            Step::Call(call) => {
                descriptions[*call].follows = list(std::mem::replace(&mut latest, vec![*call]));
                continue;
            }
            Step::Skip(_) | Step::Let { .. } => continue,
            Step::If { then, otherwise, .. } => vec![then, otherwise],
            Step::Fork(branches) => {
                let calls: Vec<Vec<usize>> =
                    branches.iter().map(|branch| calls_in(branch)).collect();
                for (branch, own) in calls.iter().enumerate() {
                    let others = calls[..branch].iter().chain(&calls[branch + 1..]).flatten();
                    own.iter()
                        .for_each(|&call| descriptions[call].concurrent.extend(others.clone()));
                }
                branches.iter().collect()
            }
        };
        let ends = branches.into_iter().map(|branch| link(branch, latest.clone(), descriptions));
        let ends: Vec<usize> = ends.filter(|ends| *ends != latest).flatten().collect();
        if !ends.is_empty() {
            latest = ends;
        }
    }
    latest
}

fn calls_in(steps: &[Step]) -> Vec<usize> {
    let mut calls = Vec::new();
    for step in steps {
        step.walk(&mut |step| {
            if let Step::Call(call) = step {
                calls.push(*call);
            }
        });
    }
    calls
}

/// A system that writes a place is not marked for it: each of a row of such systems builds on the last.
/// Nor does a writer in the other arm of an `if` count, which follows only when the arms change.
fn mark_lags(calls: &[Call<'_>], stages: &[Stage<'_>], descriptions: &mut [Description]) {
    let in_update = |(_, call): &(usize, &Call<'_>)| {
        matches!(stages[call.phase].phase.kind, PhaseKind::Frame | PhaseKind::Step)
    };
    let mut writers = Index::default();
    for (number, call) in calls.iter().enumerate().filter(in_update) {
        accesses(call)
            .filter(|access| access.writes)
            .for_each(|access| writers.add(access.place, number));
    }
    for (number, call) in calls.iter().enumerate().filter(in_update) {
        let can_follow = |&&writer: &&usize| !call.excludes(&calls[writer]);
        let reads =
            accesses(call).filter(|access| !access.writes && access.place.root == Root::State);
        descriptions[number].lags = list(reads.filter_map(|access| {
            let key = access.place.key();
            let later = writers.overlapping(&key).filter_map(|list| {
                list.iter().rev().take_while(|&&writer| writer > number).find(can_follow)
            });
            Some(format!("{} {}", later.max()?, access.place.text()))
        }));
    }
}
