//! The time of a recording, which stands still while the recorder works.

use std::time::{Duration, Instant};

/// `Instant::now` panics in a browser, so all times are 0 there.
const HAS_CLOCK: bool = cfg!(not(all(target_family = "wasm", target_os = "unknown")));

pub(super) struct Stopwatch {
    /// Moves on by the time that it is stopped.
    origin: Option<Instant>,
}

/// The moment at which the stopwatch was stopped.
pub(super) struct Stop(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self { origin: HAS_CLOCK.then(Instant::now) }
    }

    /// Also gives the nanoseconds that it has run.
    pub fn stop(&self) -> (Stop, u64) {
        let now = HAS_CLOCK.then(Instant::now);
        (Stop(now), now.zip(self.origin).map_or(0, |(now, origin)| nanos(now - origin)))
    }

    pub fn resume(&mut self, Stop(stopped): Stop) {
        self.origin = self.origin.zip(stopped).map(|(origin, stopped)| origin + stopped.elapsed());
    }
}

pub(super) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}
