//! Shows that fusing one loop changes no result. It changes the order in four ways, and none of them
//! may matter:
//!
//! 1. The blocks around the loop are checked once, and not for each pass.
//! 2. A later pass gets the times that the first pass's phase read from the clock.
//! 3. A later pass moves ahead of all the events that were between it and the first.
//! 4. A later pass handles the first element before an earlier pass handles the second.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use phases_core::PhaseKind;

use super::refusals::{Refusal, Refuser};
use super::timeline::Timeline;
use crate::effects::{Access, AccessKind, Cause, Doubt, Hindrance, History, Interleaving};
use crate::errors::Mistake;
use crate::ids::CallId;
use crate::ir::{Arm, Ownership, Place, Probe, ProbeKind, Root};
use crate::model::{Role, Variable};

pub(super) struct Proof<'a> {
    timeline: &'a Timeline<'a>,
    doubts: Vec<Doubt>,
    /// All the accesses whose order was judged.
    judged: Vec<Access>,
}

impl<'a> Proof<'a> {
    /// Returns what rustc must still check.
    pub fn run(timeline: &'a Timeline<'a>) -> Result<Vec<Probe>, Mistake> {
        if timeline.passes.len() < 2 {
            return Ok(Vec::new());
        }
        let mut proof = Self { timeline, doubts: Vec::new(), judged: Vec::new() };
        let result = proof
            .check_members()
            .and_then(|()| proof.check_outer_blocks())
            .and_then(|()| proof.check_moves());
        result.map_err(|refusal| Refuser { timeline }.mistake(*refusal))?;
        Ok(proof.probes())
    }

    fn check_members(&self) -> Result<(), Box<Refusal>> {
        let Timeline { effects, passes, block, .. } = self.timeline;
        for call in passes.iter().flat_map(|&pass| self.timeline.calls(pass)) {
            let events = &self.timeline.events;
            let own_loop = effects.resolved.phase_of(call).loops.last().copied();
            if own_loop.is_some() && passes.iter().any(|&pass| events[pass].phase_loop != own_loop)
            {
                return Err(Refusal::OtherRate(call).into());
            }
            if effects.calls[call].system.is_fallible {
                return Err(Refusal::Fallible(call).into());
            }
        }
        let consumes =
            effects.blocks[*block].subject().is_some_and(|subject| subject.behaviour().consumes);
        if consumes { Err(Refusal::ConsumingHeader.into()) } else { Ok(()) }
    }

    /// Each block around the loop must choose the same for the last pass as for the first. The blocks
    /// outside an outer loop are left to the proof of that loop.
    fn check_outer_blocks(&mut self) -> Result<(), Box<Refusal>> {
        let timeline = self.timeline;
        let Timeline { effects, passes, block, .. } = timeline;
        let (first, last) = (passes[0], passes[passes.len() - 1]);
        let later: Vec<Access> =
            passes[1..].iter().flat_map(|&pass| timeline.accesses(pass)).collect();
        for &arm in effects.blocks[*block]
            .outer
            .iter()
            .rev()
            .take_while(|&&arm| !effects.blocks.is_loop(arm))
        {
            let (start, last_choice) =
                (timeline.choice_before(first, arm.block), timeline.choice_before(last, arm.block));
            let outer = &effects.blocks[arm.block];
            if start != last_choice && outer.consumes() {
                return Err(Refusal::ConsumingHeader.into());
            }
            let mut reads = effects.of_block[arm.block].clone();
            // Unfused, a later pass gets the names of a value anew.
            let is_made_anew = |one: &&Access| {
                one.place
                    .bindings()
                    .any(|name| name.arm == arm && name.ownership != Ownership::Borrowed)
            };
            reads.extend(
                later
                    .iter()
                    .filter(is_made_anew)
                    .map(|one| Access { kind: AccessKind::Test, ..one.clone() }),
            );
            // The pattern of a place is tested again after a system that could change it.
            let end = if outer.matched_place().is_some() { last } else { last_choice };
            self.check_steady(&reads, start..end, |access| access.cause.block() != Some(arm.block))
                .map_err(|hindrance| Refusal::OuterBlock(*hindrance))?;
        }
        Ok(())
    }

    /// Checks that `reads` give the same before and after some events. Events that are off count too,
    /// since they could turn the loop on.
    fn check_steady(
        &mut self,
        reads: &[Access],
        events: Range<usize>,
        counts: impl Fn(&Access) -> bool,
    ) -> Result<(), Box<Hindrance>> {
        let mut history = History::default();
        reads.iter().for_each(|read| history.add(read));
        self.judged.extend_from_slice(reads);
        for access in events.flat_map(|position| self.timeline.accesses(position)).filter(counts) {
            history.allows_ahead(&access, &mut self.doubts)?;
            self.judged.push(access);
        }
        Ok(())
    }

    fn check_moves(&mut self) -> Result<(), Box<Refusal>> {
        let timeline = self.timeline;
        let Timeline { effects, passes, events, .. } = timeline;
        let mut interleaving = Interleaving::new(effects, Arm::first(timeline.block));
        let mut overtaken = History::default();
        let mut overtaken_calls: Vec<CallId> = Vec::new();
        let mut previous = passes[0];
        for &pass in passes {
            let members = timeline.calls(pass);
            for position in (previous + 1..pass).filter(|&position| !events[position].is_off) {
                let calls = timeline.calls(position);
                if let Some(&other) =
                    calls.iter().find(|&&call| effects.calls[call].system.is_fallible)
                {
                    return Err(Refusal::AfterFallible { member: members[0], other }.into());
                }
                overtaken_calls.extend(calls);
                for access in timeline.accesses(position) {
                    overtaken.add(&access);
                    self.judged.push(access);
                }
            }
            previous = pass;

            for &member in &members {
                let predecessors = &effects.calls[member].predecessors;
                let is_predecessor =
                    |other: &&CallId| predecessors.contains(&effects.calls[**other].node);
                if let Some(&other) =
                    overtaken_calls.iter().filter(|_| !predecessors.is_empty()).find(is_predecessor)
                {
                    return Err(Refusal::Constraint { member, other }.into());
                }
            }
            self.check_times(pass, &members)?;
            let accesses = timeline.accesses(pass);
            // The header comes last, so that a refusal names a system if one is to blame.
            let (of_header, of_body): (Vec<&Access>, Vec<&Access>) =
                accesses.iter().partition(|one| one.cause.call().is_none());
            for access in of_body.into_iter().chain(of_header) {
                overtaken
                    .allows_ahead(access, &mut self.doubts)
                    .map_err(|hindrance| Refusal::Between(pass, *hindrance))?;
            }
            interleaving
                .add_pass(&accesses)
                .map_err(|hindrance| Refusal::Interleaved(pass, *hindrance))?;
            self.judged.extend(accesses);
        }
        self.doubts.extend(interleaving.doubts);
        Ok(())
    }

    /// A frame phase reads its times from the clock as it begins. A step reads them once.
    fn check_times(&mut self, pass: usize, members: &[CallId]) -> Result<(), Box<Refusal>> {
        let Timeline { effects, events, passes, .. } = self.timeline;
        let takes_time = |&&member: &&CallId| {
            effects.resolved.phase_of(member).kind == PhaseKind::Frame
                && [Role::Time, Role::RealTime, Role::Alpha]
                    .iter()
                    .any(|&role| effects.calls[member].needs(role))
        };
        let Some(&member) = members.iter().find(takes_time) else { return Ok(()) };
        let clock = Access::of_variable(Variable::Clock, AccessKind::Copy, Cause::Index(member));
        let phases = events[passes[0]].phase_start..events[pass].phase_start;
        self.check_steady(&[clock], phases, |access| access.place.starts_at(Variable::Clock))
            .map_err(|hindrance| Refusal::Clock(pass, *hindrance).into())
    }

    fn probes(self) -> Vec<Probe> {
        let block = &self.timeline.effects.blocks[self.timeline.block];
        let mut probes = if block.is_trusted { Vec::new() } else { separate_fields(&self.judged) };
        for doubt in self.doubts {
            probes.extend(match doubt {
                Doubt::InteriorMutability { reader, other } => {
                    Some(Probe::of_common_part(&reader.place, &other.place, ProbeKind::Reordered))
                }
                Doubt::ChangedItem(write) => {
                    let item =
                        write.place.bindings().find(|name| name.arm.block == self.timeline.block);
                    let place = item
                        .map(|item| Place::whole(Root::Binding(item.clone()), write.place.span));
                    place
                        .filter(|_| !block.is_trusted)
                        .map(|place| Probe { place, kind: ProbeKind::Lasting })
                }
            });
        }
        probes
    }
}

/// The proof takes differently named fields to be different memory. They are not if one is reached
/// through `Deref`, which the borrow checker knows.
fn separate_fields(accesses: &[Access]) -> Vec<Probe> {
    let mut fields: BTreeMap<Rc<Place>, BTreeMap<Rc<Place>, bool>> = BTreeMap::new();
    let mut places: BTreeMap<&Rc<Place>, bool> = BTreeMap::new();
    for access in accesses
        .iter()
        .filter(|access| access.place.starts_at(Variable::State) && !access.is_trusted)
    {
        *places.entry(&access.place).or_default() |= access.is_exclusive();
    }
    for (place, is_changed) in places {
        for length in 0..place.leading_members().len() {
            *fields
                .entry(place.prefix(length))
                .or_default()
                .entry(place.prefix(length + 1))
                .or_default() |= is_changed;
        }
    }
    fields.retain(|_, fields| fields.len() > 1 && fields.values().any(|&is_changed| is_changed));
    let probe = |(place, fields): (Rc<Place>, BTreeMap<Rc<Place>, bool>)| Probe {
        place,
        kind: ProbeKind::SeparateFields(fields.into_iter().collect()),
    };
    fields.into_iter().map(probe).collect()
}
