#![no_std]

#[cfg(feature = "alloc")]
pub use phases_core::Events;
#[cfg(feature = "hecs")]
pub use phases_core::WorldView;
pub use phases_core::{
    Alpha, Clock, ClockError, Elapsed, EventReader, EventWriter, FixedEvents, FrameReport,
    Interpolated, Lag, PhaseInfo, PhaseKind, Plan, ReadOnly, RealTime, SystemError, SystemInfo,
    Time,
};
#[cfg(feature = "std")]
pub use phases_core::{Runner, Timing, Timings};

pub use phases_macros::system;

mod macros;

/// What generated code calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use phases_core::__private::*;
    pub use phases_macros::{
        check_group, chunk, expand_schedule, forward, group, in_block, in_place, schedule,
    };

    pub use crate::{__absent as absent, __items as items, __missing as missing};

    /// Stands in for a listed path that is no value, such as a module's.
    pub const fn missing() {}
}
