//! Makes one pass of several that run equally often. That changes the order in four ways, and none of
//! them may matter:
//!
//! 1. The blocks around the loop are checked once, and not for each pass.
//! 2. Every pass gets the times that one phase read from the clock.
//! 3. Every pass moves to one *site*, past all the events between.
//! 4. A later pass handles the first element before an earlier pass handles the second.

use phases_core::PhaseKind;

use super::proof::{Crossed, Proof, Proved};
use super::refusals::{Direction, Refusal};
use super::timeline::{Timeline, rewrite};
use crate::effects::{Access, AccessKind, Cause, Effects};
use crate::ids::{BlockId, CallId};
use crate::ir::{For, Probe, Statement};
use crate::model::Variable;

pub(super) struct Merge {
    block: BlockId,
    passes: Vec<usize>,
    /// The position of the event before which the loop is to stand, or of the pass that it replaces.
    site: usize,
    /// See [`Event::open_arms`](super::timeline::Event::open_arms). At a pass, all are open.
    open_arms: usize,
    loop_statement: For,
}

/// Finds the first site at which the passes can be one loop.
pub(super) fn prove(
    timeline: &Timeline<'_>,
    passes: &[usize],
) -> Result<(Merge, Vec<Probe>), Box<Refusal>> {
    let Timeline { effects, events, block, .. } = timeline;
    let (first, last) = (passes[0], passes[passes.len() - 1]);
    let open_arms = |site: usize| {
        let is_pass = passes.binary_search(&site).is_ok();
        if is_pass { Some(effects.blocks[*block].outer.len()) } else { events[site].open_arms }
    };
    let can_stand = |&site: &usize| {
        let is_in_outer_loops =
            |open| open + timeline.outer_arms().len() >= effects.blocks[*block].outer.len();
        events[site].around == events[first].around
            && open_arms(site).is_some_and(is_in_outer_loops)
    };
    let sites = Vec::from_iter((first..=last).filter(can_stand));

    // The later the site, the less the later passes must overtake.
    let at = |site: usize| Site { timeline, passes, site };
    let hindrance = at(first).check_moves(&mut Proof::new(timeline), Direction::Earlier).err();
    let is_too_early = |&site: &usize| {
        hindrance.is_some()
            && at(site).check_moves(&mut Proof::new(timeline), Direction::Earlier).is_err()
    };
    let site = sites.get(sites.partition_point(is_too_early)).copied().unwrap_or(last);

    let mut proof = Proof::new(timeline);
    proof.check_members(passes)?;
    at(site).check_outer_blocks(&mut proof)?;
    if let Err(later) = at(site).check_moves(&mut proof, Direction::Later) {
        return Err(hindrance.unwrap_or(later));
    }
    at(site).check_moves(&mut proof, Direction::Earlier)?;
    let accesses = Vec::from_iter(passes.iter().map(|&pass| timeline.accesses(pass)));
    proof
        .check_interleaving(&Vec::from_iter(
            passes.iter().copied().zip(accesses.iter().map(Vec::as_slice)),
        ))
        .map_err(|(pass, hindrance)| Refusal::Interleaved(pass, *hindrance))?;

    let loop_statement = timeline.joined(passes);
    let open_arms = open_arms(site).unwrap_or_default();
    Ok((
        Merge { block: *block, passes: passes.to_vec(), site, open_arms, loop_statement },
        proof.probes(),
    ))
}

struct Site<'a> {
    timeline: &'a Timeline<'a>,
    passes: &'a [usize],
    site: usize,
}

impl Site<'_> {
    fn check_outer_blocks(&self, proof: &mut Proof<'_>) -> Proved {
        let Self { timeline, passes, site } = *self;
        let (first, last) = (passes[0], passes[passes.len() - 1]);
        let moved = Vec::from_iter(passes.iter().copied().filter(|&pass| pass != site));
        for &arm in timeline.outer_arms().iter().rev() {
            let outer = &timeline.effects.blocks[arm.block];
            let [start, last_choice] =
                [first, last].map(|pass| timeline.choice_before(pass, arm.block));
            if outer.consumes() && (start != last_choice || site != first) {
                return Err(Refusal::ConsumingHeader.into());
            }
            // The pattern of a place is tested again after a system that could change it.
            let is_tested_late = outer.matched_place().is_some() || site != first && site != last;
            proof.check_choice(arm, start..if is_tested_late { last } else { last_choice })?;
            proof.check_names(arm, &moved, start..last + 1)?;
        }
        Ok(())
    }

    /// Checks the passes that move in one direction, beginning with the nearest.
    fn check_moves(&self, proof: &mut Proof<'_>, direction: Direction) -> Proved {
        let (earlier, later) =
            self.passes.split_at(self.passes.partition_point(|&pass| pass < self.site));
        let moved = if direction == Direction::Earlier {
            later.to_vec()
        } else {
            earlier.iter().rev().copied().collect()
        };
        let (mut crossed, mut reached) = (Crossed::default(), self.site);
        for pass in moved {
            let between =
                (reached.min(pass)..reached.max(pass)).filter(|event| !self.passes.contains(event));
            proof.cross(&mut crossed, between);
            reached = pass;
            proof.check_move(pass, &crossed, direction)?;
            self.check_times(proof, pass)?;
        }
        Ok(())
    }

    /// A frame phase reads its times from the clock as it begins. A step reads them once.
    fn check_times(&self, proof: &mut Proof<'_>, pass: usize) -> Proved {
        let Timeline { effects, events, .. } = self.timeline;
        let takes_time = |&member: &CallId| {
            effects.resolved.phase_of(member).kind == PhaseKind::Frame
                && effects.calls[member].needs_a_time()
        };
        let Some(member) = self.timeline.calls(pass).into_iter().find(takes_time) else {
            return Ok(());
        };
        let clock = Access::of_variable(Variable::Clock, AccessKind::Copy, Cause::Index(member));
        let [own, of_site] = [pass, self.site].map(|event| events[event].phase_start);
        proof
            .check_steady(&[clock], own.min(of_site)..own.max(of_site), |access| {
                access.place.starts_at(Variable::Clock)
            })
            .map_err(|hindrance| Refusal::Clock(pass, *hindrance).into())
    }
}

impl Merge {
    /// `prune` removes the empty blocks that this leaves.
    pub fn apply(self, stretch: &mut Vec<Statement>, effects: &Effects<'_>) {
        let Self { block, passes, site, open_arms, loop_statement } = self;
        let closed = &effects.blocks[block].outer[open_arms..];
        let mut merged = Some(loop_statement.inside(closed, effects.resolved));
        rewrite(stretch, block, &mut 0, &mut |position, statement| {
            let kept = (!passes.contains(&position)).then_some(statement);
            merged.take_if(|_| position == site).into_iter().chain(kept).collect()
        });
    }
}
