//! The built-in phases, and what is known of any phase.

use std::rc::Rc;

use phases_core::PhaseKind;
use proc_macro2::{Span, TokenStream};

use super::{Expression, Route};
use crate::ids::{IdVec, PhaseId, PhaseLoopId};
use crate::model::{Constant, Moment, Name};
use crate::words::words;

words! {
    /// In running order.
    pub enum BuiltIn {
        Startup = "Startup",
        Input = "Input",
        Update = "Update",
        Animation = "Animation",
        Forces = "Forces",
        BeforeMovement = "BeforeMovement",
        PhysicsUpdate = "PhysicsUpdate",
        Movement = "Movement",
        Collision = "Collision",
        OnCollision = "OnCollision",
        PostPhysicsUpdate = "PostPhysicsUpdate",
        PostUpdate = "PostUpdate",
        BeforeRender = "BeforeRender",
        Render = "Render",
        Shutdown = "Shutdown",
    }
}

pub type Phases = IdVec<PhaseId, Phase>;

#[derive(Clone, Debug)]
pub struct Phase {
    pub name: Name,
    pub kind: PhaseKind,
    /// `None` for a phase of the user's own, and for those of scene changes.
    pub built_in: Option<BuiltIn>,
    /// `Some` for the two phases that hold the systems of `exit { }` and `enter { }`.
    pub moment: Option<Moment>,
    /// The loops around the phase, outermost first. Its own are among them.
    pub loops: Vec<PhaseLoopId>,
    /// The outermost loop is an `every`. No other can be.
    pub is_periodic: bool,
    /// The phase is `PostUpdate` or later.
    pub knows_alpha: bool,
}

pub type PhaseLoops = IdVec<PhaseLoopId, PhaseLoop>;

/// A `repeat` or an `every`, of one phase or of several in brackets.
#[derive(Debug)]
pub struct PhaseLoop {
    /// That of its first phase, which may have no systems.
    pub name: Name,
    pub turns: Turns,
}

#[derive(Debug)]
pub enum Turns {
    Every { length: Setting, is_in_steps: bool },
    Repeat(Setting),
    Counted(Rc<Count>),
}

/// A constant, with its paths as the schedule must write them.
#[derive(Debug)]
pub struct Setting {
    pub constant: Constant,
    /// The same text in other groups, where it must have the same value.
    pub twins: Vec<TokenStream>,
}

/// The count of a `repeat` that the state gives.
#[derive(Debug)]
pub struct Count {
    pub span: Span,
    /// The expression, and the way to the names that it uses. There are several if groups in different
    /// arms declare it. If no route leads anywhere, the count is zero.
    pub sources: Vec<(Route, Rc<Expression>)>,
}

impl Count {
    /// See [`Behaviour::is_repeatable`](super::Behaviour::is_repeatable).
    pub fn is_repeatable(&self) -> bool {
        self.sources.iter().all(|(_, expression)| expression.behaviour.is_repeatable())
    }
}

impl PhaseLoop {
    pub fn count(&self) -> Option<&Rc<Count>> {
        match &self.turns {
            Turns::Counted(count) => Some(count),
            _ => None,
        }
    }
}

impl BuiltIn {
    fn kind(self) -> PhaseKind {
        match self {
            Self::Startup => PhaseKind::Startup,
            Self::Render => PhaseKind::Render,
            Self::Shutdown => PhaseKind::Shutdown,
            _ if (Self::PhysicsUpdate..=Self::PostPhysicsUpdate).contains(&self) => PhaseKind::Step,
            _ => PhaseKind::Frame,
        }
    }

    pub fn phase(self) -> Phase {
        let plain = Phase::new(Name::of(self.word(), Span::call_site()), self.kind());
        Phase { built_in: Some(self), knows_alpha: self >= Self::PostUpdate, ..plain }
    }
}

impl Phase {
    pub fn new(name: Name, kind: PhaseKind) -> Self {
        let (built_in, moment, loops) = Default::default();
        Self { name, kind, built_in, moment, loops, is_periodic: false, knows_alpha: false }
    }
}

impl Phases {
    pub fn named(&self, name: &Name) -> Option<PhaseId> {
        self.ids().find(|&id| self[id].name == *name)
    }

    pub fn of_moment(&self, moment: Moment) -> Option<PhaseId> {
        self.ids().find(|&id| self[id].moment == Some(moment))
    }

    pub fn built_in(&self, phase: BuiltIn) -> Option<PhaseId> {
        self.ids().find(|&id| self[id].built_in == Some(phase))
    }
}
