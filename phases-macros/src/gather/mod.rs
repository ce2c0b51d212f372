//! How `schedule!` learns what its list names.
//!
//! A macro sees only its own input, so `schedule!` cannot look at a function. But it can call
//! another macro. So `#[system]` gives each function a *companion*: a macro of the same name,
//! which holds the function's *facts*. For this system,
//!
//! ```text
//! #[system(order = Movement)]
//! fn fall(speed: &mut f32) { … }
//! ```
//!
//! the companion amounts to this. It adds its facts to its input, and calls the next macro in the
//! square brackets:
//!
//! ```text
//! macro_rules! fall {
//!     ([$next:tt $($rest:tt)*] $($facts:tt)*) => {
//!         $next! { [$($rest)*] $($facts)* (system … fall (Movement) () (field_mut speed)) }
//!     };
//! }
//! ```
//!
//! A schedule with `systems: [physics::fall, draw]` imports what its list names, and calls the
//! first companion. rustc then expands one call after another:
//!
//! ```text
//! use {physics::fall as __0_0, draw as __0_1, phases::__private::forward as __0_end};
//!
//! __0_0!   { [__0_1 __0_end] expand_schedule {the schedule} }
//! __0_1!   { [__0_end]       expand_schedule {the schedule} (facts of fall) }
//! __0_end! { []              expand_schedule {the schedule} (facts of fall) (facts of draw) }
//! expand_schedule! {                         {the schedule} (facts of fall) (facts of draw) }
//! ```
//!
//! That is one *round*. The facts of a group are its entries as written, so if `expand_schedule!`
//! finds any groups, it starts another round for their members. Otherwise it knows every system,
//! and goes on to plan and generate.
//!
//! An `impl` has one companion, named like its type, with the facts of all its systems. So for
//! `Physics::step` the round imports `Physics`. If that has no companion it may be a module, and the
//! next round imports the whole path.
//!
//! | File | Job |
//! |---|---|
//! | `companion` | writes a companion, and chooses its name |
//! | `facts` | the tokens that a companion holds, and the way back from them |
//! | `round` | writes the imports and the first call |
//! | `progress` | what one round hands to the next |
//! | `paths` | lets the paths in a group's headers mean the same in a schedule |
//! | `tree` | matches the facts with the entries that they answer |

mod companion;
mod facts;
pub mod paths;
mod progress;
mod round;
mod tree;

pub use companion::{alias, companion, member_names, stand_ins, unique_name};
pub use facts::{Kind, flatten, group_facts, methods_facts, system_facts, system_of};
pub use progress::Progress;
pub use round::{Round, Site, define_chunk, forward, report_unmarked};
pub use tree::{Gathered, reach_through_group, tree};
