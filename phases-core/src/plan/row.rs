//! How a system is stored in a [`Plan`](super::Plan), and the table of such rows.
//!
//! A system is one string, because a thousand string literals compile far faster than a thousand
//! struct literals and take one line each in `cargo expand`. Tabs separate the fields, and line
//! feeds the items of a list. The macro crate encodes with this module and prints the same table.

use core::fmt::{self, Write};
use core::ops::Range;

use super::{PhaseKind, PhaseLoop, outline};
use crate::table::{self, Page, join};

/// A decoded row. Lists are still joined, and systems are numbered in running order.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Row<'a> {
    pub phase: &'a str,
    pub name: &'a str,
    pub reads: &'a str,
    pub writes: &'a str,
    /// The numbers of the systems that run just before it.
    pub follows: &'a str,
    pub conditions: &'a str,
    /// Why it is not simply where its attribute and the list put it.
    pub reasons: &'a str,
    /// Items of a writer's number, a space and a place.
    pub lags: &'a str,
    /// The numbers of the systems that may run at the same time.
    pub beside: &'a str,
    /// The number of the outermost block around it, if that has a pattern.
    pub arm: &'a str,
    /// The matched places whose scene it can ask to change.
    pub changes: &'a str,
}

impl<'a> Row<'a> {
    pub fn decode(text: &'a str) -> Self {
        let mut fields = text.split('\t');
        let mut row = Self::default();
        for field in row.fields() {
            *field = fields.next().unwrap_or_default();
        }
        row
    }

    /// In the order in which they are stored.
    fn fields(&mut self) -> [&mut &'a str; 11] {
        [
            &mut self.phase,
            &mut self.name,
            &mut self.reads,
            &mut self.writes,
            &mut self.follows,
            &mut self.conditions,
            &mut self.reasons,
            &mut self.lags,
            &mut self.beside,
            &mut self.arm,
            &mut self.changes,
        ]
    }

    pub(super) fn lags(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        items(self.lags).filter_map(|lag| {
            let (writer, place) = lag.split_once(' ')?;
            Some((writer.parse().ok()?, place))
        })
    }
}

/// Encodes the row.
impl fmt::Display for Row<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = *self;
        let fields = row.fields();
        let used = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        join(out, "\t", fields[..used].iter())
    }
}

pub(super) fn items(list: &str) -> impl Iterator<Item = &str> + Clone {
    list.split_terminator('\n')
}

pub(super) fn numbers(list: &str) -> impl Iterator<Item = usize> + Clone {
    runs_of(list).flatten()
}

/// An item is a number, or a run such as `3-7`.
fn runs_of(list: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    items(list).filter_map(|item| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        Some(first.parse().ok()?..last.parse::<usize>().ok()? + 1)
    })
}

/// How often a phase runs.
#[derive(Clone, Copy)]
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "the rate is only `Display`")]
pub struct PhaseTiming<'a> {
    pub kind: PhaseKind,
    pub rate: &'a dyn fmt::Display,
    pub loops: &'a [PhaseLoop<'a>],
}

/// Gives that of the named phase.
pub(super) type TimingOf<'f, 'a> = &'f dyn Fn(&str) -> PhaseTiming<'a>;

/// Writes a plan of `count` systems: as a table if that fits the page, or else as an outline.
#[doc(hidden)]
pub fn write_plan<'a>(
    out: &mut dyn Write,
    count: usize,
    row: &dyn Fn(usize) -> Row<'a>,
    timings: TimingOf<'_, 'a>,
) -> fmt::Result {
    let headings = Column::ALL.map(Column::heading);
    let cell = |out: &mut dyn Write, index: usize, column: usize| {
        let system = row(index);
        let begins_phase = || index == 0 || row(index - 1).phase != system.phase;
        match Column::ALL[column] {
            Column::Phase | Column::Runs if !begins_phase() => Ok(()),
            Column::Runs => {
                let PhaseTiming { kind, rate, loops } = timings(system.phase);
                kind.write_runs(out, system.phase, rate, loops)
            }
            other => other.write(out, system, row),
        }
    };
    let write_table =
        |out: &mut dyn Write| table::write(out, headings, headings.len(), count, &cell);
    match write_table(&mut Page::default()) {
        Ok(()) => write_table(out),
        Err(_) => outline::write(out, count, row, timings),
    }
}

#[derive(Clone, Copy)]
pub(super) enum Column {
    Phase,
    Runs,
    System,
    Reads,
    Writes,
    When,
    Changes,
    Placed,
    Beside,
    Lag,
}

impl Column {
    const ALL: [Self; 10] = [
        Self::Phase,
        Self::Runs,
        Self::System,
        Self::Reads,
        Self::Writes,
        Self::When,
        Self::Changes,
        Self::Placed,
        Self::Beside,
        Self::Lag,
    ];

    /// The system's own text, or nothing.
    fn text(self, system: Row<'_>) -> &str {
        match self {
            Self::Phase => system.phase,
            Self::Runs => "",
            Self::System => system.name,
            Self::Reads => system.reads,
            Self::Writes => system.writes,
            Self::When => system.conditions,
            Self::Changes => system.changes,
            Self::Placed => system.reasons,
            Self::Beside => system.beside,
            Self::Lag => system.lags,
        }
    }

    pub(super) fn has_text(self, system: Row<'_>) -> bool {
        !self.text(system).is_empty()
    }

    pub(super) fn write<'a>(
        self,
        out: &mut dyn Write,
        system: Row<'a>,
        row: &dyn Fn(usize) -> Row<'a>,
    ) -> fmt::Result {
        let text = self.text(system);
        match self {
            Self::Phase | Self::Runs | Self::System => out.write_str(text),
            Self::Reads | Self::Writes => write_places(out, text, system),
            Self::When | Self::Placed => join(out, "; ", items(text)),
            Self::Changes => join(out, ", ", items(text)),
            Self::Beside => write_beside(out, text, row),
            Self::Lag => {
                let late_write = |(writer, place)| LateWrite { place, writer: row(writer).name };
                join(out, ", ", system.lags().map(late_write))
            }
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Self::Phase => "Phase",
            Self::Runs => "Runs",
            Self::System => "System",
            Self::Reads => "Reads",
            Self::Writes => "Writes",
            Self::When => "When",
            Self::Changes => "Changes",
            Self::Placed => "Placed",
            Self::Beside => "Beside",
            Self::Lag => "Lag",
        }
    }
}

/// In an arm, the parts of one place are written as `scene.{player, score}`, to keep rows short.
fn write_places<'a>(out: &mut dyn Write, places: &'a str, system: Row<'_>) -> fmt::Result {
    let is_in_arm = !system.arm.is_empty();
    let split =
        |place: &'a str| place.rsplit_once('.').filter(|_| is_in_arm && !place.contains('['));
    let holder_of = |place: &'a str| split(place).map(|(holder, _)| holder);
    let mut lead = "";
    for (position, place) in items(places).enumerate() {
        let is_sibling =
            |other: &&'a str| holder_of(other).is_some() && holder_of(other) == holder_of(place);
        if items(places).take(position).any(|other| is_sibling(&other)) {
            continue;
        }
        out.write_str(core::mem::replace(&mut lead, ", "))?;
        let siblings = items(places).filter(is_sibling);
        match holder_of(place) {
            Some(holder) if siblings.clone().count() > 1 => {
                write!(out, "{holder}.{{")?;
                join(out, ", ", siblings.filter_map(split).map(|(_, part)| part))?;
                out.write_str("}")?;
            }
            _ => out.write_str(place)?,
        }
    }
    Ok(())
}

fn write_beside<'a>(
    out: &mut dyn Write,
    beside: &str,
    row: &dyn Fn(usize) -> Row<'a>,
) -> fmt::Result {
    const MOST_SHOWN: usize = 8;
    join(out, ", ", numbers(beside).take(MOST_SHOWN).map(|other| row(other).name))?;
    let count: usize = runs_of(beside).map(|run| run.len()).sum();
    if count > MOST_SHOWN {
        write!(out, " and {} more", count - MOST_SHOWN)?;
    }
    Ok(())
}

struct LateWrite<'a> {
    place: &'a str,
    writer: &'a str,
}

impl fmt::Display for LateWrite<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.place, self.writer)
    }
}
