//! The reasons why a loop cannot be fused, and their messages.

use super::timeline::Timeline;
use crate::effects::{Access, Cause, Hindrance};
use crate::errors::Mistake;
use crate::ids::{CallId, PhaseLoopId};
use crate::ir::Repetition;
use crate::model::Variable;

/// Which way a pass moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Earlier,
    Later,
    /// Out of its turns, and so past the events before it and after it.
    Both(Repetition),
}

/// A `usize` is the position of a pass in the timeline.
pub(super) enum Refusal {
    Fallible(CallId),
    /// The loop's header, or that of a block around it, takes something out of a place.
    ConsumingHeader,
    /// A block around the loop could choose another arm between the passes.
    OuterBlock(Hindrance),
    PastFallible {
        member: CallId,
        other: CallId,
        direction: Direction,
    },
    /// A constraint puts the member after the other system.
    Follows {
        member: CallId,
        other: CallId,
    },
    Precedes {
        member: CallId,
        other: CallId,
    },
    /// The clock changes before the pass's phase reads it.
    Clock(usize, Hindrance),
    /// The pass cannot move past an event.
    Conflict(usize, Hindrance, Direction),
    /// The pass cannot be interleaved with an earlier one.
    Interleaved(usize, Hindrance),
    /// The pass cannot be interleaved with its own next turn.
    Repeated(usize, Hindrance, Repetition),
    /// The pass is in an `every` phase.
    Periodic(usize),
    /// The count of a `repeat` cannot be read where the loop would stand.
    Count(usize, PhaseLoopId),
    /// The loop's header, or that of a block around it, differs from turn to turn.
    NamesTime(usize),
    ChangesSteps {
        pass: usize,
        writer: CallId,
    },
}

const OWN_LOOP: &str = "list it in a `for` of its own";
const MOVE_OUT: &str = "move that system to a phase before or after the loop's";
const ONE_STEP: &str = "write `#[fused]` without `steps`";

pub(super) struct Refuser<'a> {
    pub timeline: &'a Timeline<'a>,
}

impl Refuser<'_> {
    pub fn mistake(&self, refusal: Refusal) -> Mistake {
        let Timeline { effects, passes, .. } = self.timeline;
        let first_of = |pass: usize| self.timeline.first_call(pass);
        let last = first_of(passes[passes.len() - 1]);
        let (member, reason, help): (CallId, String, String) = match refusal {
            Refusal::Fallible(member) => (member, "its error would leave other elements further along".into(), OWN_LOOP.into()),
            Refusal::ConsumingHeader => (
                last,
                "a header around it takes something out of a place, so each phase gets something else".into(),
                "put the loop's systems in one phase, or remove `#[fused]`".into(),
            ),
            Refusal::PastFallible { member, other, direction: Direction::Both(turns) } => {
                let reason = format!("{} can fail, and so end {} early", self.name(other), self.turns(turns));
                (member, reason, self.move_out_of(turns))
            }
            Refusal::PastFallible { member, other, .. } => {
                (member, format!("it would run even when {} fails before it", self.name(other)), MOVE_OUT.into())
            }
            Refusal::Follows { member, other } => return self.constraint(member, other),
            Refusal::Precedes { member, other } => (
                member,
                format!("it is to run before {}, which is not in the loop", self.name(other)),
                "remove that constraint, or move that system into the loop".into(),
            ),
            Refusal::OuterBlock(Hindrance::Conflict { later: write, .. })
            | Refusal::Conflict(_, Hindrance::Conflict { earlier: write, .. }, Direction::Earlier)
                if matches!(write.cause, Cause::SceneChange(_)) =>
            {
                (last, format!("{} between the loop's phases", self.deed(&write)), self.or_one_step(MOVE_OUT))
            }
            Refusal::OuterBlock(hindrance) => {
                let (read, write) = parties(hindrance);
                let reader = if read.cause.block().is_some() { "a condition around the loop reads" } else { "each phase would get anew" };
                (last, format!("{}, which {reader}", self.deed(&write)), self.or_one_step(MOVE_OUT))
            }
            Refusal::Clock(pass, hindrance) => {
                let (read, write) = parties(hindrance);
                let reason = format!("it takes the time, and {} before its phase begins", self.deed(&write));
                (read.cause.call().unwrap_or(first_of(pass)), reason, MOVE_OUT.into())
            }
            Refusal::Conflict(pass, hindrance, direction) => self.conflict(pass, hindrance, direction),
            Refusal::Interleaved(pass, hindrance) => self.interleaved(pass, hindrance),
            Refusal::Repeated(pass, Hindrance::Conflict { earlier, later }, turns) => {
                let shared = if earlier.writes() { earlier } else { later };
                let reason = format!("it {}, which all elements share, so each cannot go through {} on its own", shared.action(), self.turns(turns));
                (self.member(pass, &shared), reason, format!("keep that in the element, or {OWN_LOOP}"))
            }
            Refusal::Repeated(pass, hindrance, _) => self.interleaved(pass, hindrance),
            Refusal::Periodic(pass) => {
                let phase = &effects.resolved.phase_of(first_of(pass)).name;
                (first_of(pass), format!("`{phase}` has `every`, so it runs at times of its own"), OWN_LOOP.into())
            }
            Refusal::Count(pass, id) => (
                first_of(pass),
                format!("the count of {} cannot be read inside the loop's blocks", self.turns(Repetition::Repeat(id))),
                "give a constant, or a field that no header around the loop borrows".into(),
            ),
            Refusal::NamesTime(pass) => (
                first_of(pass),
                "a header around it names `time`, which differs from one step or repeat to the next".into(),
                "test `time` in an `if` inside the loop".into(),
            ),
            Refusal::ChangesSteps { pass, writer } => (
                first_of(pass),
                format!("{} writes `clock`, and so can change the steps", self.name(writer)),
                self.move_out_of(Repetition::Steps),
            ),
        };
        self.refuse(member, &reason, &help)
    }

    fn conflict(
        &self,
        pass: usize,
        hindrance: Hindrance,
        direction: Direction,
    ) -> (CallId, String, String) {
        let (other, own) = parties(hindrance);
        let (member, action, deed) = (self.member(pass, &own), own.action(), self.deed(&other));
        match direction {
            Direction::Both(Repetition::Steps) if own.place.starts_at(Variable::Clock) => {
                (member, format!("it {action}, which each step changes"), "take `Time`".into())
            }
            Direction::Both(turns) => {
                let reason = format!("it {action}, and {deed} in each of {}", self.turns(turns));
                (member, reason, self.move_out_of(turns))
            }
            _ => {
                let help = "move one of them to another phase, or remove `#[fused]`";
                (member, format!("it {action}, and {deed} between the loop's phases"), help.into())
            }
        }
    }

    fn interleaved(&self, pass: usize, hindrance: Hindrance) -> (CallId, String, String) {
        match hindrance {
            Hindrance::Filtered(write) => (
                self.timeline.first_call(pass),
                format!(
                    "{}, which decides whether the loop's filter gives the element again",
                    self.deed(&write)
                ),
                "replace the filter with an `if` inside the loop".into(),
            ),
            Hindrance::OwnedItem { earlier, later } => (
                self.member(pass, &later),
                format!("{}, which is a copy that each phase would get anew", self.deed(&earlier)),
                "put both in one phase, or loop over references".into(),
            ),
            Hindrance::Conflict { earlier, later } => (
                self.member(pass, &later),
                format!(
                    "it {}, and {} for every element first",
                    later.action(),
                    self.deed(&earlier)
                ),
                "put both in one phase, or list this one in a `for` of its own".into(),
            ),
        }
    }

    fn turns(&self, repetition: Repetition) -> String {
        match repetition {
            Repetition::Steps => "the steps".into(),
            Repetition::Repeat(id) => {
                format!("the repeats of `{}`", self.timeline.effects.resolved.phase_loops[id].name)
            }
        }
    }

    fn move_out_of(&self, repetition: Repetition) -> String {
        match repetition {
            Repetition::Steps => format!("move that system to a frame phase, or {ONE_STEP}"),
            Repetition::Repeat(_) => "move that system into the loop or out of the repeats, or give the repeated systems a `for` of their own".into(),
        }
    }

    /// With one pass left, only the steps can be in the way.
    fn or_one_step(&self, help: &str) -> String {
        if self.timeline.passes.len() == 1 {
            self.move_out_of(Repetition::Steps)
        } else {
            help.into()
        }
    }

    fn refuse(&self, member: CallId, reason: &str, help: &str) -> Mistake {
        let problem = format!("{} cannot be fused: {reason}", self.name(member));
        Mistake::new(self.timeline.effects.calls[member].entry_span, problem, help)
    }

    fn constraint(&self, member: CallId, other: CallId) -> Mistake {
        let Timeline { effects, passes, .. } = self.timeline;
        let mut members = passes.iter().flat_map(|&pass| self.timeline.calls(pass));
        let name = self.name(other);
        if !members.any(|one| effects.calls[one].item.id == effects.calls[other].item.id) {
            let reason = format!("it is to run after {name}, which is not in the loop");
            return self.refuse(
                member,
                &reason,
                "move that system to before the loop's first, or into the loop",
            );
        }
        let subjects = effects.calls[other].arms.iter().filter(|&&arm| effects.blocks.is_loop(arm));
        let place = match subjects.filter_map(|arm| effects.blocks[arm.block].subject()).next_back()
        {
            Some(subject) => format!("in the loop over `{}`", subject.text),
            None => "outside the loop".into(),
        };
        let reason =
            format!("it is to run after every {name}, also the one that is listed {place}");
        let help = "put the two systems in a `group!`, and list that in each loop; a constraint then means the member beside it";
        self.refuse(member, &reason, help)
    }

    fn name(&self, call: CallId) -> String {
        format!("`{}`", self.timeline.effects.calls[call].label())
    }

    /// The system of `pass` that makes `access`, or that stands in the block which does.
    fn member(&self, pass: usize, access: &Access) -> CallId {
        let members = self.timeline.calls(pass);
        let is_in_block = |&call: &CallId| {
            access.cause.block().is_some_and(|block| self.timeline.effects.calls[call].is_in(block))
        };
        access
            .cause
            .call()
            .or_else(|| members.iter().copied().find(is_in_block))
            .unwrap_or(members[0])
    }

    /// Such as "`fall` writes `height`".
    fn deed(&self, access: &Access) -> String {
        let action = if access.receives() {
            format!("frees events of `{}`", access.place)
        } else {
            access.action()
        };
        match access.cause {
            Cause::Param(call, _) | Cause::Index(call) => format!("{} {action}", self.name(call)),
            Cause::SceneChange(Some(call)) => {
                format!("{} can change the scene, which {action}", self.name(call))
            }
            Cause::SceneChange(None) | Cause::Schedule => format!("the schedule {action}"),
            Cause::Header(_) | Cause::Guard(_) => format!("a block's header {action}"),
        }
    }
}

/// The earlier and the later access of a hindrance.
fn parties(hindrance: Hindrance) -> (Access, Access) {
    match hindrance {
        Hindrance::Conflict { earlier, later } | Hindrance::OwnedItem { earlier, later } => {
            (earlier, later)
        }
        Hindrance::Filtered(write) => (write.clone(), write),
    }
}
