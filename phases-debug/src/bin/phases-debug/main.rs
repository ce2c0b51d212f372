//! The command-line tool.

mod commands;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use phases_debug::Recording;

const AFTER_HELP: &str = "\
A PATH names a part of the state, such as player.hp, enemies[3] or enemies[*].x.

Exit codes:
  0  done; for diff, the recordings agree
  1  diff found a difference, or changes found no change
  2  bad arguments, a file that cannot be used, or recordings that diff cannot compare to their end";

/// Answers questions about recordings of a phases game.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Options {
    #[command(subcommand)]
    command: Command,
    /// Leave a path out of changes and differences; may be given several times
    #[arg(long, global = true, value_name = "PATH")]
    ignore: Vec<String>,
    /// Compare the list at a path regardless of its order; may be given several times
    #[arg(long, global = true, value_name = "PATH")]
    unordered: Vec<String>,
    /// Refuse a recording that takes more memory than this
    #[arg(long, global = true, value_name = "MIB", default_value_t = Recording::DEFAULT_SIZE_LIMIT >> 20)]
    max_size: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Say which frames and steps a recording holds
    Info { file: PathBuf },
    /// List who changed a path, and when
    Changes {
        file: PathBuf,
        path: String,
        /// Begin at this step
        #[arg(long, value_name = "STEP", default_value_t = 0)]
        from: u64,
        /// End with this step
        #[arg(long, value_name = "STEP")]
        to: Option<u64>,
    },
    /// Find the first difference between two recordings
    Diff {
        here: PathBuf,
        there: PathBuf,
        /// Leave out this step and the later ones, such as those that are only guessed
        #[arg(long, value_name = "STEP")]
        until: Option<u64>,
    },
    /// List the runs of one frame, with their times and changes
    Frame {
        file: PathBuf,
        frame: u64,
        /// The most changes to show for one run
        #[arg(long, value_name = "N", default_value_t = 10)]
        most: usize,
    },
    /// Print the state after a run of a frame
    State {
        file: PathBuf,
        frame: u64,
        /// A run's number as `frame` lists it, or a system's name for its last run [default: the frame's last]
        #[arg(long, value_name = "RUN")]
        after: Option<String>,
        /// Print only this part
        #[arg(long, default_value = "", hide_default_value = true)]
        path: String,
    },
    /// List the slowest frames, by system
    Slowest {
        file: PathBuf,
        /// How many
        #[arg(long, value_name = "N", default_value_t = 5)]
        count: usize,
    },
    /// Print a trace for Perfetto or chrome://tracing
    Trace {
        file: PathBuf,
        /// Plot the numbers at this path; may be given several times
        #[arg(long, value_name = "PATH")]
        plot: Vec<String>,
    },
}

/// Returns whether the exit code is 0.
fn run(options: &Options, out: &mut dyn Write) -> anyhow::Result<bool> {
    let load = |file: &PathBuf| {
        let recording = commands::load(file, options.max_size)?;
        let recording = options.ignore.iter().fold(recording, |all, path| all.ignoring(path));
        anyhow::Ok(options.unordered.iter().fold(recording, |all, path| all.unordered(path)))
    };
    match &options.command {
        Command::Changes { file, path, from, to } => {
            return commands::changes(&load(file)?, path, *from..=to.unwrap_or(u64::MAX), out);
        }
        Command::Diff { here, there, until } => {
            let cut = |recording: Recording| match until {
                Some(step) => recording.until_step(*step),
                None => recording,
            };
            return commands::diff(&cut(load(here)?), &cut(load(there)?), out);
        }
        Command::Info { file } => commands::info(&load(file)?, out)?,
        Command::Frame { file, frame, most } => commands::frame(&load(file)?, *frame, *most, out)?,
        Command::State { file, frame, after, path } => {
            commands::state(&load(file)?, *frame, after.as_deref(), path, out)?;
        }
        Command::Slowest { file, count } => commands::slowest(&load(file)?, *count, out)?,
        Command::Trace { file, plot } => commands::trace(&load(file)?, plot, out)?,
    }
    Ok(true)
}

fn main() -> ExitCode {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let outcome = run(&Options::parse(), &mut out).and_then(|is_zero| {
        commands::unless_unread(out.flush())?;
        Ok(is_zero)
    });
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        // `diff` goes on to its verdict, and all other output means 0.
        Err(error) if error.downcast_ref().is_some_and(commands::is_unread) => ExitCode::SUCCESS,
        Err(error) => {
            commands::tell(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
