//! The run-time benchmarks. `run.py` builds this in each of the ways that it needs.
//!
//! `race WORKLOAD…` prints a line of `workload, contender, nanoseconds a frame` for each measurement.
//! `count WORKLOAD CONTENDER FRAMES` only runs those frames, for counting instructions.
//! `hold CONTENDER ROOMS` only makes those rooms, for measuring memory.
//! `record ENTITIES` prints the bytes of a second's recording.

mod events;
mod measure;
#[cfg(feature = "parallel")]
mod parallel;
mod particles;
#[cfg(feature = "peers")]
mod peers;
#[cfg(feature = "recording")]
mod recording;
mod rooms;
mod ropes;
mod scenes;
mod substeps;
mod timeline;
mod wide;
mod workloads;

use std::error::Error;

use measure::Contender;
use particles::Size;
use workloads::{Workload, dispatch, frame, observed, rollback, thousand};

fn with_peers<W: Workload>() -> Vec<Contender> {
    #[cfg(feature = "peers")]
    return workloads::contenders::<W>().into_iter().chain(peers::contenders::<W>()).collect();
    #[cfg(not(feature = "peers"))]
    workloads::contenders::<W>()
}

/// A workload that has a size is named as in `particles 4000`.
fn contenders(workload: &str) -> Result<Vec<Contender>, Box<dyn Error>> {
    Ok(match workload.split_once(' ').unwrap_or((workload, "")) {
        ("dispatch", _) => with_peers::<dispatch::State>(),
        ("frame", _) => with_peers::<frame::State>(),
        ("rollback", _) => with_peers::<rollback::State>(),
        ("thousand", _) => workloads::contenders::<thousand::State>(),
        ("observed", _) => workloads::contenders::<observed::State>(),
        ("events", _) => events::contenders(),
        ("scenes", _) => scenes::contenders(),
        #[cfg(feature = "recording")]
        ("recording", count) => recording::contenders(count.parse()?),
        ("rooms", _) => rooms::contenders(),
        ("solver", count) => substeps::contenders(count.parse()?),
        ("timeline", count) => timeline::contenders(count.parse()?),
        ("particles", count) => particles::against_ecs(Size { count: count.parse()?, steps: 1 }),
        ("steps", count) => particles::against_ecs(Size { count: count.parse()?, steps: 4 }),
        ("layouts", count) => particles::layouts(Size { count: count.parse()?, steps: 1 }),
        ("ropes", count) => ropes::contenders(count.parse()?),
        #[cfg(feature = "parallel")]
        ("threads", count) => {
            particles::threads::contenders(Size { count: count.parse()?, steps: 4 })
        }
        _ => return Err(format!("unknown workload `{workload}`").into()),
    })
}

fn race(workload: &str) -> Result<(), Box<dyn Error>> {
    #[cfg(feature = "parallel")]
    if workload == "parallel" {
        return Ok(parallel::run()?);
    }
    // Enough for two changes of scene, or for particles to bounce.
    let checked_frames = match workload.split_once(' ') {
        Some(("timeline", _)) => 1,
        Some(("steps" | "threads" | "ropes", _)) => 12,
        Some(_) => 50,
        None => 250,
    };
    Ok(measure::race(workload, contenders(workload)?, checked_frames)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [command, workloads @ ..] if command == "race" => {
            workloads.iter().try_for_each(|one| race(one))
        }
        [command, workload, name, frames] if command == "count" => {
            let contender = contenders(workload)?.into_iter().find(|one| one.name == name);
            contender.ok_or("unknown contender")?.run(frames.parse()?);
            Ok(())
        }
        #[cfg(feature = "recording")]
        [command, count] if command == "record" => {
            println!("{}", recording::memory(count.parse()?));
            Ok(())
        }
        [command, name, rooms] if command == "hold" => Ok(rooms::hold(name, rooms.parse()?)?),
        _ => Err(
            "give `race WORKLOAD…`, `count WORKLOAD CONTENDER FRAMES` or `hold CONTENDER ROOMS`"
                .into(),
        ),
    }
}
