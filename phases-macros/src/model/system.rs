//! What a schedule needs to know of a system's attribute and signature.

use std::fmt;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::{Attribute, Signature, Visibility};

use super::{Name, NamePath, Segment, Variable};
use crate::words::words;

/// A system with its code. The body is never parsed, so that half-typed code passes through.
pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    /// Without our attributes.
    pub signature: Signature,
    pub body: TokenTree,
    pub system: System,
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.system.fmt(f)
    }
}

/// An `impl` under `#[system]`.
pub struct Impl {
    /// All that comes before the braces.
    pub header: TokenStream,
    pub braces: Span,
    /// The last name of the type. `None` if the header has a mistake.
    pub name: Option<Name>,
    pub items: Vec<ImplItem>,
}

pub enum ImplItem {
    System(Box<Function>),
    Other(TokenStream),
}

impl Impl {
    pub fn systems(&self) -> impl Iterator<Item = &Function> {
        self.items.iter().filter_map(|item| match item {
            ImplItem::System(function) => Some(&**function),
            ImplItem::Other(_) => None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct System {
    pub name: Name,
    pub order: Option<Name>,
    pub constraints: Vec<Constraint>,
    pub params: Vec<Param>,
    /// The system returns a `Result`.
    pub is_fallible: bool,
}

/// One name of a `before` or `after`.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub side: Side,
    pub other: NamePath,
    /// Written `name?`.
    pub is_optional: bool,
}

words! {
    pub enum Side {
        Before = "before",
        After = "after",
    }
}

#[derive(Clone, Debug)]
pub struct Param {
    /// As declared, or [`Param::UNNAMED`].
    pub name: Name,
    pub role: Role,
    pub passing: Passing,
    /// The path from its role's variable, before any rebinding.
    pub segments: Vec<Segment>,
    pub hazard: Option<Hazard>,
    pub is_trusted: bool,
}

impl Param {
    /// Stands in for the name of a parameter that is written as a pattern.
    pub const UNNAMED: &str = "__pattern";

    /// The name without the underscore that marks it as unused.
    pub fn plain_name(&self) -> &str {
        self.name.text.strip_prefix('_').unwrap_or(&self.name.text)
    }

    /// Where an error in the argument is to point.
    pub fn span(&self) -> Span {
        self.segments.first().map_or(self.name.span(), |first| first.token.span())
    }
}

words! {
    /// What a parameter is given. The word is the attribute or the type that says so.
    pub enum Role {
        Field = "field",
        State = "state",
        Host = "host",
        Target = "target",
        Clock = "clock",
        Each = "each",
        View = "WorldView",
        Writer = "EventWriter",
        Reader = "EventReader",
        Time = "Time",
        RealTime = "RealTime",
        Alpha = "Alpha",
    }
}

impl Role {
    /// The variable in which such a parameter's place lies. Times have no place.
    pub fn variable(self) -> Option<Variable> {
        match self {
            Self::Field | Self::State | Self::Each | Self::View | Self::Writer | Self::Reader => {
                Some(Variable::State)
            }
            Self::Host => Some(Variable::Host),
            Self::Target => Some(Variable::Target),
            Self::Clock => Some(Variable::Clock),
            Self::Time | Self::RealTime | Self::Alpha => None,
        }
    }

    pub fn reads_events(self) -> bool {
        matches!(self, Self::Reader | Self::Each)
    }

    /// Whether the parameter's name is that of a field, unless `#[from]` gives another.
    pub fn binds_by_name(self) -> bool {
        matches!(self, Self::Field | Self::View | Self::Writer | Self::Reader)
    }
}

words! {
    pub enum Passing {
        /// `&T`
        Shared = "ref",
        /// `&mut T`
        Mut = "mut",
        /// Any other type.
        Value = "value",
    }
}

words! {
    /// Something in a parameter's type that a check must know of.
    pub enum Hazard {
        /// A way to change state without being `&mut T`, such as `Option<&mut T>` or `impl DerefMut`.
        InnerMut = "inner",
        /// A lock or an atomic.
        Lock = "lock",
        /// `&Events<_>` or `&FixedEvents<_, _>`, which looks at events without reading them.
        Queue = "queue",
    }
}
