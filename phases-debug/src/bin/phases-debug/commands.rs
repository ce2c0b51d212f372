//! What each command prints.

use std::fmt::Arguments;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use phases_debug::{Comparison, FileError, Frame, Recording};

/// Unlike `eprintln!`, this does not panic if nobody reads it.
pub fn tell(message: Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Whether the reader, such as `head`, has seen enough.
pub fn is_unread(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

pub fn unless_unread(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if is_unread(&error) { Ok(()) } else { Err(error) })
}

pub fn load(file: &Path, max_mebibytes: u64) -> Result<Recording> {
    let read = || {
        let input = BufReader::new(File::open(file)?);
        Recording::read(input, max_mebibytes.saturating_mul(1 << 20)).map_err(|error| match error {
            FileError::TooLarge { .. } => anyhow!("{error}; to load it anyway, raise --max-size"),
            _ => error.into(),
        })
    };
    let recording = read().with_context(|| format!("could not load {}", file.display()))?;
    if let Some(error) = recording.error() {
        let file = file.display();
        tell(format_args!(
            "warning: in {file}, the state could not always be serialized: {error:?}"
        ));
    }
    Ok(recording)
}

fn steps_text(steps: Range<u64>) -> String {
    match steps.end.saturating_sub(steps.start) {
        0 => "no step".into(),
        1 => format!("step {}", steps.start),
        _ => format!("steps {} to {}", steps.start, steps.end - 1),
    }
}

fn contents(recording: &Recording) -> String {
    let (Some(first), Some(last)) = (recording.frames().next(), recording.frames().next_back())
    else {
        return "no frame".into();
    };
    let steps = steps_text(first.steps().start..last.steps().end);
    format!("frames {} to {}, with {steps}", first.number(), last.number())
}

fn require_path(recording: &Recording, path: &str) -> Result<()> {
    if !recording.has_path(path) {
        bail!("the state never has {path:?}; `phases-debug state` lists the paths of a frame");
    }
    Ok(())
}

fn find_frame(recording: &Recording, number: u64) -> Result<Frame<'_>> {
    let missing =
        || format!("there is no frame {number}; the recording has {}", contents(recording));
    recording.frame(number).with_context(missing)
}

pub fn info(recording: &Recording, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}", contents(recording))?;
    let runs = recording.frames().flat_map(Frame::runs).filter(|run| run.is_system());
    writeln!(out, "{} runs of systems", runs.count())?;
    for path in recording.ignored() {
        writeln!(out, "ignores {path:?}")?;
    }
    Ok(())
}

/// Returns whether there were any.
pub fn changes(
    recording: &Recording,
    path: &str,
    steps: RangeInclusive<u64>,
    out: &mut dyn Write,
) -> Result<bool> {
    let mut has_any = false;
    for change in recording.changes_in(path, steps) {
        writeln!(out, "frame {}, {change}", change.frame())?;
        has_any = true;
    }
    if !has_any {
        require_path(recording, path)?;
        tell(format_args!("nothing changes {path:?}"));
    }
    Ok(has_any)
}

/// Returns whether they agree.
pub fn diff(here: &Recording, there: &Recording, out: &mut dyn Write) -> Result<bool> {
    if here.error().or(there.error()).is_some() {
        bail!("the recordings cannot be compared, as states are missing");
    }
    match here.compare(there) {
        Comparison::Same { steps, .. } => writeln!(out, "no difference in {steps} steps")?,
        Comparison::Different(difference) => {
            unless_unread(writeln!(out, "{difference}"))?;
            return Ok(false);
        }
        Comparison::Incomplete { steps, .. } => bail!(
            "only {steps} steps could be compared, in which the recordings agree: one has {}, and the \
             other {}; to compare a part, give --until a step that both reach",
            contents(here),
            contents(there)
        ),
        _ => bail!(
            "the recordings have nothing in common: one has {}, and the other {}",
            contents(here),
            contents(there)
        ),
    }
    Ok(true)
}

pub fn frame(
    recording: &Recording,
    number: u64,
    most_changes: usize,
    out: &mut dyn Write,
) -> Result<()> {
    for (position, run) in find_frame(recording, number)?.runs().enumerate() {
        let time =
            if run.is_system() { format!(" ({:.1?})", run.duration()) } else { String::new() };
        writeln!(
            out,
            "{position:>3}  {run}{time}{}",
            if run.has_failed() { ", failed" } else { "" }
        )?;
        let changes = run.changes();
        for change in changes.iter().take(most_changes) {
            writeln!(out, "       {}", change.summary())?;
        }
        if changes.len() > most_changes {
            writeln!(out, "       and {} more", changes.len() - most_changes)?;
        }
    }
    Ok(())
}

pub fn state(
    recording: &Recording,
    number: u64,
    after: Option<&str>,
    path: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let frame = find_frame(recording, number)?;
    let mut runs = frame.runs();
    let run = match after.map(|text| (text, text.parse::<usize>())) {
        None => runs.next_back(),
        Some((_, Ok(position))) => runs.nth(position),
        Some((name, Err(_))) => {
            let is_it = |system: &str| system == name || system.ends_with(&format!("::{name}"));
            runs.rfind(|run| run.system().split(" + ").any(is_it))
        }
    };
    let (moment, state) = match (run, after) {
        (Some(run), _) => (run.to_string(), run.state_after()),
        (None, None) => (format!("frame {number}, in which nothing ran"), frame.state_after()),
        (None, Some(_)) => bail!("frame {number} has no such run; `phases-debug frame` lists them"),
    };
    let leaves = state.leaves(path);
    if leaves.is_empty() {
        bail!("after {moment}, the state has no {path:?}");
    }
    writeln!(out, "after {moment}")?;
    for (path, value) in leaves {
        writeln!(out, "{} = {value}", if path.is_empty() { "the state" } else { &path })?;
    }
    Ok(())
}

pub fn slowest(recording: &Recording, count: usize, out: &mut dyn Write) -> Result<()> {
    for frame in recording.slowest_frames(count) {
        writeln!(
            out,
            "frame {}, with {}: {:.1?}",
            frame.number(),
            steps_text(frame.steps()),
            frame.duration()
        )?;
        for (system, duration) in frame.durations() {
            writeln!(out, "{:>12}  {system}", format!("{duration:.1?}"))?;
        }
    }
    Ok(())
}

pub fn trace(recording: &Recording, plots: &[String], out: &mut dyn Write) -> Result<()> {
    plots.iter().try_for_each(|path| require_path(recording, path))?;
    let plots: Vec<&str> = plots.iter().map(String::as_str).collect();
    Ok(recording.write_trace(out, &plots)?)
}
