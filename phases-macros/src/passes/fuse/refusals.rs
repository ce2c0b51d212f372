//! The reasons why a loop cannot be fused, and their messages.

use super::timeline::Timeline;
use crate::effects::{Access, Cause, Hindrance};
use crate::errors::Mistake;
use crate::ids::CallId;

/// A `usize` is the position of a pass in the timeline.
pub(super) enum Refusal {
    /// The call's phase has `repeat` or `every`.
    OtherRate(CallId),
    Fallible(CallId),
    /// The loop's header, or that of a block around it, takes something out of a place.
    ConsumingHeader,
    /// A block around the loop could choose another arm between the passes.
    OuterBlock(Hindrance),
    AfterFallible {
        member: CallId,
        other: CallId,
    },
    Constraint {
        member: CallId,
        other: CallId,
    },
    /// The clock changes before the pass's phase reads it.
    Clock(usize, Hindrance),
    /// The pass cannot move ahead of an event.
    Between(usize, Hindrance),
    /// The pass cannot be interleaved with an earlier one.
    Interleaved(usize, Hindrance),
}

const OWN_LOOP: &str = "list it in a `for` of its own";
const MOVE_OUT: &str = "move that system to a phase before or after the loop's";

pub(super) struct Refuser<'a> {
    pub timeline: &'a Timeline<'a>,
}

impl Refuser<'_> {
    pub fn mistake(&self, refusal: Refusal) -> Mistake {
        let Timeline { effects, passes, .. } = self.timeline;
        let last_pass = passes[passes.len() - 1];
        let first_of = |pass: usize| self.timeline.calls(pass)[0];
        let (member, reason, help): (CallId, String, &str) = match refusal {
            Refusal::OtherRate(member) => {
                let phase = &effects.resolved.phase_of(member).name;
                (member, format!("`{phase}` does not run as often as the loop's other phases"), OWN_LOOP)
            }
            Refusal::Fallible(member) => (member, "its error would leave other elements further along".into(), OWN_LOOP),
            Refusal::ConsumingHeader => (
                first_of(last_pass),
                "a header around it takes something out of a place, so each phase gets something else".into(),
                "put the loop's systems in one phase, or remove `#[fused]`",
            ),
            Refusal::AfterFallible { member, other } => {
                (member, format!("it would run even when {} fails before it", self.name(other)), MOVE_OUT)
            }
            Refusal::Constraint { member, other } => return self.constraint(member, other),
            Refusal::OuterBlock(Hindrance::Conflict { later: write, .. })
            | Refusal::Between(_, Hindrance::Conflict { earlier: write, .. })
                if matches!(write.cause, Cause::SceneChange(_)) =>
            {
                (first_of(last_pass), format!("{} between the loop's phases", self.deed(&write)), MOVE_OUT)
            }
            Refusal::OuterBlock(hindrance) => {
                let (read, write) = parties(hindrance);
                let reader = if read.cause.block().is_some() { "a condition around the loop reads" } else { "each phase would get anew" };
                (first_of(last_pass), format!("{}, which {reader}", self.deed(&write)), MOVE_OUT)
            }
            Refusal::Clock(pass, hindrance) => {
                let (read, write) = parties(hindrance);
                let reason = format!("it takes the time, and {} before its phase begins", self.deed(&write));
                (read.cause.call().unwrap_or(first_of(pass)), reason, MOVE_OUT)
            }
            Refusal::Between(pass, hindrance) => {
                let (earlier, later) = parties(hindrance);
                let reason = format!("it {}, and {} between the loop's phases", later.action(), self.deed(&earlier));
                (self.member(pass, &later), reason, "move one of them to another phase, or remove `#[fused]`")
            }
            Refusal::Interleaved(pass, Hindrance::Filtered(write)) => (
                first_of(pass),
                format!("{}, which decides whether the loop's filter gives the element again", self.deed(&write)),
                "replace the filter with an `if` inside the loop",
            ),
            Refusal::Interleaved(pass, Hindrance::OwnedItem { earlier, later }) => (
                self.member(pass, &later),
                format!("{}, which is a copy that each phase would get anew", self.deed(&earlier)),
                "put both in one phase, or loop over references",
            ),
            Refusal::Interleaved(pass, Hindrance::Conflict { earlier, later }) => (
                self.member(pass, &later),
                format!("it {}, and {} for every element first", later.action(), self.deed(&earlier)),
                "put both in one phase, or list this one in a `for` of its own",
            ),
        };
        self.refuse(member, &reason, help)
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
