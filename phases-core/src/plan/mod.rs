//! A schedule as data.

mod graph;
mod outline;
mod phase;
mod row;
mod system;

use core::fmt;

pub use phase::{PhaseInfo, PhaseKind, PhaseLoop, Turns};
pub use row::{PhaseTiming, Row, write_plan};
pub use system::{Lag, SystemInfo};

/// What a schedule runs and in which order: its `PLAN` constant.
///
/// `Display` prints it in at most 100 columns, as a table or else as an outline, and
/// [`mermaid`](Self::mermaid) and [`dot`](Self::dot) as graphs. None of this allocates.
///
/// ```
/// # use phases::{schedule, system};
/// # struct Game { body: f32, camera: f32 }
/// #[system(order = Movement)]
/// fn fall(_body: &mut f32) {}
/// #[system(order = Update)]
/// fn follow(_camera: &mut f32, _body: f32) {}
///
/// schedule! { struct GameLoop { state: Game, systems: [fall, follow] } }
///
/// println!("{}", GameLoop::PLAN);
/// assert!(GameLoop::PLAN.systems().map(|system| system.name()).eq(["follow", "fall"]));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Plan {
    name: &'static str,
    rate: u32,
    phases: &'static [PhaseInfo],
    systems: &'static [&'static str],
}

impl Plan {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        name: &'static str,
        rate: u32,
        phases: &'static [PhaseInfo],
        systems: &'static [&'static str],
    ) -> Self {
        Self { name, rate, phases, systems }
    }

    /// The name of the schedule's struct.
    #[must_use]
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The steps a second that the schedule starts with.
    #[must_use]
    pub const fn rate(self) -> u32 {
        self.rate
    }

    /// The phases that have systems, in running order.
    pub fn phases(self) -> impl ExactSizeIterator<Item = PhaseInfo> + Clone {
        self.phases.iter().copied()
    }

    /// The systems, in running order.
    pub fn systems(self) -> impl ExactSizeIterator<Item = SystemInfo> + Clone {
        (0..self.systems.len()).map(move |index| self.system_at(index))
    }

    /// The first system whose [`name`](SystemInfo::name) is `name`, or else ends in `::name`.
    #[must_use]
    pub fn system(self, name: &str) -> Option<SystemInfo> {
        let ends_in_name = |system: &SystemInfo| {
            system.name().strip_suffix(name).is_some_and(|module| module.ends_with("::"))
        };
        self.systems()
            .find(|system| system.name() == name)
            .or_else(|| self.systems().find(ends_in_name))
    }

    /// Every read of a value that is written later in the frame or step, and so is a frame or a
    /// step old.
    pub fn lags(self) -> impl Iterator<Item = Lag> + Clone {
        self.systems().flat_map(SystemInfo::lags)
    }

    /// The plan as a Mermaid flowchart.
    ///
    /// Mermaid draws at most 500 arrows and 50,000 characters, unless its `maxEdges` and `maxTextSize`
    /// are raised. Use [`dot`](Self::dot) for a larger schedule.
    ///
    /// ```
    /// # use phases::{schedule, system};
    /// # struct Game { body: f32, camera: f32 }
    /// # #[system(order = Movement)]
    /// # fn fall(_body: &mut f32) {}
    /// # #[system(order = Update)]
    /// # fn follow(_camera: &mut f32, _body: f32) {}
    /// # schedule! { struct GameLoop { state: Game, systems: [fall, follow] } }
    /// assert!(GameLoop::PLAN.mermaid().to_string().starts_with("flowchart"));
    /// ```
    #[must_use]
    pub fn mermaid(self) -> impl fmt::Display {
        graph::Mermaid(self)
    }

    /// The plan as a Graphviz DOT graph.
    ///
    /// ```
    /// # use phases::{schedule, system};
    /// # struct Game { body: f32, camera: f32 }
    /// # #[system(order = Movement)]
    /// # fn fall(_body: &mut f32) {}
    /// # #[system(order = Update)]
    /// # fn follow(_camera: &mut f32, _body: f32) {}
    /// # schedule! { struct GameLoop { state: Game, systems: [fall, follow] } }
    /// assert!(GameLoop::PLAN.dot().to_string().starts_with("digraph"));
    /// ```
    #[must_use]
    pub fn dot(self) -> impl fmt::Display {
        graph::Dot(self)
    }

    pub(crate) const fn system_at(self, index: usize) -> SystemInfo {
        SystemInfo { plan: self, index }
    }

    fn row(self, index: usize) -> Row<'static> {
        Row::decode(self.systems[index])
    }

    fn phase(self, name: &str) -> PhaseInfo {
        self.phases()
            .find(|phase| phase.name() == name)
            .expect("the macro lists every system's phase")
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let timing = |phase: &str| self.phase(phase).timing(&self.rate);
        write_plan(f, self.systems.len(), &|index| self.row(index), &timing)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plan of {} ", self.name)?;
        f.debug_list().entries(self.systems()).finish()
    }
}
