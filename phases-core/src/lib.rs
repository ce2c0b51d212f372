//! The run time of `phases`, which re-exports all of it. Depend on that
//! crate: this one has no stable interface of its own.

#![no_std]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod apart;
mod clock;
mod count;
mod error;
mod events;
mod finally;
mod interpolated;
mod item;
mod memory;
mod name;
mod observer;
mod period;
mod plan;
mod read_only;
#[cfg(feature = "std")]
mod runner;
#[cfg(feature = "serde")]
mod save;
mod scale;
mod sendable;
mod table;
mod time;
#[cfg(feature = "alloc")]
mod timeline;
mod timer;
#[cfg(feature = "std")]
mod timings;
#[cfg(feature = "hecs")]
mod world_view;

pub use clock::{Clock, ClockError, Elapsed, FrameReport};
pub use error::SystemError;
#[cfg(feature = "alloc")]
pub use events::Events;
pub use events::{EventReader, EventWriter, FixedEvents};
pub use interpolated::Interpolated;
pub use observer::{Method, Observer, SystemRun};
pub use plan::{Lag, PhaseInfo, PhaseKind, Plan, SystemInfo};
pub use read_only::ReadOnly;
#[cfg(feature = "std")]
pub use runner::Runner;
pub use time::{Alpha, RealTime, Time};
#[cfg(feature = "alloc")]
pub use timeline::{Refusal, Refused, Timeline};
pub use timer::Timer;
#[cfg(feature = "std")]
pub use timings::{Timing, Timings};
#[cfg(feature = "hecs")]
pub use world_view::{SharedQuery, WorldView};

/// What generated code and the macro crate call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::__a_fused_loop_must_know_its_fields_apart_so_name_them_without_deref as a_fused_loop_must_know_its_fields_apart_so_name_them_without_deref;
    pub use crate::__if_serde as if_serde;
    pub use crate::__if_system_clock as if_system_clock;
    pub use crate::__this_holds_a_lock_or_atomic_but_must_be_read_only_so_read_less_or_mark_it_trusted as this_holds_a_lock_or_atomic_but_must_be_read_only_so_read_less_or_mark_it_trusted;
    pub use crate::apart::{Apart, MOST_APART};
    pub use crate::clock::{DEFAULT_RATE, MAX_RATE, OneStep};
    pub use crate::count::Count;
    pub use crate::error::{DerefSource, DirectSource, NoSource, Outcome, Source};
    pub use crate::events::{
        NotAQueue, Queue, Readers, ReadersOf, Unemptied, Window, clone_event,
        require_different_queues,
    };
    pub use crate::finally::finally;
    pub use crate::item::{Item, Key, PlainItem, ValueKey, copy};
    pub use crate::memory::{Memory, NextScene, Planned};
    pub use crate::name::{ReaderName, hash};
    pub use crate::plan::{PhaseLoop, PhaseTiming, Row, Turns, write_plan};
    pub use crate::read_only::{
        Any0, IteratedFallback, PeelUnsized, ProbeFallback, Probed, View, any_probe, probe,
    };
    #[cfg(feature = "serde")]
    pub use crate::save::{Edge, Flag, Layout, Routine, Scene};
    pub use crate::scale::Scale;
    pub use crate::sendable::{Borrows, check_borrows};
    #[cfg(feature = "std")]
    pub use crate::timings::{Bank, Stopwatches};
    #[cfg(feature = "serde")]
    pub use serde;
}

// A procedural macro cannot see this crate's features, so generated code asks these two.

#[doc(hidden)]
#[macro_export]
#[cfg(feature = "serde")]
macro_rules! __if_serde {
    ($($item:tt)*) => { $($item)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "serde"))]
macro_rules! __if_serde {
    ($($item:tt)*) => {};
}

#[doc(hidden)]
#[macro_export]
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
macro_rules! __if_system_clock {
    ({ $($with_clock:tt)* } $without_std:tt $without_clock:tt) => { $($with_clock)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "std"))]
macro_rules! __if_system_clock {
    ($with_clock:tt { $($without_std:tt)* } $without_clock:tt) => { $($without_std)* };
}

/// On the web, `std` has an `Instant`, but reading it panics.
#[doc(hidden)]
#[macro_export]
#[cfg(all(feature = "std", target_family = "wasm", target_os = "unknown"))]
macro_rules! __if_system_clock {
    ($with_clock:tt $without_std:tt { $($without_clock:tt)* }) => { $($without_clock)* };
}
