//! Event queues, whose readers' cursors live in the queue.

mod cursors;
mod fixed;
#[cfg(feature = "alloc")]
mod growable;
mod params;
mod positions;
mod queue;
mod readers;
mod reading;
#[cfg(feature = "serde")]
mod save;

pub use fixed::FixedEvents;
#[cfg(feature = "alloc")]
pub use growable::Events;
pub use params::{EventReader, EventWriter};
pub use queue::{Queue, require_different_queues};
pub use readers::{Declaration, Readers};
pub use reading::{Window, clone_event};
