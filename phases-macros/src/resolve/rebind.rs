//! Rebinding: `system(key = place)` and `group(key = place)`.
//!
//! Inner rebindings are applied first. A key then means the field that a place now begins with, so
//! a group's users see the names that the group's list gives, not those of its members.

use std::collections::BTreeSet;

use proc_macro2::Span;

use super::splice::Coverage;
use crate::errors::{Errors, Mistake};
use crate::model::{Found, Name, Node, Options, Param, Rebinding, Role, Segment, Variable};
use crate::suggest;

/// A parameter on its way out through the groups around its system.
pub(super) struct Rebindable<'a> {
    pub declared: &'a Param,
    /// The path from the parameter's variable.
    pub segments: Vec<Segment>,
    pub span: Span,
    /// Once a parameter has been rebound, its own name is no longer a key for it.
    pub is_rebound: bool,
    /// The place was written with its variable, as `state.score` is, and so means no pattern's name.
    pub has_root: bool,
}

/// What a key stands for in a parameter's place. If several keys fit, the first kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Replaced {
    /// The key is the parameter's name.
    WholePlace,
    /// The key is `host` or `target`.
    Variable,
    FirstField,
}

/// The right side of a rebinding.
#[derive(Clone, Copy)]
struct Value<'a> {
    variable: Variable,
    /// The variable's name, if the place begins with that.
    root: Option<&'a Segment>,
    segments: &'a [Segment],
}

impl<'a> Rebindable<'a> {
    pub fn new(declared: &'a Param) -> Self {
        let segments = declared.segments.clone();
        Self { declared, segments, span: declared.span(), is_rebound: false, has_root: false }
    }

    /// The variable that the place lies in, if the place can be rebound.
    fn variable(&self) -> Option<Variable> {
        self.declared.role.variable().filter(|&variable| variable != Variable::Clock)
    }

    fn first_field(&self) -> Option<&Name> {
        self.segments.first().filter(|_| self.variable() == Some(Variable::State))?.as_field()
    }

    /// `is_system` is false for a key on a group, where a field's name counts and not the
    /// parameter's.
    fn replaced_by(&self, key: &Name, is_system: bool) -> Option<Replaced> {
        let variable = self.variable()?;
        let is_named = *key == self.declared.name || key.text == self.declared.plain_name();
        let has_no_field =
            variable != Variable::State || self.declared.role == Role::State || key.text == "self";
        if is_named && !self.is_rebound && (is_system || has_no_field) {
            Some(Replaced::WholePlace)
        } else if variable != Variable::State {
            (key.text == variable.word()).then_some(Replaced::Variable)
        } else {
            (self.first_field() == Some(key)).then_some(Replaced::FirstField)
        }
    }

    fn change(&mut self, replaced: Replaced, value: Value<'_>) {
        let mut kept = match replaced {
            Replaced::WholePlace => Vec::new(),
            Replaced::Variable => self.segments.split_off(0),
            Replaced::FirstField => self.segments.split_off(1),
        };
        // The place must be one stretch of the user's code, or an error on it would mark pages.
        let spans =
            || value.root.into_iter().chain(value.segments).map(|segment| segment.token.span());
        if let (Some(first), Some(last)) = (spans().next(), spans().next_back()) {
            self.span = first;
            kept.iter_mut().for_each(|segment| segment.token.set_span(last));
        }
        self.segments = [value.segments, &kept].concat();
        self.is_rebound = true;
        self.has_root = value.root.is_some();
    }
}

/// Applies a node's rebindings to the parameters of its calls. They apply all at once, so that
/// `f(a = b, b = a)` swaps.
pub(super) fn apply(
    node: &Node,
    coverage: Coverage,
    mut params: Vec<&mut Rebindable<'_>>,
    options: &Options,
    errors: &mut Errors,
) {
    let is_system = matches!(node.found, Found::System { .. });
    let mut changes: Vec<Option<(Replaced, Value<'_>)>> = vec![None; params.len()];

    for rebinding in &node.listing.rebindings {
        let replaced: Vec<Option<Replaced>> =
            params.iter().map(|param| param.replaced_by(&rebinding.key, is_system)).collect();
        let named = params.iter().zip(&replaced).filter(|(_, replaced)| replaced.is_some());
        let variables: Vec<Variable> = named.filter_map(|(param, _)| param.variable()).collect();
        let value = value(&rebinding.segments, &variables, options);
        if !variables.contains(&value.variable) {
            match variables.first() {
                Some(&variable) => errors.add(wrong_variable(rebinding, variable, value.variable)),
                None if coverage == Coverage::Complete => {
                    errors.add(unused(node, rebinding, &params))
                }
                None => {}
            }
            continue;
        }
        for ((param, replaced), change) in params.iter().zip(replaced).zip(&mut changes) {
            if let Some(replaced) = replaced
                && param.variable() == Some(value.variable)
                && change.is_none_or(|(earlier, _)| replaced < earlier)
            {
                *change = Some((replaced, value));
            }
        }
    }

    for (param, change) in params.iter_mut().zip(changes) {
        if let Some((replaced, value)) = change {
            param.change(replaced, value);
        }
    }
}

/// `state`, `host` and `target` mean what they do in a condition. `wanted` has the variables of the
/// parameters that the key names. If the schedule lacks one of those, a later check says so.
fn value<'a>(segments: &'a [Segment], wanted: &[Variable], options: &Options) -> Value<'a> {
    let named = segments[0].as_field().and_then(|name| {
        options
            .variable_named(name)
            .or_else(|| wanted.iter().copied().find(|one| one.word() == name.text))
    });
    match named {
        Some(variable) => Value { variable, root: segments.first(), segments: &segments[1..] },
        None => Value { variable: Variable::State, root: None, segments },
    }
}

fn wrong_variable(rebinding: &Rebinding, wanted: Variable, given: Variable) -> Mistake {
    let key = &rebinding.key;
    let first = &rebinding.segments[0];
    let (problem, help) = if wanted == Variable::State {
        (
            format!("`{key}` is no `#[{given}]` parameter, so it cannot be rebound to the {given}"),
            format!(
                "mark it `#[{given}]`; for a field of the state that is called `{given}`, write `state.{given}`"
            ),
        )
    } else {
        let last = rebinding.segments.last().unwrap_or(first);
        (
            format!("`{key}` is a `#[{wanted}]` parameter, so it cannot be rebound to the {given}"),
            format!("name a part of the {wanted}, as in `{key} = {wanted}.{}`", last.kind),
        )
    };
    Mistake::new(first.token.span(), problem, help)
}

fn unused(node: &Node, rebinding: &Rebinding, params: &[&mut Rebindable<'_>]) -> Mistake {
    let key = &rebinding.key;
    let label = &node.listing.label;
    let problem = match node.found {
        Found::System { .. } => format!("`{label}` has no parameter `{key}` to rebind"),
        _ => format!("no system in `{label}` uses `{key}`"),
    };
    let mut keys = BTreeSet::new();
    for param in params.iter().filter(|param| param.variable().is_some()) {
        keys.insert(param.first_field().map_or(param.declared.plain_name(), |field| &field.text));
    }
    let help = if keys.is_empty() {
        "remove the binding".into()
    } else {
        suggest::choose(&key.text, "names to rebind", &Vec::from_iter(keys))
    };
    Mistake::new(key.span(), problem, help)
}
