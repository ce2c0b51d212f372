//! What a schedule needs to know of a system's signature.

use super::{Constraint, Name, Place, Root};

#[derive(Clone, Debug)]
pub struct System {
    pub name: Name,
    pub order: Option<Name>,
    pub constraints: Vec<Constraint>,
    pub params: Vec<Param>,
    pub fallible: bool,
}

#[derive(Clone, Debug)]
pub struct Param {
    /// As declared, or `__pattern`.
    pub name: Name,
    pub role: Role,
    pub mode: Mode,
    /// Means nothing for the roles that have no root.
    pub place: Place,
    pub hazard: Hazard,
    pub trusted: bool,
}

impl Param {
    /// The name that it is bound by.
    pub fn bound_name(&self) -> &str {
        self.name.text.strip_prefix('_').unwrap_or(&self.name.text)
    }

    pub fn place(&self) -> Option<&Place> {
        self.role.root().map(|_| &self.place)
    }

    pub fn reads_events(&self) -> bool {
        matches!(self.role, Role::Reader | Role::Each)
    }

    /// Whether other systems can tell that it ran.
    pub fn writes(&self) -> bool {
        self.role == Role::Writer || self.mode == Mode::Mut
    }

    /// Whether passing it borrows its place mutably. A reader moves its cursor in the queue.
    pub fn borrows_mutably(&self) -> bool {
        self.writes() || self.reads_events()
    }

    /// Whether its place is borrowed for as long as the system runs.
    pub fn holds_borrow(&self) -> bool {
        self.mode != Mode::Value || matches!(self.role, Role::View | Role::Writer | Role::Reader)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Field,
    State,
    Host,
    Target,
    Clock,
    Each,
    View,
    Writer,
    Reader,
    Time,
    RealTime,
    Alpha,
}

impl Role {
    pub const ALL: [Self; 12] = [
        Self::Field,
        Self::State,
        Self::Host,
        Self::Target,
        Self::Clock,
        Self::Each,
        Self::View,
        Self::Writer,
        Self::Reader,
        Self::Time,
        Self::RealTime,
        Self::Alpha,
    ];

    /// The attribute or type that gives a parameter this role.
    pub fn word(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::State => "state",
            Self::Host => "host",
            Self::Target => "target",
            Self::Clock => "clock",
            Self::Each => "each",
            Self::View => "WorldView",
            Self::Writer => "EventWriter",
            Self::Reader => "EventReader",
            Self::Time => "Time",
            Self::RealTime => "RealTime",
            Self::Alpha => "Alpha",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.word() == word)
    }

    pub fn root(self) -> Option<Root> {
        match self {
            Self::Time | Self::RealTime | Self::Alpha => None,
            Self::Host => Some(Root::Host),
            Self::Target => Some(Root::Target),
            Self::Clock => Some(Root::Clock),
            _ => Some(Root::State),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Shared,
    Mut,
    Value,
}

/// A way to change state that shows in a parameter's type without being `&mut T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    None,
    /// Such as `Option<&mut T>` or `impl DerefMut`.
    InnerMut,
    /// A lock or an atomic.
    Lock,
}
