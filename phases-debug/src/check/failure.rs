//! What a check reports.

use std::fmt;

use crate::{Change, Difference};

/// Why a check failed. `Debug` prints the same sentence as `Display`, so that `unwrap` shows it.
///
/// ```
/// # use phases::{schedule, system};
/// # use phases_debug::{Recorder, check};
/// # use std::sync::atomic::{AtomicU32, Ordering};
/// # use std::time::Duration;
/// static NEXT_ID: AtomicU32 = AtomicU32::new(0);
///
/// #[system]
/// fn spawn(#[state] ids: &mut Vec<u32>) {
///     ids.push(NEXT_ID.fetch_add(1, Ordering::Relaxed));
/// }
/// # schedule! { struct GameLoop { state: Vec<u32>, observe: true, systems: [spawn] } }
///
/// let outcome = check::deterministic(&Recorder::new(), Duration::ZERO, |recorder, _| {
///     GameLoop::new().tick_with(&mut Vec::new(), recorder);
/// });
/// assert_eq!(outcome.unwrap_err().system(), Some("spawn"));
/// ```
#[derive(Clone, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub(super) message: String,
    pub(super) system: Option<String>,
    pub(super) path: Option<String>,
    pub(super) steps: Option<u64>,
}

impl Failure {
    pub(super) fn plain(message: impl Into<String>) -> Self {
        Self { message: message.into(), system: None, path: None, steps: None }
    }

    pub(super) fn of_change(problem: &str, change: &Change) -> Self {
        Self::at(format!("{problem}: {change}"), change.system(), change.path(), change.steps())
    }

    pub(super) fn of_difference(problem: &str, found: &Difference) -> Self {
        Self::at(format!("{problem}: {found}"), found.system(), found.path(), found.steps())
    }

    fn at(message: String, system: &str, path: &str, steps: u64) -> Self {
        Self { message, system: Some(system.into()), path: Some(path.into()), steps: Some(steps) }
    }

    /// The system at fault. `None` if the check could not be made, or no system's result shows the fault.
    #[must_use]
    pub fn system(&self) -> Option<&str> {
        self.system.as_deref()
    }

    /// The field.
    #[must_use]
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The number of steps that were completed.
    #[must_use]
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
