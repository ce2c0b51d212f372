//! Gives each parameter its place.

use std::collections::BTreeSet;
use std::rc::Rc;

use phases_core::PhaseKind;
use proc_macro2::{Delimiter, LineColumn, Span, TokenTree};

use super::rebind::{Rebinder, Wanted};
use super::scope::Scope;
use super::splice::Position;
use crate::ir::{Advice, Argument, Blocks, Call, Phases, Place};
use crate::model::{Options, Param, Segment, SegmentKind, Variable};

pub(super) fn resolve(
    calls: &mut [(Call<'_>, Position)],
    blocks: &Blocks,
    phases: &Phases,
    rebinder: &Rebinder<'_>,
) {
    for (call, position) in calls.iter_mut() {
        let (scope, rest) = (Scope::at(position, blocks, rebinder), rest_around(call, blocks));
        let argument = |param| Argument { param, place: place(param, rest, &scope) };
        call.arguments = call.system.params.iter().map(argument).collect();
        call.names_time = call.places().any(|place| place.names_time())
            || call.arms.iter().any(|arm| blocks[arm.block].names_time());
    }
    // Only now is it known which tokens each argument is printed with.
    let in_two_methods = tokens_in_two_methods(calls, phases);
    for (call, position) in calls.iter_mut().filter(|_| !in_two_methods.is_empty()) {
        let (mut scope, rest) = (Scope::at(position, blocks, rebinder), rest_around(call, blocks));
        scope.is_in_two_methods = true;
        for argument in &mut call.arguments {
            if argument
                .place
                .as_ref()
                .is_some_and(|one| in_two_methods.contains(&source_of(one.span)))
            {
                argument.place = place(argument.param, rest, &scope);
            }
        }
    }
}

/// The `..` of the innermost pattern around the call that has one.
fn rest_around(call: &Call<'_>, blocks: &Blocks) -> Option<Span> {
    call.arms.iter().rev().find_map(|&arm| blocks.pattern(arm)?.rest)
}

fn place(param: &Param, rest: Option<Span>, scope: &Scope<'_>) -> Option<Rc<Place>> {
    let mut wanted = Wanted::of_param(param)?;
    let mut place = scope.look_up(&mut wanted);
    if let Some(first) =
        place.segments.first().filter(|_| place.starts_at(Variable::State) && !wanted.has_root)
    {
        let is_value = wanted.is_rebound && looks_like_a_value(first, scope.options);
        place.advice =
            if is_value { Some(Advice::NotAValue) } else { rest.map(Advice::NameItInPattern) };
    }
    Some(place.into())
}

/// `speed = 2.5` and `speed = MAX_SPEED` are valid places, and only rustc knows that they name no field.
fn looks_like_a_value(first: &Segment, options: &Options) -> bool {
    let state = options.state.as_ref().and_then(|state| state.value.clone().into_iter().next());
    let is_tuple = matches!(state, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
    match &first.kind {
        SegmentKind::Field(name) => name.text.starts_with(char::is_uppercase),
        _ => !is_tuple,
    }
}

type Source = (String, LineColumn);

fn source_of(span: Span) -> Source {
    (span.file(), span.start())
}

/// Where the user's tokens stand that both `update` and `render` get, as a group's rebinding may.
fn tokens_in_two_methods(calls: &[(Call<'_>, Position)], phases: &Phases) -> BTreeSet<Source> {
    let sources = |is_render: bool| -> BTreeSet<Source> {
        let calls = calls.iter().map(|(call, _)| call);
        let calls =
            calls.filter(|call| (phases[call.phase].kind == PhaseKind::Render) == is_render);
        calls.flat_map(Call::places).map(|place| source_of(place.span)).collect()
    };
    let rendered = sources(true);
    if rendered.is_empty() { rendered } else { &rendered & &sources(false) }
}
