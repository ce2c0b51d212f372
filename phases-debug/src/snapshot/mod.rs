//! The state at one moment, as bytes in the manner of MessagePack.
//!
//! Recording must be fast, so it only [encodes](encode) the state and keeps the [bytes that
//! changed](delta). Paths and values are worked out when somebody asks, by reading the bytes in place as
//! a [`Node`] and [comparing](diff) two of those.

pub(crate) mod delta;
pub(crate) mod diff;
mod effects;
pub(crate) mod encode;
mod lists;
mod node;
mod path;
mod value;

pub(crate) use node::Node;
pub(crate) use path::Pattern;
pub use value::Value;
