//! The phases of a plan.

use core::fmt;
use core::time::Duration;

use super::PhaseTiming;

/// How often a phase runs.
///
/// ```
/// # use phases::PhaseKind;
/// # use phases::{schedule, system};
/// # struct Game { body: f32, camera: f32 }
/// # #[system(order = Movement)]
/// # fn fall(_body: &mut f32) {}
/// # #[system(order = Update)]
/// # fn follow(_camera: &mut f32, _body: f32) {}
/// # schedule! { struct GameLoop { state: Game, systems: [fall, follow] } }
/// let fall = GameLoop::PLAN.system("fall").unwrap();
/// assert_eq!(fall.phase().kind(), PhaseKind::Step);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhaseKind {
    /// Once, at the start of the first update.
    Startup,
    /// Once in each update.
    Frame,
    /// Once in each fixed step.
    Step,
    /// Once in each call of `render`.
    Render,
    /// Once, in `shutdown`.
    Shutdown,
    /// When a scene changes. The systems of every `exit { }` are in the phase `scene exit`, and those
    /// of every `enter { }` in `scene enter`.
    SceneChange,
}

/// The `repeat` or the `every` of one phase, or of several in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct PhaseLoop<'a> {
    /// The first of its phases that has systems.
    pub first: &'a str,
    pub turns: Turns<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Turns<'a> {
    Every(Duration),
    EverySteps(u32),
    Repeat(u32),
    /// A period or a count as the user wrote it. The macro knows no more of any, and a plan knows no more
    /// of a count that the state gives.
    EveryAsWritten(&'a str),
    RepeatAsWritten(&'a str),
}

impl Turns<'_> {
    const fn is_period(self) -> bool {
        !matches!(self, Self::Repeat(_) | Self::RepeatAsWritten(_))
    }
}

impl fmt::Display for Turns<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Every(period) => write!(f, "every {period:?}"),
            Self::EverySteps(1) => f.write_str("every step"),
            Self::EverySteps(steps) => write!(f, "every {steps} steps"),
            Self::EveryAsWritten(period) => write!(f, "every {period}"),
            Self::Repeat(count) => write!(f, "{count} times"),
            Self::RepeatAsWritten(count) => write!(f, "{count} times"),
        }
    }
}

impl PhaseKind {
    /// Writes the "Runs" cell of the phase `name`, which stands in `loops`.
    pub(super) fn write_runs(
        self,
        out: &mut dyn fmt::Write,
        name: &str,
        rate: &dyn fmt::Display,
        loops: &[PhaseLoop<'_>],
    ) -> fmt::Result {
        match self {
            Self::Startup | Self::Shutdown => out.write_str("once"),
            Self::Frame => out.write_str("frame"),
            Self::Step if loops.iter().any(|one| one.turns.is_period()) => out.write_str("step"),
            Self::Step => write!(out, "step, {rate} Hz"),
            Self::Render => out.write_str("render"),
            Self::SceneChange => out.write_str("on a change"),
        }?;
        for PhaseLoop { first, turns } in loops.iter().filter(|one| one.turns != Turns::Repeat(1)) {
            write!(out, ", {turns}")?;
            if *first != name {
                write!(out, " with {first}")?;
            }
        }
        Ok(())
    }
}

/// A phase of a [`Plan`](super::Plan).
///
/// ```
/// # use phases::{schedule, system};
/// # struct Game { body: f32, camera: f32 }
/// # #[system(order = Movement)]
/// # fn fall(_body: &mut f32) {}
/// # #[system(order = Update)]
/// # fn follow(_camera: &mut f32, _body: f32) {}
/// # schedule! { struct GameLoop { state: Game, systems: [fall, follow] } }
/// assert!(GameLoop::PLAN.phases().map(|phase| phase.name()).eq(["Update", "Movement"]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhaseInfo {
    name: &'static str,
    kind: PhaseKind,
    /// Outermost first. Only that one can be a period.
    loops: &'static [PhaseLoop<'static>],
}

impl PhaseInfo {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(name: &'static str, kind: PhaseKind) -> Self {
        Self { name, kind, loops: &[] }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn inside(self, loops: &'static [PhaseLoop<'static>]) -> Self {
        Self { loops, ..self }
    }

    /// The phase's name, such as `"Movement"`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// How often it runs.
    #[must_use]
    pub const fn kind(self) -> PhaseKind {
        self.kind
    }

    /// The product of the constant `repeat` counts of the phase and of the brackets around it, or 1.
    #[must_use]
    pub const fn repeat(self) -> u32 {
        let (mut product, mut loops) = (1_u32, self.loops);
        while let [outermost, inner @ ..] = loops {
            if let Turns::Repeat(count) = outermost.turns {
                product = product.saturating_mul(count);
            }
            loops = inner;
        }
        product
    }

    /// The counts among those that the state gives, as they are written, outermost first.
    pub fn repeat_expressions(self) -> impl Iterator<Item = &'static str> + Clone {
        self.loops.iter().filter_map(|one| match one.turns {
            Turns::RepeatAsWritten(text) => Some(text),
            _ => None,
        })
    }

    /// The `every` period of the phase or of its brackets, if that is a `Duration`.
    #[must_use]
    pub const fn every(self) -> Option<Duration> {
        match self.loops {
            &[PhaseLoop { turns: Turns::Every(period), .. }, ..] => Some(period),
            _ => None,
        }
    }

    /// The n of its `every n steps`.
    #[must_use]
    pub const fn every_steps(self) -> Option<u32> {
        match self.loops {
            &[PhaseLoop { turns: Turns::EverySteps(steps), .. }, ..] => Some(steps),
            _ => None,
        }
    }

    /// The first of the phases that share this one's period.
    #[cfg(feature = "serde")]
    pub(crate) fn first_of_period(self) -> Option<&'static str> {
        self.loops.first().filter(|one| one.turns.is_period()).map(|one| one.first)
    }

    pub(super) fn timing(self, rate: &u32) -> PhaseTiming<'_> {
        PhaseTiming { kind: self.kind, rate, loops: self.loops }
    }

    pub(super) fn write_runs(self, out: &mut dyn fmt::Write, rate: u32) -> fmt::Result {
        self.kind.write_runs(out, self.name, &rate, self.loops)
    }
}
