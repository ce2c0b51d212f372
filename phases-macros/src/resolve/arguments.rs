//! Gives each parameter its place, once all rebindings have been applied.

use std::collections::BTreeSet;
use std::rc::Rc;

use phases_core::PhaseKind;
use proc_macro2::{Delimiter, LineColumn, Span, TokenTree};

use super::rebind::Rebindable;
use super::scope::Scope;
use crate::errors::{Errors, Part};
use crate::ir::{Advice, Argument, Blocks, Call, Phases, Place, Root};
use crate::model::{Options, Segment, SegmentKind, Variable};

/// Leaves out the calls in blocks that have a mistake.
pub(super) fn resolve<'a>(
    options: &Options,
    spliced: Vec<(Call<'a>, Vec<Rebindable<'a>>)>,
    blocks: &Blocks,
    phases: &Phases<'_>,
    errors: &mut Errors,
) -> Vec<Call<'a>> {
    let in_two_methods = positions_in_two_methods(&spliced, phases);
    let mut calls = Vec::new();
    for (mut call, params) in spliced {
        if call.arms.iter().any(|arm| blocks[arm.block].is_broken) {
            errors.lose(Part::Call);
            continue;
        }
        let mut scope = Scope::inside(options, &call.arms, blocks);
        let rest = call.arms.iter().rev().find_map(|&arm| blocks.pattern(arm)?.rest);
        for param in params {
            scope.is_in_two_methods =
                !in_two_methods.is_empty() && in_two_methods.contains(&position(param.span));
            call.arguments.push(Argument {
                param: param.declared,
                place: place(param, rest, &scope).map(Rc::new),
            });
        }
        calls.push(call);
    }
    calls
}

/// A place that begins with a name in scope means that name, and not a field of the state. `rest`
/// is the `..` of a pattern around the call.
fn place(param: Rebindable<'_>, rest: Option<Span>, scope: &Scope<'_>) -> Option<Place> {
    let Rebindable { mut segments, span, is_rebound, has_root, .. } = param;
    let variable = param.declared.role.variable()?;
    let Some(first) = segments.first().filter(|_| variable == Variable::State && !has_root) else {
        return Some(scope.place(Root::Variable(variable), segments, span));
    };
    if let Some(binding) = first.as_field().and_then(|name| scope.binding(name)) {
        segments.remove(0);
        return Some(scope.place(Root::Binding(binding.clone()), segments, span));
    }
    let is_value = is_rebound && looks_like_a_value(first, scope.options);
    let advice = if is_value { Some(Advice::NotAValue) } else { rest.map(Advice::NameItInPattern) };
    Some(Place { advice, ..scope.place(Root::Variable(variable), segments, span) })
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

type Position = (String, LineColumn);

fn position(span: Span) -> Position {
    (span.file(), span.start())
}

/// Where the user's tokens stand that both `update` and `render` get, as a group's rebinding may.
fn positions_in_two_methods(
    spliced: &[(Call<'_>, Vec<Rebindable<'_>>)],
    phases: &Phases<'_>,
) -> BTreeSet<Position> {
    let positions = |is_render: bool| -> BTreeSet<Position> {
        let calls = spliced
            .iter()
            .filter(|(call, _)| (phases[call.phase].kind == PhaseKind::Render) == is_render);
        calls.flat_map(|(_, params)| params).map(|param| position(param.span)).collect()
    };
    let rendered = positions(true);
    if rendered.is_empty() { rendered } else { &rendered & &positions(false) }
}

pub(super) fn outputs(options: &Options) -> Vec<Rc<Place>> {
    let scope = Scope::inside(options, &[], &Blocks::default());
    let place = |segments: &Vec<Segment>| {
        let span = segments.first().map_or_else(Span::call_site, |first| first.token.span());
        Rc::new(scope.place(Root::Variable(Variable::State), segments.clone(), span))
    };
    options.outputs.iter().map(place).collect()
}
