//! The built-in phases, and what is known of any phase.

use phases_core::PhaseKind;
use proc_macro2::Span;

use crate::ids::{IdVec, PhaseId};
use crate::model::{Constant, Moment, Name, Period};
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

pub type Phases<'a> = IdVec<PhaseId, Phase<'a>>;

#[derive(Clone, Debug)]
pub struct Phase<'a> {
    pub name: Name,
    pub kind: PhaseKind,
    /// `None` for a phase of the user's own, and for those of scene changes.
    pub built_in: Option<BuiltIn>,
    /// `Some` for the two phases that hold the systems of `exit { }` and `enter { }`.
    pub moment: Option<Moment>,
    pub repeat: Option<&'a Constant>,
    pub every: Option<&'a Period>,
    /// The phase is `PostUpdate` or later.
    pub knows_alpha: bool,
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

    pub fn phase(self) -> Phase<'static> {
        Phase {
            name: Name::of(self.word(), Span::call_site()),
            kind: self.kind(),
            built_in: Some(self),
            moment: None,
            repeat: None,
            every: None,
            knows_alpha: self >= Self::PostUpdate,
        }
    }
}

impl Phases<'_> {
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
