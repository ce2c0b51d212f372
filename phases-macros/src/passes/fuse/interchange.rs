//! Takes a pass out of the `repeat` or the steps around it, so that each element goes through all the
//! turns before the next element does:
//!
//! ```text
//! for time in turns {                        for body in bodies {
//!     for body in bodies { fall }      =>        for time in turns { fall }
//!     count                                  }
//! }                                          for time in turns { count }
//! ```
//!
//! The proof is that of `merge`, for a pass that follows itself. It must also commute with all else in
//! a turn, whether that comes before it or after it.

use super::proof::{Crossed, Proof};
use super::refusals::{Direction, Refusal};
use super::timeline::{Timeline, rewrite};
use crate::effects::{Effects, borrows_overlap};
use crate::ids::BlockId;
use crate::ir::{Arm, Block, For, Local, PhaseRun, Probe, Repetition, Statement, Turns, calls_in};

pub(super) struct Interchange {
    block: BlockId,
    pass: usize,
    /// The position of the statement that repeats the pass.
    around: usize,
    closed_arms: Vec<Arm>,
    loop_statement: For,
}

pub(super) fn prove(
    timeline: &Timeline<'_>,
    pass: usize,
    around: usize,
) -> Result<(Interchange, Vec<Probe>), Box<Refusal>> {
    let Timeline { effects, events, block, .. } = timeline;
    let (repetition, declaration) = repetition(timeline, pass, around)?;
    let mut loop_statement = timeline.joined(&[pass]);
    loop_statement.before.extend(declaration);
    loop_statement.body = vec![Statement::Turns(repetition, loop_statement.body)];

    let mut proof = Proof::new(timeline);
    proof.check_members(&[pass])?;
    let is_in_turn = |&position: &usize| timeline.all_around(position).any(|outer| outer == around);
    let turn = Vec::from_iter((around..events.len()).filter(is_in_turn));
    let range = turn[0]..turn[turn.len() - 1] + 1;
    check_headers(timeline, pass, &loop_statement)?;
    for &arm in timeline.outer_arms().iter().rev() {
        proof.check_choice(arm, range.clone())?;
        proof.check_names(arm, &[pass], range.clone())?;
    }
    if repetition == Repetition::Steps {
        let mut calls = range
            .clone()
            .filter(|&event| !events[event].is_off)
            .flat_map(|event| timeline.calls(event));
        if let Some(writer) = calls.find(|&call| effects.writes_clock([call])) {
            return Err(Refusal::ChangesSteps { pass, writer }.into());
        }
    }
    let mut crossed = Crossed::default();
    proof.cross(&mut crossed, [around].into_iter().chain(range).filter(|&event| event != pass));
    proof.check_move(pass, &crossed, Direction::Both(repetition))?;
    let accesses = effects.of_statement(&Statement::For(loop_statement.clone()));
    proof
        .check_interleaving(&[(pass, &accesses), (pass, &accesses)])
        .map_err(|(_, hindrance)| Refusal::Repeated(pass, *hindrance, repetition))?;

    let closed_arms = timeline.outer_arms().to_vec();
    Ok((Interchange { block: *block, pass, around, closed_arms, loop_statement }, proof.probes()))
}

/// What the statement at `around` repeats by, and the local that the loop then needs.
fn repetition(
    timeline: &Timeline<'_>,
    pass: usize,
    around: usize,
) -> Result<(Repetition, Option<Statement>), Box<Refusal>> {
    let declared = |repetition| (repetition, Some(Statement::Declare(Local::Turns(repetition))));
    let id = match timeline.events[around].statement {
        Statement::PhaseLoop(run) => run.id,
        &Statement::Turns(repetition, _) => return Ok((repetition, None)),
        _ => return Ok(declared(Repetition::Steps)),
    };
    match &timeline.effects.resolved.phase_loops[id].turns {
        Turns::Every { .. } => Err(Refusal::Periodic(pass).into()),
        Turns::Repeat(_) => Ok((Repetition::Repeat(id), None)),
        Turns::Counted(count) if count.is_repeatable() => Ok(declared(Repetition::Repeat(id))),
        Turns::Counted(_) => Err(Refusal::Count(pass, id).into()),
    }
}

/// The loop's header and the blocks around it are evaluated once, outside the turns. The counts are read
/// inside those blocks.
fn check_headers(
    timeline: &Timeline<'_>,
    pass: usize,
    loop_statement: &For,
) -> Result<(), Box<Refusal>> {
    let effects = timeline.effects;
    let outer = || timeline.outer_arms().iter().map(|arm| &effects.blocks[arm.block]);
    if outer().any(Block::consumes) {
        return Err(Refusal::ConsumingHeader.into());
    }
    if outer().chain([&effects.blocks[timeline.block]]).any(Block::names_time) {
        return Err(Refusal::NamesTime(pass).into());
    }
    let values = outer().filter_map(|block| block.subject()?.as_value());
    let lent = Vec::from_iter(
        values
            .filter(|value| value.borrows_mutably() || value.behaviour.calls_unknown_code)
            .flat_map(|value| value.places()),
    );
    for statement in &loop_statement.before {
        let &Statement::Declare(Local::Turns(Repetition::Repeat(id))) = statement else { continue };
        let reads = effects.of_head(statement);
        if reads.iter().any(|read| lent.iter().any(|place| borrows_overlap(place, &read.place))) {
            return Err(Refusal::Count(pass, id).into());
        }
    }
    Ok(())
}

impl Interchange {
    /// The loop stands before a `repeat`. It stands after the steps, whose number is known only then.
    pub fn apply(self, stretch: &mut Vec<Statement>, effects: &Effects<'_>) {
        let Self { block, pass, around, closed_arms, loop_statement } = self;
        let phase = effects.calls[calls_in(&loop_statement.body)[0]].phase;
        let mut moved = vec![loop_statement.inside(&closed_arms, effects.resolved)];
        rewrite(stretch, block, &mut 0, &mut |position, mut statement| {
            if position != around {
                return Vec::from_iter((position != pass).then_some(statement));
            }
            let body = std::mem::take(&mut moved);
            let in_phase =
                |reads_clock, body| Statement::Phase(PhaseRun { phase, reads_clock, body });
            match &mut statement {
                Statement::Steps(steps) => {
                    // It must come before the notes of what the steps have sent.
                    let notes =
                        steps.after.partition_point(|one| matches!(one, Statement::Phase(_)));
                    steps.after.insert(notes, in_phase(false, body));
                    vec![statement]
                }
                Statement::PhaseLoop(run) => vec![in_phase(run.reads_clock, body), statement],
                _ => body.into_iter().chain([statement]).collect(),
            }
        });
    }
}
