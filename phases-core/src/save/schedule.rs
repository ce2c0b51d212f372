//! The stored form of a schedule: its clock, and what it remembers, by name.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::edges::{Edge, Likeness, LoadedEdge};
use super::values::Name;
use super::{Form, Sequence, VERSION, Wide, each_item, load, read};
use crate::memory::Memory;
use crate::period::Beat;
use crate::time::nanos;
use crate::{Clock, PhaseInfo, PhaseKind, Plan};

/// What one of a schedule's flags is for.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Flag {
    Startup,
    Shutdown,
    Edge(Edge),
    Scene(&'static str),
}

/// What this version of a schedule declares.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Layout {
    pub plan: Plan,
    /// 0 when unset.
    pub max_steps: u32,
    pub flags: &'static [Flag],
}

#[derive(Serialize)]
#[serde(rename = "Schedule")]
struct Saved<'a, E, S, P> {
    version: u32,
    clock: &'a Clock,
    follows_rate: bool,
    follows_max_steps: bool,
    started: bool,
    edges: E,
    scenes: S,
    periods: P,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "Period", deny_unknown_fields)]
struct SavedPeriod<N> {
    phase: N,
    /// How far it is into its period.
    progress: Wide,
    /// The progress is in steps, and not in nanoseconds.
    in_steps: bool,
    owed: Wide,
}

/// An `every` phase, with its period and the clock's reading in one unit.
struct Periodic {
    phase: PhaseInfo,
    length: u64,
    now: u64,
}

impl Layout {
    fn periodic_phases(self) -> impl Iterator<Item = PhaseInfo> + Clone {
        self.plan.phases().filter(|phase| phase.every().is_some() || phase.every_steps().is_some())
    }

    fn periods(self, clock: &Clock) -> impl Iterator<Item = Periodic> + Clone {
        self.periodic_phases().map(|phase| {
            let length = phase.every().map(nanos).or(phase.every_steps().map(u64::from));
            let now = match phase.kind() {
                _ if phase.every_steps().is_some() => clock.steps(),
                PhaseKind::Step => clock.step_elapsed_nanos(),
                _ => clock.frame_time().elapsed,
            };
            Periodic { phase, length: length.unwrap_or(1), now }
        })
    }

    pub fn save<S: Serializer, const FLAGS: usize, const TIMERS: usize>(
        self,
        clock: &Clock,
        memory: &Memory<FLAGS, TIMERS>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let flags = self.flags.iter().copied().zip(memory.flags);
        let startup = flags.clone().find(|(flag, _)| matches!(flag, Flag::Startup));
        let edges = flags.clone().filter_map(|(flag, value)| match flag {
            Flag::Edge(edge) => Some(edge.saved(value)),
            _ => None,
        });
        let scenes = flags.filter_map(|(flag, is_entered)| match flag {
            Flag::Scene(name) if is_entered => Some(name),
            _ => None,
        });
        let periods = self.periods(clock).zip(memory.timers).map(|(period, beat)| SavedPeriod {
            phase: period.phase.name(),
            progress: Wide(beat.progress(period.now, period.length)),
            in_steps: period.phase.every_steps().is_some(),
            owed: Wide(beat.owed),
        });
        let saved = Saved {
            version: VERSION,
            clock,
            follows_rate: clock.has_declared_rate(self.plan.rate()),
            follows_max_steps: clock.has_declared_max_steps(self.max_steps),
            started: startup.map_or(clock.has_run(), |(_, has_begun)| has_begun),
            edges: Sequence(edges),
            scenes: Sequence(scenes),
            periods: Sequence(periods),
        };
        saved.serialize(to)
    }

    pub fn load<'de, D: Deserializer<'de>, const FLAGS: usize, const TIMERS: usize>(
        self,
        from: D,
    ) -> Result<(Clock, Memory<FLAGS, TIMERS>), D::Error> {
        let mut form = Loading {
            layout: self,
            clock: Clock::default(),
            follows_rate: false,
            follows_max_steps: false,
            started: false,
            memory: Memory::NEW,
            likenesses: [None; FLAGS],
            periods: [None; TIMERS],
            flags_read: 0,
            covered: [None; TIMERS],
            timers_read: 0,
        };
        match load(&mut form, from)? {
            1 => form.finish_version_1()?,
            _ => form.finish(),
        }
        Ok((form.clock, form.memory))
    }
}

struct Loading<const FLAGS: usize, const TIMERS: usize> {
    layout: Layout,
    clock: Clock,
    follows_rate: bool,
    follows_max_steps: bool,
    started: bool,
    memory: Memory<FLAGS, TIMERS>,
    /// For each edge: how like it the saved one was that it has its value from.
    likenesses: [Option<Likeness>; FLAGS],
    periods: [Option<SavedPeriod<Name>>; TIMERS],

    // Version 1 has the flags and timers by position.
    flags_read: usize,
    /// The game time up to which each phase has run.
    covered: [Option<u64>; TIMERS],
    timers_read: usize,
}

impl<'de, const FLAGS: usize, const TIMERS: usize> Form<'de> for Loading<FLAGS, TIMERS> {
    const NAME: &'static str = "Schedule";
    const ALL_FIELDS: &'static [&'static str] = &[
        "version",
        "clock",
        "flags",
        "timers",
        "follows_rate",
        "follows_max_steps",
        "started",
        "edges",
        "scenes",
        "periods",
    ];
    const VERSIONS: &'static [(u32, &'static [&'static str])] = &[
        (1, &["clock", "flags", "timers"]),
        (
            2,
            &[
                "clock",
                "follows_rate",
                "follows_max_steps",
                "started",
                "edges",
                "scenes",
                "periods",
            ],
        ),
    ];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error> {
        match field {
            "clock" => read(&mut self.clock, from),
            "follows_rate" => read(&mut self.follows_rate, from),
            "follows_max_steps" => read(&mut self.follows_max_steps, from),
            "started" => read(&mut self.started, from),
            "edges" => each_item(from, |edge| self.take_edge(&edge)),
            "scenes" => each_item(from, |scene| self.take_scene(scene)),
            "periods" => each_item(from, |period| self.take_period(period)),
            "flags" => {
                each_item(from, |flag| put(flag, &mut self.memory.flags, &mut self.flags_read))
            }
            _ => {
                each_item(from, |timer| put(Some(timer), &mut self.covered, &mut self.timers_read))
            }
        }
    }
}

/// Counts an item, and keeps it if there is room.
fn put<T>(item: T, items: &mut [T], count: &mut usize) -> bool {
    if let Some(slot) = items.get_mut(*count) {
        *slot = item;
    }
    *count += 1;
    true
}

impl<const FLAGS: usize, const TIMERS: usize> Loading<FLAGS, TIMERS> {
    fn take_edge(&mut self, saved: &LoadedEdge) -> bool {
        let likenesses = self.layout.flags.iter().map(|flag| match flag {
            Flag::Edge(edge) => edge.likeness(saved),
            _ => None,
        });
        let closest = likenesses.clone().max().flatten();
        for (flag, likeness) in likenesses.enumerate() {
            let is_offered = likeness == closest || likeness.is_some_and(Likeness::is_same_block);
            if is_offered && likeness > self.likenesses[flag] {
                self.likenesses[flag] = likeness;
                self.memory.flags[flag] = saved.was_true;
            }
        }
        true
    }

    fn take_scene(&mut self, saved: Name) -> bool {
        for (flag, value) in self.layout.flags.iter().zip(&mut self.memory.flags) {
            *value |= matches!(flag, Flag::Scene(name) if saved.is(name));
        }
        true
    }

    fn take_period(&mut self, saved: SavedPeriod<Name>) -> bool {
        if let Some(timer) =
            self.layout.periodic_phases().position(|one| saved.phase.is(one.name()))
        {
            self.periods[timer] = Some(saved);
        }
        true
    }

    fn finish(&mut self) {
        self.set_flag(|flag| matches!(flag, Flag::Startup), self.started);
        let step = nanos(self.clock.step_delta());
        for (timer, period) in self.layout.periods(&self.clock).enumerate() {
            let saved = self.periods[timer];
            let progress = saved.map_or(0, |saved| {
                match (saved.in_steps, period.phase.every_steps().is_some()) {
                    (true, false) => saved.progress.0.saturating_mul(step),
                    (false, true) => saved.progress.0 / step,
                    _ => saved.progress.0,
                }
            });
            let owed = saved.map_or(0, |saved| saved.owed.0);
            self.memory.timers[timer] = Beat::resumed(owed, progress, period.now, period.length);
        }
        self.clock.resume_with(
            self.follows_rate.then_some(self.layout.plan.rate()),
            self.follows_max_steps.then_some(self.layout.max_steps),
        );
    }

    fn finish_version_1<E: Error>(&mut self) -> Result<(), E> {
        let mut fits = self.flags_read == FLAGS && self.timers_read == TIMERS;
        for (timer, Periodic { length, now, .. }) in self.layout.periods(&self.clock).enumerate() {
            let covered = self.covered[timer].unwrap_or(0);
            fits &= covered <= now && covered.is_multiple_of(length);
            self.memory.timers[timer].owed = now.saturating_sub(covered) / length;
        }
        self.set_flag(|flag| matches!(flag, Flag::Shutdown), false);
        if fits {
            return Ok(());
        }
        Err(E::custom(format_args!(
            "the save does not fit the `Startup`, `Shutdown`, `enter`, `exit` and `every` of `{}`, in its `flags` or `timers`",
            self.layout.plan.name()
        )))
    }

    fn set_flag(&mut self, is_wanted: fn(&Flag) -> bool, value: bool) {
        if let Some(flag) = self.layout.flags.iter().position(is_wanted) {
            self.memory.flags[flag] = value;
        }
    }
}
