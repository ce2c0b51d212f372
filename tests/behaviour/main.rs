//! What schedules do at run time.

mod clock;
mod clock_model;
mod closures;
mod conditions;
#[cfg(feature = "hecs")]
mod debugging_hecs;
mod events;
mod events_model;
mod fallible;
mod fused;
mod fused_results;
mod fused_turns;
mod generics;
mod group_blocks;
mod group_paths;
mod group_phases;
mod groups;
mod guard;
mod hitches;
mod if_let;
mod interpolation;
mod last_reads;
mod loop_events;
mod loop_order;
mod loops;
mod lost_events;
mod match_borrows;
mod match_events;
mod matches;
mod methods;
mod mounts;
mod names;
mod neighbours;
mod nested_schedules;
mod observed_results;
mod observers;
mod operands;
mod order;
mod own_phases;
mod panics;
mod parallel;
mod params;
mod patterns;
mod paused_events;
mod periods;
mod plan;
mod plugin_names;
mod profile;
mod read_only;
mod routines;
#[cfg(feature = "serde")]
mod saves;
mod scales;
mod scenes;
mod smoothing;
#[path = "../support/snapshot.rs"]
mod snapshot;
mod snapshots;
mod spellings;
mod stamps;
mod substeps;
mod time_in_headers;
mod timelines;
mod timers;

use std::time::Duration;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

type Log = Vec<&'static str>;

#[derive(Default)]
struct Logged {
    log: Log,
    on: bool,
    mode: u8,
}

impl Logged {
    /// What ran since the last call.
    fn ran(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

/// Systems that only log their names.
macro_rules! loggers {
    ($($name:ident $(($($option:tt)*))?),* $(,)?) => {$(
        #[phases::system($($($option)*)?)]
        pub fn $name(log: &mut $crate::Log) {
            log.push(stringify!($name));
        }
    )*};
}
use loggers;
