//! The limits that the manual states. Past one, a macro refuses before it does the work.

/// Entries of a schedule, counting groups and their members.
pub const ENTRIES: usize = 20_000;
/// Those of the schedule and of its groups together.
pub const OWN_PHASES: usize = 256;
/// Brackets inside brackets, in one item of `phases:`.
pub const BRACKET_DEPTH: usize = 16;
/// Blocks inside blocks; each `else if` is one more.
pub const BLOCK_DEPTH: usize = 64;
/// Groups inside groups. Each level uses up some of rustc's default recursion limit.
pub const GROUP_DEPTH: usize = 16;
/// Pairs of systems that `before` and `after` relate. Two groups relate all their members.
pub const ORDERED_PAIRS: usize = 250_000;
/// Systems of one `parallel` block in one phase.
pub const PARALLEL_SYSTEMS: usize = 256;
/// Different `cfg` predicates inside one `#[system]` item. Each doubles the expansion.
pub const PREDICATES: usize = 4;
/// Scene changes that one check makes, when each asks for the next. The rest wait.
pub const CHANGES_IN_A_ROW: usize = 16;
