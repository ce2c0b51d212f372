//! Turns plain functions into a game loop at compile time.
//!
//! Mark functions with [`#[system]`](system), list them in [`schedule!`], and call the generated
//! `frame` method. A crate that ships systems bundles them with [`group!`].
//!
//! ```
//! use phases::{Time, schedule, system};
//!
//! struct Game {
//!     height: f32,
//! }
//!
//! #[system(order = Movement)]
//! fn rise(height: &mut f32, time: Time) {
//!     *height += time.delta_secs();
//! }
//!
//! #[system(order = Render)]
//! fn draw(height: f32, #[target] screen: &mut String) {
//!     *screen = format!("{height:.2}");
//! }
//!
//! schedule! {
//!     struct GameLoop { state: Game, target: String, systems: [draw, rise] }
//! }
//!
//! let mut screen = String::new();
//! GameLoop::new().frame(&mut Game { height: 0.0 }, &mut screen, 0.05);
//! assert_eq!(screen, "0.05");
//! ```
//!
//! **New here? Start with the [tutorial](guide::tutorial).** The [`guide`] is the whole manual.
//!
//! | Feature | Adds | Needs Rust |
//! |---|---|---|
//! | `std` (default) | `Runner` and `profile: timings`; implies `alloc` | 1.88 |
//! | `alloc` | `Events` and `Timeline`. [`FixedEvents`] needs no feature | 1.88 |
//! | `serde` | saving and loading of schedules, clocks, queues, timers, timelines and [`Interpolated`] | 1.88 |
//! | `hecs` | `WorldView`, a read-only view of a hecs 0.11 world | 1.89 |

#![no_std]
#![warn(missing_docs)]
#![cfg_attr(docsrs, feature(doc_cfg))]

pub use phases_core::{
    Alpha, Clock, ClockError, Elapsed, EventReader, EventWriter, FixedEvents, FrameReport,
    Interpolated, Lag, Method, Observer, PhaseInfo, PhaseKind, Plan, ReadOnly, RealTime,
    SystemError, SystemInfo, SystemRun, Time, Timer,
};
#[cfg(feature = "alloc")]
#[cfg_attr(docsrs, doc(cfg(feature = "alloc")))]
pub use phases_core::{Events, Refusal, Refused, Timeline};
#[cfg(feature = "std")]
#[cfg_attr(docsrs, doc(cfg(feature = "std")))]
pub use phases_core::{Runner, Timing, Timings};
#[cfg(feature = "hecs")]
#[cfg_attr(docsrs, doc(cfg(feature = "hecs")))]
pub use phases_core::{SharedQuery, WorldView};

/// Marks a function as a system, which a [`schedule!`] can list.
///
/// ```
/// use phases::{Time, system};
///
/// #[system(order = Movement, after = steer?)]
/// fn fall(speed: &mut f32, gravity: f32, time: Time) {
///     *speed -= gravity * time.delta_secs();
/// }
/// ```
///
/// `order` names its phase, and `before` and `after` order it within that. Each parameter gets the state's
/// field of the same name. For a method, put the attribute on the `impl` too.
///
/// The guide lists the [phases](guide::systems#phases) and the
/// [kinds of parameter](guide::systems#parameters).
pub use phases_macros::system;

#[cfg(all(doc, not(doctest)))]
pub mod guide;
mod macros;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

/// What generated code calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use phases_core::__private::*;
    pub use phases_macros::{
        a_group_re_exports_this_so_make_it_as_visible_as_the_group_and_write_the_path_that_declares_it,
        a_rebinding_names_a_field_and_cannot_give_a_value, check_group, chunk, expand_schedule,
        forward, group, in_a_group_a_generic_type_or_a_variant_needs_the_path_that_declares_it,
        in_block, in_place, outline_group, schedule,
        to_take_a_part_of_the_matched_value_name_it_in_this_pattern,
    };

    pub use crate::__items as items;

    phases_macros::stand_in_companions!();

    /// Stands in for a listed path that is no value, such as a module's.
    pub const fn missing() {}
}
