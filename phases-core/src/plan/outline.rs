//! A plan as an indented outline, for when its table would be wider than the page.

use core::fmt::{self, Write};

use super::PhaseLoop;
use super::row::{Column, Row, TimingOf, items};
use crate::table::{PAGE_WIDTH, cells};

/// Deeper lines are not indented further, so that text always has room.
const DEEPEST: usize = 24;
/// More than a page's line takes, whatever its letters.
const WORD_BYTES: usize = 4 * PAGE_WIDTH;

pub(super) fn write<'a>(
    out: &mut dyn Write,
    count: usize,
    row: &dyn Fn(usize) -> Row<'a>,
    timings: TimingOf<'_, 'a>,
) -> fmt::Result {
    let mut previous: Option<Row<'a>> = None;
    let mut depth = 0;
    for system in (0..count).map(row) {
        let sibling = previous.filter(|previous| previous.phase == system.phase);
        if sibling.is_none() {
            depth =
                write_phase(out, system.phase, previous.map(|previous| previous.phase), timings)?;
        }
        let earlier = items(sibling.map_or("", |sibling| sibling.conditions));
        let shared =
            earlier.zip(items(system.conditions)).take_while(|(old, new)| old == new).count();
        for (level, condition) in items(system.conditions).enumerate().skip(shared) {
            line(out, depth + level, &|out| out.write_str(condition))?;
        }
        let depth = depth + items(system.conditions).count();
        line(out, depth, &|out| {
            out.write_str(system.name)?;
            let mut lead = ": ";
            for (word, column) in DETAILS.into_iter().filter(|(_, column)| column.has_text(system))
            {
                write!(out, "{}{word}", core::mem::replace(&mut lead, "; "))?;
                column.write(out, system, row)?;
            }
            Ok(())
        })?;
        previous = Some(system);
    }
    Ok(())
}

const DETAILS: [(&str, Column); 6] = [
    ("reads ", Column::Reads),
    ("writes ", Column::Writes),
    ("may change ", Column::Changes),
    ("", Column::Placed),
    ("beside ", Column::Beside),
    ("lags on ", Column::Lag),
];

/// Writes the lines of a phase, and of what begins to repeat with it. Returns the depth of its systems.
fn write_phase<'a>(
    out: &mut dyn Write,
    phase: &'a str,
    previous: Option<&'a str>,
    timings: TimingOf<'_, 'a>,
) -> Result<usize, fmt::Error> {
    let timing = timings(phase);
    if previous.is_none_or(|previous| timings(previous).kind != timing.kind) {
        line(out, 0, &|out| timing.kind.write_runs(out, phase, timing.rate, &[]))?;
    }
    let mut depth = 1;
    for PhaseLoop { first, turns } in timing.loops {
        if *first == phase {
            line(out, depth, &|out| write!(out, "{turns}"))?;
        }
        depth += 1;
    }
    line(out, depth, &|out| out.write_str(phase))?;
    Ok(depth + 1)
}

fn line(
    out: &mut dyn Write,
    depth: usize,
    text: &dyn Fn(&mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    let indent = 2 * depth.min(DEEPEST);
    write!(out, "{:indent$}", "")?;
    let mut wrapped = Wrapped {
        out,
        indent: indent + 4,
        column: indent,
        spaces: 0,
        word: [0; WORD_BYTES],
        len: 0,
        width: 0,
    };
    text(&mut wrapped)?;
    wrapped.end_word()?;
    out.write_char('\n')
}

/// Breaks a line at its spaces, and within a word that is wider than the page.
struct Wrapped<'a> {
    out: &'a mut dyn Write,
    /// Of the lines after the first.
    indent: usize,
    column: usize,
    /// The spaces and the word that are held back, with the word's bytes and cells.
    spaces: usize,
    word: [u8; WORD_BYTES],
    len: usize,
    width: usize,
}

impl Wrapped<'_> {
    fn end_word(&mut self) -> fmt::Result {
        if self.len == 0 {
            return Ok(());
        }
        let mut spaces = core::mem::take(&mut self.spaces);
        if self.column + spaces + self.width > PAGE_WIDTH {
            self.out.write_char('\n')?;
            (self.column, spaces) = (0, self.indent);
        }
        let word = core::str::from_utf8(&self.word[..self.len]).map_err(|_| fmt::Error)?;
        write!(self.out, "{:spaces$}{word}", "")?;
        self.column += spaces + self.width;
        (self.len, self.width) = (0, 0);
        Ok(())
    }
}

impl Write for Wrapped<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars() {
            let is_full = self.indent + self.width + cells(letter) > PAGE_WIDTH
                || self.len + letter.len_utf8() > WORD_BYTES;
            if letter == ' ' || is_full {
                self.end_word()?;
            }
            if letter == ' ' {
                self.spaces += 1;
            } else {
                self.len += letter.encode_utf8(&mut self.word[self.len..]).len();
                self.width += cells(letter);
            }
        }
        Ok(())
    }
}
