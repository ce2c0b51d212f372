//! Dusk Run, a platform game. `schedule.rs` has the whole frame.

mod actors;
mod controls;
mod draw;
mod effects;
mod game;
mod level;
mod physics;
mod recording;
mod replay;
mod rules;
mod saved_world;
mod scenes;
mod schedule;
mod script;
#[cfg(test)]
mod tests;
mod view;
mod window;

use std::error::Error;
use std::path::PathBuf;

use clap::{ArgGroup, Parser, ValueEnum};
use game::Game;
use phases_debug::Recorder;
use replay::Replay;
use schedule::GameLoop;

/// A platform game made with phases. With no options, play it in a window; Escape quits.
#[derive(Parser)]
#[command(group = ArgGroup::new("replay"), group = ArgGroup::new("length"))]
struct Options {
    /// Play the built-in script with no display, and print a checksum of the state
    #[arg(long, group = "replay")]
    headless: bool,
    /// Play the built-in script, and save its last frame as a PNG file
    #[arg(long, group = "replay", value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// How many frames of the script to play
    #[arg(long, group = "length", requires = "replay", value_name = "N", default_value_t = 600)]
    frames: u64,
    /// Play until this many steps have run, however many frames that takes
    #[arg(long, group = "length", requires = "replay", value_name = "N")]
    steps: Option<u64>,
    /// The frame rate to play the script at
    #[arg(long, requires = "replay", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    fps: u32,
    /// Make each frame of the script from 0 to 4 times as long
    #[arg(long, requires = "replay")]
    jitter: bool,
    /// Write a recording for phases-debug on leaving; of a game in the window, its last minute
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Run the four checks of phases-debug on the built-in script, and exit
    #[arg(long, exclusive = true)]
    check: bool,
    /// Print the schedule and exit
    #[arg(long, exclusive = true, value_name = "FORM")]
    plan: Option<Form>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Table,
    Mermaid,
    Dot,
}

fn run(options: Options) -> Result<(), Box<dyn Error>> {
    if let Some(form) = options.plan {
        match form {
            Form::Table => print!("{}", GameLoop::PLAN),
            Form::Mermaid => print!("{}", GameLoop::PLAN.mermaid()),
            Form::Dot => print!("{}", GameLoop::PLAN.dot()),
        }
        return Ok(());
    }
    if options.check {
        return window::open(window::check());
    }
    if !options.headless && options.screenshot.is_none() {
        return window::open(window::play(options.record));
    }
    let mut replay = Replay::new(options.fps, options.jitter);
    replay.recorder = options.record.is_some().then(recording::recorder);
    match options.steps {
        Some(steps) => replay.run_to(steps)?,
        None => (0..options.frames).try_for_each(|_| replay.frame())?,
    }
    report(&replay.game, &replay.game_loop);
    save_recording(replay.recorder.take(), options.record)?;
    options.screenshot.map_or(Ok(()), |file| window::open(window::screenshot(replay, file)))
}

fn save_recording(
    recorder: Option<Recorder<Game>>,
    file: Option<PathBuf>,
) -> Result<(), Box<dyn Error>> {
    let (Some(recorder), Some(file)) = (recorder, file) else { return Ok(()) };
    recorder
        .finish()
        .save(&file)
        .map_err(|error| format!("could not save {}: {error}", file.display()).into())
}

fn report(game: &Game, game_loop: &GameLoop) {
    let step = game_loop.clock().steps();
    println!("step={step} checksum={:016x} {}", game.checksum(), game.scene);
}

fn fail(message: &dyn std::fmt::Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

fn main() {
    run(Options::parse()).unwrap_or_else(|error| fail(&format!("{error:#}")));
}
