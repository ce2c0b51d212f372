//! The manual's rules for which schedules compile. They refuse a few that would.
//!
//! Which loops can be fused is left to the macro. The test checks that those it accepts are right.

use crate::layout::{Arm, Call, Header, Layout};
use crate::phase_order::{Phase, Runs};
use crate::spec::{Elements, Iteration, Param, ParamKind, Place, Spec, Style, Subject};

pub fn is_valid(spec: &Spec, layout: &Layout) -> bool {
    layout.calls.iter().all(|call| suits_phase(spec, layout, call) && has_its_names(layout, call))
        && layout.blocks.iter().all(|arms| block_is_valid(arms))
        && layout.phases.iter().all(|phase| splits_are_valid(layout, phase))
        && !layout.calls.iter().any(|call| is_retested_after_its_own_change(layout, call))
        && layout.blocks.iter().all(|arms| has_its_steps(layout, arms))
        && !has_repeat(layout)
        && layout.calls.iter().all(|call| is_heard(layout, call))
        && declarations_are_valid(spec, layout)
}

/// `#[system]` checks a system in its own phase, even if no schedule runs it there.
fn declarations_are_valid(spec: &Spec, layout: &Layout) -> bool {
    spec.systems.iter().enumerate().all(|(system, declared)| {
        let call = Call {
            system,
            phase: layout.phases.iter().position(|phase| phase.name == declared.phase).unwrap(),
            params: declared.params.clone(),
            ..Call::default()
        };
        suits_phase(spec, layout, &call)
    })
}

fn suits_phase(spec: &Spec, layout: &Layout, call: &Call) -> bool {
    let runs = layout.phases[call.phase].runs;
    let runs_once = matches!(runs, Runs::Startup | Runs::Shutdown);
    let is_render = runs == Runs::Render;
    let may_take = |param: &Param| match param.kind {
        ParamKind::Copy | ParamKind::Read | ParamKind::Time => true,
        ParamKind::RealTime => runs != Runs::InStep,
        ParamKind::Target => is_render,
        // A chain of more than 16 changes goes on when the next update starts.
        ParamKind::NextScene | ParamKind::NextTurn | ParamKind::WholeState
            if spec.style == Style::OnlySteps =>
        {
            call.moment.is_none()
        }
        kind if kind.reads_events() => !is_render && !runs_once && call.moment.is_none(),
        _ => !is_render,
    };
    let may_be_in = |arm: &Arm| match arm.as_loop().map(|header| header.over) {
        Some(Elements::Units(iteration)) => !is_render || iteration == Iteration::Place,
        Some(_) => true,
        None => !(runs_once || is_render && arm.header.is_edge()),
    };
    let clashes = |at: usize| call.params[..at].iter().any(|&other| clash(call.params[at], other));
    call.params.iter().all(may_take)
        && call.arms.iter().all(may_be_in)
        && !(call.is_parallel && can_end_early(spec, call))
        && !(0..call.params.len()).any(clashes)
}

/// The names that are bound outside an `exit` do not count.
fn is_in_scope(place: Place, arms: &[Arm]) -> bool {
    let inside = &arms[arms.iter().rposition(Arm::is_exit).unwrap_or(0)..];
    !place.is_name() || inside.iter().any(|arm| arm.binds(place))
}

fn uses_name(param: Param) -> bool {
    param.kind == ParamKind::NextTurn || param.place.is_some_and(Place::is_name)
}

fn is_in_unit_loop(arms: &[Arm]) -> bool {
    arms.iter().any(|arm| arm.binds(Place::Unit(0)))
}

fn has_its_names(layout: &Layout, call: &Call) -> bool {
    let is_read = |queue: Place| {
        layout.readers(queue).any(|reader| {
            queue != Place::Inbox
                || layout.calls[reader].variant(Subject::Scene) == call.variant(Subject::Scene)
        })
    };
    let borrowed =
        call.binder(Place::Named).and_then(Arm::choice).map(|one| one.subject.borrowed());
    let is_borrowed = |place: Place| {
        let index = if let Place::ListAt(field) = place { Place::Field(field) } else { place };
        borrowed.iter().flatten().any(|&one| one == place || one == index)
    };
    let places = call.params.iter().filter_map(|param| param.place);
    let takes_name_beside_its_place =
        places.clone().any(|place| place == Place::Named) && places.clone().any(is_borrowed);
    !takes_name_beside_its_place
        && call.params.iter().all(|param| match (param.kind, param.place) {
            (ParamKind::WholeState, _) => {
                let borrows_state =
                    |arm: &Arm| !arm.binds(Place::Counter) && arm.as_loop().is_some();
                !call.arms.iter().any(borrows_state)
            }
            (ParamKind::NextTurn, _) => is_in_scope(Place::Inbox, &call.arms),
            (ParamKind::Writer, Some(queue)) if queue.is_name() && !is_read(queue) => false,
            (_, place) => place.is_none_or(|place| is_in_scope(place, &call.arms)),
        })
}

/// Whether each queue that the call sends to has no reader, or a sender and a reader that can be on
/// together.
fn is_heard(layout: &Layout, call: &Call) -> bool {
    let mut queues =
        call.params.iter().filter_map(|one| one.place).filter(|&one| call.sends_to(one));
    queues.all(|queue| {
        let is_same = |other: &&Call| {
            queue != Place::Inbox || other.variant(Subject::Scene) == call.variant(Subject::Scene)
        };
        let readers = || layout.readers(queue).map(|reader| &layout.calls[reader]).filter(is_same);
        let mut senders = layout.calls.iter().filter(|other| other.sends_to(queue)).filter(is_same);
        readers().next().is_none()
            || senders.any(|sender| readers().any(|reader| can_be_on_together(sender, reader)))
    })
}

fn can_be_on_together(first: &Call, second: &Call) -> bool {
    let mut arms = first.arms.iter().zip(&second.arms);
    arms.all(|(one, other)| one.number != other.number || one.position == other.position)
}

/// Takes the block's first arm, after those around it.
fn block_is_valid(arms: &[Arm]) -> bool {
    let (own, outer) = arms.split_last().unwrap();
    let mut loops = outer.iter().filter_map(Arm::as_loop);
    match own.header {
        Header::Condition(block) => {
            is_in_scope(block.place, outer) && !(own.header.is_edge() && loops.next().is_some())
        }
        Header::For(header) => {
            let has_elements = match header.over {
                Elements::Units(_) => !is_in_unit_loop(outer),
                Elements::Parts => {
                    is_in_unit_loop(outer) && !outer.iter().any(|arm| arm.binds(Place::Part))
                }
                Elements::Range(place) => is_in_scope(place, outer),
                Elements::Copies => true,
            };
            let may_be_fused = loops.all(|outer| outer.fused.is_some())
                && !outer.iter().any(|arm| arm.header.is_edge());
            has_elements && (header.fused.is_none() || may_be_fused)
        }
        Header::Match(choice) => {
            let is_inside = |subjects: &[Subject]| {
                outer.iter().filter_map(Arm::choice).any(|one| subjects.contains(&one.subject))
            };
            let has_subject = match choice.subject {
                Subject::Scene | Subject::AnyRoom => {
                    !is_inside(&[Subject::Scene, Subject::AnyRoom])
                }
                Subject::Turn => is_in_scope(Place::Room(0), outer) && !is_inside(&[Subject::Turn]),
                Subject::Number(place) | Subject::IfLet(place) => {
                    !matches!(place, Place::Named | Place::Counter) && is_in_scope(place, outer)
                }
                Subject::Remainder(place) => is_in_scope(place, outer),
                Subject::Slice | Subject::Constant => true,
            };
            has_subject && choice.guard.is_none_or(|place| is_in_scope(place, arms))
        }
    }
}

/// A loop with `steps` is inside no loop without it, and has a system in the steps.
fn has_its_steps(layout: &Layout, arms: &[Arm]) -> bool {
    let (own, outer) = arms.split_last().unwrap();
    let is_of_steps =
        |call: &Call| call.is_in(own.number) && layout.phases[call.phase].runs == Runs::InStep;
    let mut outer_loops = outer.iter().filter_map(Arm::as_loop);
    !own.as_loop().is_some_and(|header| header.goes_through_steps)
        || outer_loops.all(|header| header.goes_through_steps)
            && layout.calls.iter().any(is_of_steps)
}

/// The numbers that the header of an arm's block reads.
fn header_reads(arm: &Arm) -> Vec<Place> {
    match arm.header {
        Header::Condition(block) => vec![block.place],
        Header::For(header) => match header.over {
            Elements::Units(Iteration::Filtered) => vec![Place::Unit(0)],
            _ => Vec::new(),
        },
        Header::Match(choice) => match choice.subject {
            Subject::Remainder(place) => vec![place],
            subject => subject.borrowed().into_iter().chain(choice.guard).collect(),
        },
    }
}

/// Whether the call may change `place`, other than through the `n` of the block `except`.
fn may_change(call: &Call, place: Place, except: usize) -> bool {
    call.params.iter().any(|param| match (param.kind, param.place, place) {
        (ParamKind::WholeState, ..) => true,
        (kind, queue, Place::Held(number)) => {
            queue == Some(Place::Queue(number)) && kind != ParamKind::Copy
        }
        (ParamKind::Write, Some(Place::Named), _) => !call.changes(Place::Named, except),
        (ParamKind::Write, _, Place::Named)
        | (ParamKind::Write, Some(Place::ListAt(_)), Place::List(_)) => true,
        (kind, written, _) => kind == ParamKind::Write && written == Some(place),
    })
}

/// A constraint may split a loop that uses its element, if the blocks that it cuts cannot change.
fn splits_are_valid(layout: &Layout, phase: &Phase) -> bool {
    let calls: Vec<&Call> = phase.calls.iter().map(|&call| &layout.calls[call]).collect();
    let cuts = calls.windows(2).enumerate().filter(|(_, pair)| pair[0].loop_from(0).is_some());
    cuts.into_iter().all(|(at, pair)| {
        let goes_on = |arm: &&Arm| calls[at + 1..].iter().any(|later| later.is_in(arm.number));
        let is_split = |arm: &&Arm| arm.as_loop().is_some() && !pair[1].is_in(arm.number);
        let mut cut_arms = calls[..=at]
            .iter()
            .flat_map(|call| call.arms.iter().filter(goes_on).skip_while(|arm| !is_split(arm)));
        cut_arms.all(|arm| {
            let uses_element = calls.iter().any(|call| {
                let mut names = call.params.iter().filter_map(|param| call.binder(param.place?));
                names.any(|binder| binder.number == arm.number)
            });
            let is_steady = calls.iter().all(|call| {
                !call.changes(Place::Counter, arm.number)
                    && !call.params.iter().any(|param| param.kind == ParamKind::WholeState)
                    && header_reads(arm).iter().all(|&read| !may_change(call, read, usize::MAX))
                    && !call.changes(Place::Named, arm.number)
            });
            is_steady && (arm.as_loop().is_none() || uses_element)
        })
    })
}

/// Whether the call changes an `n` in a phase where another could change it in another way. Whether
/// the arm then goes on depends on where exactly its pattern is tested again.
fn is_retested_after_its_own_change(layout: &Layout, call: &Call) -> bool {
    let Some(arm) = call.binder(Place::Named) else { return false };
    let borrowed = arm.choice().unwrap().subject.borrowed();
    call.changes(Place::Named, arm.number)
        && layout.phases[call.phase].calls.iter().any(|&other| {
            borrowed.iter().any(|&place| may_change(&layout.calls[other], place, arm.number))
        })
}

fn can_end_early(spec: &Spec, call: &Call) -> bool {
    let system = &spec.systems[call.system];
    system.is_fallible || system.may_panic
}

fn has_repeat(layout: &Layout) -> bool {
    // Two conditions can be alike, but two loops never are.
    let arms = |call: &Call| -> Vec<(Result<Header, usize>, usize)> {
        let block =
            |arm: &Arm| if arm.as_loop().is_none() { Ok(arm.header) } else { Err(arm.number) };
        call.arms.iter().map(|arm| (block(arm), arm.position)).collect()
    };
    layout.calls.iter().enumerate().any(|(at, call)| {
        layout.calls[..at].iter().any(|other| {
            other.system == call.system
                && other.phase == call.phase
                && other.params == call.params
                && arms(other) == arms(call)
        })
    })
}

/// Whether one system cannot have both parameters.
fn clash(first: Param, second: Param) -> bool {
    use ParamKind::{Copy, EachByValue, Read, WholeState};
    let indexes_by = |indexed: Param, other: Param| match indexed.place {
        Some(Place::ListAt(field)) => {
            other.kind == WholeState || other.place == Some(Place::Field(field))
        }
        _ => false,
    };
    if first.kind == WholeState && uses_name(second)
        || second.kind == WholeState && uses_name(first)
    {
        return true;
    }
    if indexes_by(first, second) || indexes_by(second, first) {
        return true;
    }
    let overlaps = match (first.place, second.place) {
        (Some(Place::List(_) | Place::ListAt(_)), Some(Place::List(_) | Place::ListAt(_))) => true,
        (Some(first), Some(second)) => first == second,
        (None, None) => {
            let kinds = [first.kind, second.kind];
            first.kind == second.kind
                || kinds.contains(&WholeState) && kinds.contains(&ParamKind::NextScene)
        }
        _ => first.kind == WholeState || second.kind == WholeState,
    };
    match (first.kind, second.kind) {
        (first, second) if first.is_callback() && second.is_callback() => true,
        (first, second) if first.reads_events() && second.reads_events() => overlaps,
        (Copy | EachByValue, _) | (_, Copy | EachByValue) | (Read, Read) => false,
        _ => overlaps,
    }
}
