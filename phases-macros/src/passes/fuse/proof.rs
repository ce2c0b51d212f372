//! The steps by which `merge` and `interchange` show that they change no result.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::refusals::{Direction, Refusal};
use super::timeline::Timeline;
use crate::effects::{Access, AccessKind, Doubt, Hindrance, History, Interleaving};
use crate::ids::CallId;
use crate::ir::{Arm, Ownership, Place, Probe, ProbeKind, Root};
use crate::model::Variable;

pub(super) type Proved = Result<(), Box<Refusal>>;

pub(super) struct Proof<'a> {
    timeline: &'a Timeline<'a>,
    doubts: Vec<Doubt>,
    /// All the accesses whose order was judged.
    judged: Vec<Access>,
}

/// Events that a pass is to change places with.
#[derive(Default)]
pub(super) struct Crossed {
    accesses: History,
    calls: Vec<CallId>,
}

impl<'a> Proof<'a> {
    pub fn new(timeline: &'a Timeline<'a>) -> Self {
        Self { timeline, doubts: Vec::new(), judged: Vec::new() }
    }

    /// No system of the loop may fail, and its header must give the same elements each time.
    pub fn check_members(&self, passes: &[usize]) -> Proved {
        let Timeline { effects, block, .. } = self.timeline;
        let mut members = passes.iter().flat_map(|&pass| self.timeline.calls(pass));
        if let Some(member) = members.find(|&call| effects.calls[call].system.is_fallible) {
            return Err(Refusal::Fallible(member).into());
        }
        if effects.blocks[*block].consumes() {
            Err(Refusal::ConsumingHeader.into())
        } else {
            Ok(())
        }
    }

    /// A pass handles the first element before the earlier ones handle the second.
    pub fn check_interleaving(
        &mut self,
        passes: &[(usize, &[Access])],
    ) -> Result<(), (usize, Box<Hindrance>)> {
        let mut interleaving =
            Interleaving::new(self.timeline.effects, Arm::first(self.timeline.block));
        for &(pass, accesses) in passes {
            interleaving.add_pass(accesses).map_err(|hindrance| (pass, hindrance))?;
            self.judged.extend_from_slice(accesses);
        }
        self.doubts.extend(interleaving.doubts);
        Ok(())
    }

    /// A block around the loop is checked once for all passes, so it must choose the same throughout
    /// the `events`.
    pub fn check_choice(&mut self, arm: Arm, events: Range<usize>) -> Proved {
        let reads = &self.timeline.effects.of_block[arm.block];
        self.check_steady(reads, events, |access| access.cause.block() != Some(arm.block))
            .map_err(|hindrance| Refusal::OuterBlock(*hindrance).into())
    }

    /// Unfused, each of the `moved` passes gets the names of a matched value anew.
    pub fn check_names(&mut self, arm: Arm, moved: &[usize], events: Range<usize>) -> Proved {
        let is_made_anew = |access: &Access| {
            let mut names = access.place.bindings();
            names.any(|name| name.arm == arm && name.ownership != Ownership::Borrowed)
        };
        let accesses = moved.iter().flat_map(|&pass| self.timeline.accesses(pass));
        let reads =
            accesses.filter(is_made_anew).map(|one| Access { kind: AccessKind::Test, ..one });
        self.check_steady(&Vec::from_iter(reads), events, |access| {
            access.cause.block() != Some(arm.block)
        })
        .map_err(|hindrance| Refusal::OuterBlock(*hindrance).into())
    }

    /// Checks that `reads` give the same before and after some events. Events that are off count too,
    /// since they could turn the loop on.
    pub fn check_steady(
        &mut self,
        reads: &[Access],
        events: Range<usize>,
        counts: impl Fn(&Access) -> bool,
    ) -> Result<(), Box<Hindrance>> {
        if reads.is_empty() {
            return Ok(());
        }
        let mut history = History::default();
        reads.iter().for_each(|read| history.add(read));
        self.judged.extend_from_slice(reads);
        for access in events.flat_map(|position| self.timeline.accesses(position)).filter(counts) {
            history.allows_ahead(&access, &mut self.doubts)?;
            self.judged.push(access);
        }
        Ok(())
    }

    /// Adds those of the `events` that can happen while the loop is on.
    pub fn cross(&mut self, crossed: &mut Crossed, events: impl Iterator<Item = usize>) {
        let timeline = self.timeline;
        for position in events.filter(|&position| !timeline.events[position].is_off) {
            crossed.calls.extend(timeline.calls(position));
            for access in timeline.accesses(position) {
                crossed.accesses.add(&access);
                self.judged.push(access);
            }
        }
    }

    /// Checks that a pass can move past all that is `crossed`.
    pub fn check_move(&mut self, pass: usize, crossed: &Crossed, direction: Direction) -> Proved {
        let calls = self.timeline.effects.calls;
        let members = self.timeline.calls(pass);
        if let Some(&other) = crossed.calls.iter().find(|&&call| calls[call].system.is_fallible) {
            return Err(Refusal::PastFallible { member: members[0], other, direction }.into());
        }
        let follows = |later: CallId, earlier: CallId| {
            calls[later].predecessors.contains(&calls[earlier].node)
        };
        for (&member, &other) in
            members.iter().flat_map(|one| crossed.calls.iter().map(move |other| (one, other)))
        {
            if direction != Direction::Later && follows(member, other) {
                return Err(Refusal::Follows { member, other }.into());
            }
            if direction != Direction::Earlier && follows(other, member) {
                return Err(Refusal::Precedes { member, other }.into());
            }
        }
        // The header comes last, so that a refusal names a system if one is to blame.
        let mut accesses = self.timeline.accesses(pass);
        accesses.sort_by_key(|access| access.cause.call().is_none());
        for access in &accesses {
            let result = crossed.accesses.allows_ahead(access, &mut self.doubts);
            result.map_err(|hindrance| Refusal::Conflict(pass, *hindrance, direction))?;
        }
        Ok(())
    }

    /// What rustc must still check.
    pub fn probes(self) -> Vec<Probe> {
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
