//! Rebinding: `system(key = place)`, `group(key = place)` and `group(state = place)`.
//!
//! Inner rebindings are applied first. A key then means the field that a place now begins with, so
//! a group's users see the names that the group's list gives, not those of its members.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proc_macro2::Span;

use crate::errors::{Errors, Mistake};
use crate::ids::NodeId;
use crate::ir::{Binding, Expression};
use crate::model::{Found, Name, Node, Nodes, Options, Param, Rebinding, Role, Segment, Variable};
use crate::suggest;

/// A place that a parameter or a header wants, on its way out through the listings around it.
pub(super) struct Wanted<'a> {
    /// `None` for a header, and once a parameter has been rebound. Until then its name is a key for it.
    param: Option<&'a Param>,
    pub variable: Variable,
    /// The path from the variable.
    pub segments: Vec<Segment>,
    pub indices: Vec<Rc<Expression>>,
    pub span: Span,
    pub is_rebound: bool,
    /// The place was written with its variable, as `state.score` is, and so means no pattern's name.
    pub has_root: bool,
}

/// What a key stands for in a place. If several keys fit, the first kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Replaced {
    /// The key is the parameter's name.
    WholePlace,
    FirstField,
    /// The key is `state`, `host` or `target`.
    Variable,
}

/// The right side of a rebinding.
#[derive(Clone, Copy)]
struct Value<'a> {
    variable: Variable,
    /// The variable's name, if the place begins with that.
    root: Option<&'a Segment>,
    segments: &'a [Segment],
}

/// Resolves the indices of a right side, where its entry stands.
type Indices<'a> = &'a dyn Fn(&mut [Segment]) -> Vec<Rc<Expression>>;

impl<'a> Wanted<'a> {
    /// `None` for the times, which have no place.
    pub fn of_param(param: &'a Param) -> Option<Self> {
        let variable = param.role.variable()?;
        let plain = Self::of_header(None, param.segments.clone(), Vec::new(), param.span());
        Some(Self { param: Some(param), variable, ..plain })
    }

    pub fn of_header(
        root: Option<Variable>,
        segments: Vec<Segment>,
        indices: Vec<Rc<Expression>>,
        span: Span,
    ) -> Self {
        let (variable, has_root) = (root.unwrap_or(Variable::State), root.is_some());
        Self { param: None, variable, segments, indices, span, is_rebound: false, has_root }
    }

    fn first_field(&self) -> Option<&Name> {
        self.segments.first().filter(|_| self.variable == Variable::State)?.as_field()
    }

    /// The name that the place begins with, if a pattern could bind it.
    fn free_name(&self) -> Option<&Name> {
        self.first_field().filter(|_| !self.has_root)
    }

    pub fn binding_among<'b>(&self, names: &'b [Rc<Binding>]) -> Option<&'b Rc<Binding>> {
        let name = self.free_name()?;
        names.iter().rfind(|binding| binding.name == *name)
    }

    /// On a group, a field's name counts and not the parameter's.
    fn replaced_by(
        &self,
        key: &Name,
        node: &Node,
        is_bound: &dyn Fn(&Name) -> bool,
    ) -> Option<Replaced> {
        let is_system = matches!(node.found, Found::System { .. });
        let is_named = self.param.is_some_and(|param| {
            let has_no_field =
                self.variable != Variable::State || param.role == Role::State || key.text == "self";
            (*key == param.name || key.text == param.plain_name()) && (is_system || has_no_field)
        });
        if is_named {
            Some(Replaced::WholePlace)
        } else if key.text == self.variable.word() && !names_a_field(key, node) {
            (!self.free_name().is_some_and(is_bound)).then_some(Replaced::Variable)
        } else {
            (self.first_field() == Some(key)).then_some(Replaced::FirstField)
        }
    }

    fn change(&mut self, replaced: Replaced, value: Value<'_>, indices: Indices<'_>) {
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
        self.segments = value.segments.to_vec();
        self.indices.splice(..0, indices(&mut self.segments));
        self.segments.extend(kept);
        (self.param, self.is_rebound, self.has_root) = (None, true, value.root.is_some());
    }
}

/// A system may take a field that is itself called `state`. That key then means the parameter.
fn names_a_field(key: &Name, node: &Node) -> bool {
    let Found::System { system, .. } = &node.found else { return false };
    let is_a_field = |param: &&Param| {
        param.role.variable() == Some(Variable::State) && param.role != Role::State
    };
    key.text == Variable::State.word()
        && system.params.iter().filter(is_a_field).any(|param| param.plain_name() == key.text)
}

/// What has passed through the rebindings of one listing.
#[derive(Default)]
struct Uses {
    /// The keys that would have had an effect.
    possible_keys: BTreeSet<String>,
    used: BTreeSet<Name>,
    /// The keys that name a parameter of another variable than their right side's, with those two.
    mismatched: BTreeMap<Name, (Variable, Variable)>,
}

/// Applies rebindings, and remembers which were used.
pub(super) struct Rebinder<'a> {
    pub options: &'a Options,
    pub nodes: &'a Nodes,
    uses: RefCell<BTreeMap<NodeId, Uses>>,
}

impl<'a> Rebinder<'a> {
    pub fn new(options: &'a Options, nodes: &'a Nodes) -> Self {
        Self { options, nodes, uses: RefCell::default() }
    }

    /// Applies the one rebinding of a listing that fits best, so that `f(a = b, b = a)` swaps. A mount
    /// leaves the names alone that `is_bound` accepts.
    pub fn apply(
        &self,
        id: NodeId,
        wanted: &mut Wanted<'_>,
        is_bound: &dyn Fn(&Name) -> bool,
        indices: Indices<'_>,
    ) {
        let node = &self.nodes[id];
        if node.listing.rebindings.is_empty() || wanted.variable == Variable::Clock {
            return;
        }
        let mut all_uses = self.uses.borrow_mut();
        let uses = all_uses.entry(id).or_default();
        let own_key = wanted.first_field().map(|field| &*field.text);
        uses.possible_keys
            .extend(own_key.or(wanted.param.map(Param::plain_name)).map(String::from));
        let mut fitting = Vec::new();
        for Rebinding { key, segments } in &node.listing.rebindings {
            let Some(replaced) = wanted.replaced_by(key, node, is_bound) else { continue };
            let value = self.value(segments, wanted.variable);
            if value.variable == wanted.variable {
                uses.used.insert(key.clone());
                fitting.push((replaced, value));
            } else {
                uses.mismatched.entry(key.clone()).or_insert((wanted.variable, value.variable));
            }
        }
        // An index may have names of its own to look up.
        drop(all_uses);
        if let Some((replaced, value)) = fitting.into_iter().min_by_key(|&(replaced, _)| replaced) {
            wanted.change(replaced, value, indices);
        }
    }

    /// `state`, `host` and `target` mean what they do in a condition. If the schedule lacks the `wanted`
    /// variable, a later check says so.
    fn value<'s>(&self, segments: &'s [Segment], wanted: Variable) -> Value<'s> {
        let named = segments[0].as_field().and_then(|name| {
            self.options.variable_named(name).or((wanted.word() == name.text).then_some(wanted))
        });
        match named {
            Some(variable) => Value { variable, root: segments.first(), segments: &segments[1..] },
            None => Value { variable: Variable::State, root: None, segments },
        }
    }

    /// Reports the rebindings of a listing that nothing has used. If the listing is not `complete`, one
    /// may be meant for a system that is missing.
    pub fn check(&self, id: NodeId, is_complete: bool, errors: &mut Errors) {
        let (node, uses) =
            (&self.nodes[id], self.uses.borrow_mut().remove(&id).unwrap_or_default());
        for rebinding in node.listing.rebindings.iter().filter(|one| !uses.used.contains(&one.key))
        {
            match uses.mismatched.get(&rebinding.key) {
                Some(&(wanted, given)) => errors.add(wrong_variable(rebinding, wanted, given)),
                None if is_complete => errors.add(unused(node, &rebinding.key, &uses)),
                None => {}
            }
        }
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

fn unused(node: &Node, key: &Name, uses: &Uses) -> Mistake {
    let label = &node.listing.label;
    let is_mount = key.text == Variable::State.word();
    let problem = match node.found {
        _ if is_mount => format!("`{label}` takes nothing from the state, so it cannot be mounted"),
        Found::System { .. } => format!("`{label}` has no parameter `{key}` to rebind"),
        _ => format!("no system in `{label}` uses `{key}`"),
    };
    let keys: Vec<&str> = uses.possible_keys.iter().map(String::as_str).collect();
    let help = if keys.is_empty() || is_mount {
        "remove the binding".into()
    } else {
        suggest::choose(&key.text, "names to rebind", &keys)
    };
    Mistake::new(key.span(), problem, help)
}
