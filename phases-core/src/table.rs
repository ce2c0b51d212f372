//! Aligned text tables, without allocating.

use core::fmt::{self, Write};

/// The most cells in a line of a plan.
pub(crate) const PAGE_WIDTH: usize = 100;

/// Writes `rows` rows under `headings`. Columns with nothing in them are left out, and those from
/// `first_number` on are aligned to the right.
pub(crate) fn write<const COLUMNS: usize>(
    out: &mut dyn Write,
    headings: [&str; COLUMNS],
    first_number: usize,
    rows: usize,
    cell: &dyn Fn(&mut dyn Write, usize, usize) -> fmt::Result,
) -> fmt::Result {
    // Line 0 is the headings.
    let cell = |out: &mut dyn Write, line: usize, column: usize| match line.checked_sub(1) {
        Some(row) => cell(out, row, column),
        None => out.write_str(headings[column]),
    };
    let measure = |line: usize, column: usize| {
        let mut width = Width(0);
        cell(&mut width, line, column).map(|()| width.0)
    };
    let mut widths = [0; COLUMNS];
    for (column, width) in widths.iter_mut().enumerate() {
        for line in 1..=rows {
            *width = measure(line, column)?.max(*width);
        }
        if *width > 0 || column == 0 {
            *width = headings[column].len().max(*width);
        }
    }
    for line in 0..=rows {
        // Spaces are held back until text follows, so that no line ends in them.
        let mut spaces = 0;
        for (column, &width) in widths.iter().enumerate().filter(|&(_, &width)| width > 0) {
            let used = measure(line, column)?;
            let before = if column < first_number { 0 } else { width - used };
            spaces += before;
            if used > 0 {
                (0..core::mem::take(&mut spaces)).try_for_each(|_| out.write_char(' '))?;
                cell(out, line, column)?;
            }
            spaces += width - used - before + 2;
        }
        out.write_char('\n')?;
    }
    Ok(())
}

/// Counts the terminal cells that text takes.
struct Width(usize);

impl Write for Width {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += if text.is_ascii() { text.len() } else { text.chars().map(cells).sum() };
        Ok(())
    }
}

/// Fails as soon as a line is wider than the page.
#[derive(Default)]
pub(crate) struct Page {
    column: usize,
}

impl Write for Page {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            self.column = if letter == '\n' { 0 } else { self.column + cells(letter) };
            if self.column > PAGE_WIDTH { Err(fmt::Error) } else { Ok(()) }
        })
    }
}

/// Covers combining accents and the East Asian scripts; a full table would be a dependency.
pub(crate) fn cells(letter: char) -> usize {
    match u32::from(letter) {
        0x300..=0x36F => 0,
        0x1100..=0x115F | 0x2E80..=0xA4CF | 0xAC00..=0xD7A3 | 0xF900..=0xFAFF | 0xFF01..=0xFF60 => {
            2
        }
        _ => 1,
    }
}

/// Writes `items` with `separator` between them.
pub(crate) fn join(
    out: &mut dyn Write,
    separator: &str,
    items: impl Iterator<Item = impl fmt::Display>,
) -> fmt::Result {
    let mut lead = "";
    for item in items {
        write!(out, "{lead}{item}")?;
        lead = separator;
    }
    Ok(())
}
