//! The phases of a plan.

use core::fmt;
use core::time::Duration;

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

impl PhaseKind {
    /// Writes a table's "Runs" cell. The macro has the numbers only as the user wrote them.
    #[doc(hidden)]
    pub fn write_runs(
        self,
        out: &mut dyn fmt::Write,
        rate: &dyn fmt::Display,
        every: Option<&dyn fmt::Display>,
        repeat: Option<&dyn fmt::Display>,
    ) -> fmt::Result {
        match (self, every) {
            (Self::Startup | Self::Shutdown, _) => out.write_str("once"),
            (Self::Frame, None) => out.write_str("frame"),
            (Self::Frame, Some(period)) => write!(out, "frame, every {period}"),
            (Self::Step, None) => write!(out, "step, {rate} Hz"),
            (Self::Step, Some(period)) => write!(out, "step, every {period}"),
            (Self::Render, _) => out.write_str("render"),
            (Self::SceneChange, _) => out.write_str("on a change"),
        }?;
        repeat.map_or(Ok(()), |times| write!(out, ", {times} times"))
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
    repeat: u32,
    every: Option<Period>,
}

impl PhaseInfo {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(name: &'static str, kind: PhaseKind) -> Self {
        Self { name, kind, repeat: 1, every: None }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn with_repeat(self, repeat: u32) -> Self {
        Self { repeat, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn with_every(self, period: Duration) -> Self {
        Self { every: Some(Period::Time(period)), ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn with_every_steps(self, steps: u32) -> Self {
        Self { every: Some(Period::Steps(steps)), ..self }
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

    /// The phase's `repeat` count, or 1.
    #[must_use]
    pub const fn repeat(self) -> u32 {
        self.repeat
    }

    /// The phase's `every` period, if that is a `Duration`.
    #[must_use]
    pub const fn every(self) -> Option<Duration> {
        if let Some(Period::Time(period)) = self.every { Some(period) } else { None }
    }

    /// The n of its `every n steps`.
    #[must_use]
    pub const fn every_steps(self) -> Option<u32> {
        if let Some(Period::Steps(steps)) = self.every { Some(steps) } else { None }
    }

    pub(super) fn write_runs(self, out: &mut dyn fmt::Write, rate: u32) -> fmt::Result {
        let repeat = (self.repeat > 1).then_some(&self.repeat as _);
        self.kind.write_runs(out, &rate, self.every.as_ref().map(|period| period as _), repeat)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Period {
    Time(Duration),
    Steps(u32),
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(period) => write!(f, "{period:?}"),
            Self::Steps(1) => f.write_str("step"),
            Self::Steps(steps) => write!(f, "{steps} steps"),
        }
    }
}
