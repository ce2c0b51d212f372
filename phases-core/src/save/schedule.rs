//! The stored form of a schedule: its clock, and what it remembers, by name.

use serde::de::Error;
use serde::{Deserializer, Serialize, Serializer};

use super::edges::{Edge, Pairing};
use super::periods::{Periodic, SavedPeriod, first_phases, periodic_phases};
use super::scenes::{self, LoadedScene, Pattern, Routine, SavedScene, Scene};
use super::unfinished::{self, Unfinished};
use super::values::Name;
use super::{Form, Sequence, VERSION, each_item, load, read};
use crate::memory::Memory;
use crate::{Clock, Plan};

/// What one of a schedule's flags is for.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Flag {
    Startup(Routine),
    Shutdown,
    Edge(Edge),
    Scene(Scene),
    /// The clock runs, in an update that has not come to its end. This flag is the last.
    Running,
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
struct Saved<'a, E, S, P, U> {
    version: u32,
    clock: &'a Clock,
    follows_rate: bool,
    follows_max_steps: bool,
    started: bool,
    edges: E,
    entered_scenes: S,
    periods: P,
    unfinished_routines: U,
    unfinished_update: bool,
}

impl Layout {
    fn periods(self, clock: &Clock) -> impl Iterator<Item = Periodic> + Clone {
        first_phases(self.plan).map(|phase| Periodic::new(phase, clock))
    }

    fn find(self, is_wanted: fn(&Flag) -> bool) -> Option<usize> {
        self.flags.iter().position(is_wanted)
    }

    pub fn save<S: Serializer, const FLAGS: usize, const TIMERS: usize, const SEQUENCES: usize>(
        self,
        clock: &Clock,
        memory: &Memory<FLAGS, TIMERS, SEQUENCES>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let value = |is_wanted| self.find(is_wanted).map(|flag| memory.flags[flag]);
        let edges = self.flags.iter().zip(memory.flags).filter_map(|(flag, value)| match flag {
            Flag::Edge(edge) => Some(edge.saved(value)),
            _ => None,
        });
        let entered = scenes::scenes(self.flags).filter(|&(flag, _)| memory.may_be_in_scene(flag));
        let periods = periodic_phases(self.plan)
            .map(|(phase, timer)| Periodic::new(phase, clock).save(memory.timers[timer]));
        let under_way = memory.progress.iter().flatten();
        let saved = Saved {
            version: VERSION,
            clock,
            follows_rate: clock.has_declared_rate(self.plan.rate()),
            follows_max_steps: clock.has_declared_max_steps(self.max_steps),
            started: value(|flag| matches!(flag, Flag::Startup(_)))
                .unwrap_or(memory.has_begun.0 || clock.has_run()),
            edges: Sequence(edges),
            entered_scenes: Sequence(entered.map(|(_, scene)| scene.saved())),
            periods: Sequence(periods),
            unfinished_routines: Sequence(
                under_way.filter_map(|&routine| unfinished::save(routine, self.flags)),
            ),
            unfinished_update: value(|flag| matches!(flag, Flag::Running)).unwrap_or(false),
        };
        saved.serialize(to)
    }

    pub fn load<
        'de,
        D: Deserializer<'de>,
        const FLAGS: usize,
        const TIMERS: usize,
        const SEQUENCES: usize,
    >(
        self,
        from: D,
    ) -> Result<(Clock, Memory<FLAGS, TIMERS, SEQUENCES>), D::Error> {
        let mut form = Loading {
            layout: self,
            clock: Clock::default(),
            follows_rate: false,
            follows_max_steps: false,
            is_unfinished: false,
            memory: Memory::NEW,
            edges: Pairing::new(self.flags),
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

struct Loading<const FLAGS: usize, const TIMERS: usize, const SEQUENCES: usize> {
    layout: Layout,
    clock: Clock,
    follows_rate: bool,
    follows_max_steps: bool,
    is_unfinished: bool,
    memory: Memory<FLAGS, TIMERS, SEQUENCES>,
    edges: Pairing<FLAGS>,
    periods: [Option<SavedPeriod<Name>>; TIMERS],

    // Version 1 has the flags and timers by position.
    flags_read: usize,
    /// The game time up to which each phase has run.
    covered: [Option<u64>; TIMERS],
    timers_read: usize,
}

impl<'de, const FLAGS: usize, const TIMERS: usize, const SEQUENCES: usize> Form<'de>
    for Loading<FLAGS, TIMERS, SEQUENCES>
{
    const NAME: &'static str = "Schedule";
    #[rustfmt::skip]
    const ALL_FIELDS: &'static [&'static str] = &[
        "version", "clock", "flags", "timers", "follows_rate", "follows_max_steps", "started",
        "edges", "scenes", "periods", "entered_scenes", "unfinished_routines", "unfinished_update",
    ];
    #[rustfmt::skip]
    const VERSIONS: &'static [(u32, &'static [&'static str])] = &[
        (1, &["clock", "flags", "timers"]),
        (2, &["clock", "follows_rate", "follows_max_steps", "started", "edges", "scenes", "periods"]),
        (3, &[
            "clock", "follows_rate", "follows_max_steps", "started", "edges", "entered_scenes",
            "periods", "unfinished_routines", "unfinished_update",
        ]),
    ];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error> {
        match field {
            "clock" => read(&mut self.clock, from),
            "follows_rate" => read(&mut self.follows_rate, from),
            "follows_max_steps" => read(&mut self.follows_max_steps, from),
            "started" => read(&mut self.memory.has_begun.0, from),
            "edges" => every_item(from, |edge| self.edges.add(edge)),
            "scenes" => every_item(from, |scene| self.take_scene(&scene)),
            "entered_scenes" => {
                every_item(from, |scene: SavedScene<Name, Pattern>| self.take_scene(&scene.into()))
            }
            "periods" => every_item(from, |period| self.take_period(period)),
            "unfinished_routines" => every_item(from, |routine| self.take_unfinished(&routine)),
            "unfinished_update" => read(&mut self.is_unfinished, from),
            "flags" => {
                every_item(from, |flag| put(flag, &mut self.memory.flags, &mut self.flags_read))
            }
            _ => {
                every_item(from, |timer| put(Some(timer), &mut self.covered, &mut self.timers_read))
            }
        }
    }
}

/// As [`each_item`], with room for any number.
fn every_item<'de, T: serde::Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    mut take: impl FnMut(T),
) -> Result<(), D::Error> {
    each_item(from, |item| {
        take(item);
        true
    })
}

/// Counts an item, and keeps it if there is room.
fn put<T>(item: T, items: &mut [T], count: &mut usize) {
    if let Some(slot) = items.get_mut(*count) {
        *slot = item;
    }
    *count += 1;
}

impl<const FLAGS: usize, const TIMERS: usize, const SEQUENCES: usize>
    Loading<FLAGS, TIMERS, SEQUENCES>
{
    fn take_scene(&mut self, saved: &LoadedScene) {
        saved.arms(self.layout.flags).for_each(|(flag, _)| self.memory.presumed[flag] = true);
    }

    fn take_unfinished(&mut self, saved: &Unfinished<Name, Pattern>) {
        if let Some((sequence, progress)) = saved.load(self.layout.flags) {
            self.memory.progress[sequence] = Some(progress);
        }
    }

    fn take_period(&mut self, saved: SavedPeriod<Name>) {
        let mut phases = periodic_phases(self.layout.plan);
        if let Some((_, timer)) = phases.find(|(phase, _)| saved.phase.is(phase.name())) {
            self.periods[timer].get_or_insert(saved);
        }
    }

    fn finish(&mut self) {
        self.edges.set_flags(&mut self.memory.flags);
        self.set_flag(|flag| matches!(flag, Flag::Startup(_)), self.memory.has_begun.0);
        self.set_flag(|flag| matches!(flag, Flag::Running), self.is_unfinished);
        let Memory { flags, presumed, progress, .. } = &mut self.memory;
        for (sequence, progress) in progress.iter().enumerate() {
            let arms = scenes::arms_of(self.layout.flags, sequence);
            if let Some(routine) = progress {
                presumed[arms].fill(false);
                flags[routine.flag] = false;
            } else if presumed[arms.clone()].iter().filter(|&&one| one).count() == 1 {
                flags[arms.clone()].swap_with_slice(&mut presumed[arms]);
            }
        }
        for (timer, period) in self.layout.periods(&self.clock).enumerate() {
            self.memory.timers[timer] = period.load(self.periods[timer], &self.clock);
        }
        self.clock.resume_with(
            self.follows_rate.then_some(self.layout.plan.rate()),
            self.follows_max_steps.then_some(self.layout.max_steps),
        );
    }

    fn finish_version_1<E: Error>(&mut self) -> Result<(), E> {
        let flags = self.layout.find(|flag| matches!(flag, Flag::Running)).unwrap_or(FLAGS);
        let mut fits = self.flags_read == flags && self.timers_read == TIMERS;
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
        if let Some(flag) = self.layout.find(is_wanted) {
            self.memory.flags[flag] = value;
        }
    }
}
