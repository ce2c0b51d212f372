//! Places: a variable or a name of a pattern, and a path into it.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use proc_macro2::{Ident, Span};

use super::{Arm, Binding, Expression, Location, Origin, Part, Step};
use crate::model::{Options, Segment, SegmentKind, Variable, path_text};

/// Such as `state.world.bodies[1]`. Two places are equal if they are written the same way.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    pub segments: Vec<Segment>,
    /// The expression of each computed index among the segments.
    pub indices: Vec<Rc<Expression>>,
    pub location: Location,
    /// Where the root is taken to stand in the user's code.
    pub span: Span,
    /// The same tokens of the user's are printed in both `update` and `render`. The root is then
    /// printed as `(*state)`, so that a wrong field is one error, and not one on `&mut Game` and
    /// another on `&Game`.
    pub is_in_two_methods: bool,
    /// What to add to rustc's error if the state lacks the first field.
    pub advice: Option<Advice>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    Variable(Variable),
    Binding(Rc<Binding>),
}

#[derive(Clone, Copy, Debug)]
pub enum Advice {
    /// The rebinding looks like `speed = 2.5` or `speed = MAX_SPEED`.
    NotAValue,
    /// A pattern around the system leaves fields to the `..` at this span.
    NameItInPattern(Span),
}

impl Place {
    pub fn new(
        root: Root,
        segments: Vec<Segment>,
        indices: Vec<Rc<Expression>>,
        span: Span,
    ) -> Self {
        let mut location = match &root {
            Root::Variable(variable) => Location::at(Origin::Variable(*variable)),
            Root::Binding(binding) => binding.location.clone(),
        };
        let mut computed = indices.iter().cloned();
        let parts = segments.iter().filter_map(|segment| match &segment.kind {
            SegmentKind::Field(name) => Some(Part::Field(name.clone())),
            SegmentKind::Position(position) => Some(Part::Position(*position)),
            SegmentKind::Element(index) => Some(Part::Element(*index)),
            SegmentKind::Computed(_) => {
                computed.next().filter(|index| !index.behaviour.is_full_range).map(Part::Computed)
            }
            SegmentKind::Deref => None,
        });
        location.steps.extend(parts.map(|part| Step { part, variants: Default::default() }));
        Self { root, segments, indices, location, span, is_in_two_methods: false, advice: None }
    }

    pub fn whole(root: Root, span: Span) -> Rc<Self> {
        Rc::new(Self::new(root, Vec::new(), Vec::new(), span))
    }

    /// The part of this place at `location`, which no user can write. It is shown as the whole.
    pub fn narrowed(&self, location: Location) -> Rc<Self> {
        Rc::new(Self { location, ..self.clone() })
    }

    /// The root and the first `count` segments, which must be fields.
    pub fn prefix(&self, count: usize) -> Rc<Self> {
        Rc::new(Self::new(
            self.root.clone(),
            self.segments[..count].to_vec(),
            Vec::new(),
            self.span,
        ))
    }

    /// The segments before the first index or `*`. The borrow checker tells only these apart.
    pub fn leading_members(&self) -> &[Segment] {
        &self.segments[..self.segments.iter().take_while(|segment| segment.is_member()).count()]
    }

    /// The places that the indices read.
    pub fn index_reads(&self) -> impl Iterator<Item = &Rc<Self>> {
        self.indices.iter().flat_map(|index| index.places())
    }

    /// Whether an index names `time`.
    pub fn names_time(&self) -> bool {
        self.indices.iter().any(|index| index.behaviour.names_time)
    }

    pub fn binding(&self) -> Option<&Rc<Binding>> {
        match &self.root {
            Root::Binding(binding) => Some(binding),
            Root::Variable(_) => None,
        }
    }

    /// The name that the place begins with, and those that this name is reached through.
    pub fn bindings(&self) -> impl Iterator<Item = &Rc<Binding>> {
        self.binding().into_iter().flat_map(|own| std::iter::once(own).chain(&own.ancestors))
    }

    /// The arm whose pattern binds the root.
    pub fn arm(&self) -> Option<Arm> {
        self.binding().map(|binding| binding.arm)
    }

    /// The place that the root was matched in.
    pub fn matched_place(&self) -> Option<&Rc<Self>> {
        self.binding()?.subject.as_place()
    }

    /// This place, the place that its root was matched in, and so on outwards.
    pub fn and_matched_places(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.matched_place().map(|outer| &**outer))
    }

    /// Whether the place is reached through a name that `arm` binds.
    pub fn is_through(&self, arm: Arm) -> bool {
        self.bindings().any(|binding| binding.arm == arm)
    }

    /// Whether all of the place belongs to one element of the loop `arm`, in which it is used.
    pub fn is_in_element(&self, arm: Arm) -> bool {
        self.binding().is_some_and(|binding| binding.element_of.contains(&arm))
    }

    pub fn starts_at(&self, variable: Variable) -> bool {
        self.root == Root::Variable(variable)
    }

    /// Whether the place may be a part of that variable.
    pub fn is_in(&self, variable: Variable) -> bool {
        self.location.in_variables().iter().any(|one| one.origin == Origin::Variable(variable))
    }

    /// Whether the place is a part of the state, and always the same part.
    pub fn is_fixed_in_state(&self) -> bool {
        self.is_in(Variable::State) && self.indices.iter().all(|index| index.is_constant())
    }

    /// As a condition would write it.
    pub fn as_expression(&self) -> String {
        path_text(self.root.word(), &self.segments)
    }

    /// As the plan and the debugger write it, such as `scene.Run.player` or `bodies[*].x`.
    pub fn serde_paths(&self) -> Vec<String> {
        let Some(binding) = self.binding() else { return vec![self.to_string()] };
        let Some(source) = binding.subject.source() else {
            // A name of a value stands for all that the value was made from.
            let mut seen = BTreeSet::new();
            let sources = binding.subject.places().filter(|source| seen.insert(*source));
            let mut paths: Vec<String> = sources.flat_map(|source| source.serde_paths()).collect();
            paths.dedup();
            return paths;
        };
        let way = &binding.serde_path;
        let extended = |start: String| match start.as_str() {
            "#[state]" if way.is_empty() && self.segments.is_empty() => start,
            "#[state]" => path_text(way.trim_start_matches('.'), &self.segments),
            _ => path_text(&(start + way), &self.segments),
        };
        source.serde_paths().into_iter().map(extended).collect()
    }

    /// The same place, for an error that is to point at `span`.
    pub fn shown_at(&self, span: Span) -> Rc<Self> {
        let mut place = Self { span, ..self.clone() };
        place.segments.iter_mut().for_each(|segment| segment.token.set_span(span));
        Rc::new(place)
    }
}

impl Root {
    /// The name of the variable, as the user writes it.
    pub fn word(&self) -> &str {
        match self {
            Self::Variable(variable) => variable.word(),
            Self::Binding(binding) => &binding.name.text,
        }
    }

    /// The variable in the generated code, for an error that is to point at `span`. The state, the
    /// host and the target have the hygiene of their keys, even if a user's macro wrote those.
    pub fn ident(&self, options: &Options, span: Span) -> Ident {
        let mut ident = match self {
            Self::Binding(binding) => binding.ident.clone(),
            Self::Variable(variable) => options
                .key_of(*variable)
                .map_or_else(|| Ident::new(variable.word(), span), |keyed| keyed.key.clone()),
        };
        ident.set_span(ident.span().located_at(span));
        ident
    }
}

order_by!(Place, |place| (
    &place.root,
    Vec::from_iter(place.segments.iter().map(|one| &one.kind)),
    &place.indices
));

/// As the user would write it in a rebinding.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.root {
            Root::Variable(variable) if self.segments.is_empty() => write!(f, "#[{variable}]"),
            Root::Variable(Variable::State) => f.write_str(&path_text("", &self.segments)),
            _ => f.write_str(&self.as_expression()),
        }
    }
}
