//! What the user declared, as templates. A template keeps the user's tokens, so that every error has
//! a true span. The names in it mean nothing until `resolve` has placed it in a schedule.

mod entry;
mod name;
mod node;
mod phases;
mod schedule;
mod segment;
mod system;

pub use entry::{
    ArmTemplate, BlockTemplate, ConditionKind, Entry, Fusion, Header, Iteration, Moment,
};
pub use name::{Name, NamePath};
pub use node::{Found, Item, ItemId, Node, Nodes, Package};
pub use phases::{OwnPhases, Period, PhaseForm, PhaseItem};
pub use schedule::{
    Constant, Group, GroupBody, Keyed, Lints, Listing, ListingKind, Options, Rebinding, Schedule,
};
pub use segment::{Segment, SegmentKind, Variable, path_text};
pub use system::{
    Constraint, Function, Hazard, Impl, ImplItem, Param, Passing, Role, Side, System,
};
