//! A server of many rooms, each with its own state and schedule, and scripted clients that play on
//! it over loopback. One room panics on purpose.
//!
//! `room.rs` has the game, `versions.rs` its schedule, and `room_task.rs` runs it. All memory that a client can make the server
//! use has a limit: the constants are at the top of each file.

mod client;
mod connection;
mod protocol;
mod room;
mod room_task;
mod scripts;
mod server;
mod store;
#[cfg(test)]
mod tests;
mod versions;

use std::path::{Path, PathBuf};

use clap::Parser;
use protocol::Reply;
use room::Room;
use room_task::RoomTask;
use scripts::{BROKEN_ROOM, Transcripts};
use server::Server;
use versions::{First, Rules, Second};

const ROOMS: usize = 50;

/// A game server with scripted clients. It stops when their scripts end, on Ctrl-C or on SIGTERM.
#[derive(Parser)]
struct Options {
    /// Resume the rooms of this file if it exists, and save them there on shutdown
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Run the game's second version, which has more systems
    #[arg(long)]
    second_version: bool,
}

struct Outcome<R> {
    /// One that has panicked is as it was at the start.
    rooms: Vec<RoomTask<R>>,
    panicked: Vec<usize>,
    transcripts: Transcripts,
}

fn new_room<R: Rules>(number: usize) -> RoomTask<R> {
    let breaks_at = (number == BROKEN_ROOM).then_some(45);
    RoomTask::new(Room { breaks_at, ..Room::default() })
}

/// From this call on, Ctrl-C and SIGTERM end the future and not the process.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await })
}

/// Serves at least `count` rooms.
async fn run<R: Rules>(count: usize, file: Option<&Path>) -> anyhow::Result<Outcome<R>> {
    file.map(store::check_writable).transpose()?;
    let mut rooms: Vec<RoomTask<R>> =
        file.map(store::load).transpose()?.flatten().unwrap_or_default();
    rooms.extend((rooms.len()..count).map(new_room));

    let stop = stop_signal()?;
    let server = Server::start(rooms.clone()).await?;
    println!("listening on {}", server.address);
    let clients = tokio::select! {
        clients = scripts::play(server.address, rooms.len()) => clients,
        _ = stop => Ok(Vec::new()),
    };
    let transcripts = async { scripts::transcripts(clients?).await };
    let (ended, transcripts) = tokio::join!(server.shut_down(), transcripts);

    let mut panicked = Vec::new();
    for (number, ended) in ended?.into_iter().enumerate() {
        match ended {
            Ok(room) => rooms[number] = room,
            Err(_) => panicked.push(number),
        }
    }
    if let Some(file) = file {
        store::save(file, &rooms)?;
    }
    Ok(Outcome { rooms, panicked, transcripts: transcripts? })
}

fn print_transcript(name: &str, heard: &[Reply]) {
    println!("{name}");
    let mut broadcasts = 0;
    for reply in heard {
        match reply {
            Reply::Welcome { next_step } => println!("  joined before step {next_step}"),
            Reply::Boats { .. } => broadcasts += 1,
            Reply::Done { step, arrived, acted } => {
                println!(
                    "  the command for step {step} came before step {arrived}, and acted in {acted}"
                );
            }
            Reply::Refused { reason, .. } => println!("  {reason}"),
            Reply::Closed { reason } => {
                println!("  closed after {broadcasts} broadcasts: {reason}")
            }
        }
    }
}

fn print<R: Rules>(Outcome { rooms, panicked, transcripts }: Outcome<R>) {
    for (name, heard) in &transcripts {
        if !name.starts_with("sailor") || name == "sailor 0" {
            print_transcript(name, heard);
        }
    }
    let steps = rooms.first().map_or(0, |task| task.rules.clock().steps());
    let clean = rooms.len() - panicked.len();
    println!("{clean} of {} rooms shut down cleanly, the first after {steps} steps", rooms.len());
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Options { save, second_version } = Options::parse();
    if second_version {
        print(run::<Second>(ROOMS, save.as_deref()).await?);
    } else {
        print(run::<First>(ROOMS, save.as_deref()).await?);
    }
    Ok(())
}
