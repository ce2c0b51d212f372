//! Event queues, whose readers' cursors live in the queue.

mod checks;
mod cursor;
mod cursors;
mod fixed;
#[cfg(feature = "alloc")]
mod growable;
mod list;
mod owner;
mod queue;
mod reader;
mod reading;
#[cfg(feature = "serde")]
mod save;
mod writer;

pub use checks::{NotAQueue, Unemptied, require_different_queues};
pub use fixed::FixedEvents;
#[cfg(feature = "alloc")]
pub use growable::Events;
pub use owner::{Readers, ReadersOf};
pub use queue::Queue;
pub use reader::EventReader;
pub use reading::{Window, clone_event};
pub use writer::EventWriter;
