//! What the stored forms share. Each value's own form is in a `save` module beside it.

mod edges;
mod form;
mod nothing;
mod patterns;
mod periods;
mod scenes;
mod schedule;
mod unfinished;
mod values;

pub use edges::Edge;
pub(crate) use form::{Form, VERSION, in_field, load};
pub(crate) use nothing::takes_no_bytes;
pub use scenes::{Routine, Scene};
pub use schedule::{Flag, Layout};
pub(crate) use values::{Sequence, Wide, each_item, read, read_text, read_wide};
