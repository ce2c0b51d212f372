//! The systems of a plan, and what they read too early.

use core::fmt;

use super::row::{Row, items, numbers};
use super::{PhaseInfo, Plan};

/// One listing of a system in a [`Plan`].
///
/// Places are written as in a rebinding, such as `world.bodies` or `target.pass`. The whole state,
/// host, target and clock are `#[state]`, `#[host]`, `#[target]` and `#[clock]`. A name
/// that a pattern binds follows the matched place, as in `scene.level.score`.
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
/// let follow = GameLoop::PLAN.system("follow").unwrap();
/// assert!(follow.reads().eq(["body"]));
/// assert!(follow.writes().eq(["camera"]));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SystemInfo {
    pub(super) plan: Plan,
    pub(super) index: usize,
}

impl SystemInfo {
    pub(super) fn row(self) -> Row<'static> {
        self.plan.row(self.index)
    }

    pub(super) fn others(self, list: &'static str) -> impl Iterator<Item = Self> + Clone {
        numbers(list).map(move |index| Self { index, ..self })
    }

    /// The system's position in the running order, from 0.
    #[must_use]
    pub const fn index(self) -> usize {
        self.index
    }

    /// The system's path as listed. A member of a group has the group's path in front.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The phase that it runs in.
    #[must_use]
    pub fn phase(self) -> PhaseInfo {
        self.plan.phase(self.row().phase)
    }

    /// The places that it only reads, with event queues and with what its conditions read.
    pub fn reads(self) -> impl Iterator<Item = &'static str> + Clone {
        items(self.row().reads)
    }

    /// The places that it may write or send to.
    pub fn writes(self) -> impl Iterator<Item = &'static str> + Clone {
        items(self.row().writes)
    }

    /// The blocks around it, outermost first, such as `if state.playing`, `unless state.won` and
    /// `in Scene::Menu`.
    pub fn conditions(self) -> impl Iterator<Item = &'static str> + Clone {
        items(self.row().conditions)
    }

    /// The places of the `#[next]` matches whose scene it can ask to change.
    pub fn changes_scenes(self) -> impl Iterator<Item = &'static str> + Clone {
        items(self.row().changes)
    }

    /// Why it stands where it does, such as `after score`. With no reason, it is in the phase of
    /// its attribute, in list order.
    pub fn reasons(self) -> impl Iterator<Item = &'static str> + Clone {
        items(self.row().reasons)
    }

    /// The systems that may run at the same time.
    pub fn beside(self) -> impl Iterator<Item = Self> + Clone {
        self.others(self.row().beside)
    }

    /// What it reads before the frame's or step's last writer has run.
    pub fn lags(self) -> impl Iterator<Item = Lag> + Clone {
        self.row().lags().map(move |(writer, place)| Lag { reader: self, writer, place })
    }
}

impl fmt::Debug for SystemInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.name(), self.row().phase)
    }
}

/// A system that reads a place whose last writer runs after it.
///
/// Such a read is right for a force, which must see where the last step left a body. For a camera it
/// shows as a frame of lag.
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
/// let lag = GameLoop::PLAN.lags().next().unwrap();
/// assert_eq!(lag.to_string(), "follow in Update reads body before fall in Movement writes it");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lag {
    reader: SystemInfo,
    writer: usize,
    place: &'static str,
}

impl Lag {
    /// The system that sees the old value.
    #[must_use]
    pub const fn reader(self) -> SystemInfo {
        self.reader
    }

    /// The last system to write the place.
    #[must_use]
    pub const fn writer(self) -> SystemInfo {
        SystemInfo { index: self.writer, ..self.reader }
    }

    /// What is read.
    #[must_use]
    pub const fn place(self) -> &'static str {
        self.place
    }
}

impl fmt::Display for Lag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} reads {} before {:?} writes it", self.reader, self.place, self.writer())
    }
}

impl fmt::Debug for Lag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
