//! Items that wait for a numbered step.

#[cfg(feature = "serde")]
mod save;

use alloc::collections::BTreeMap;
use core::hash::{Hash, Hasher};
use core::{fmt, iter};

use crate::Time;

/// Keeps each item until its step: stamped input, or a client's commands.
///
/// Unlike a reader of events, a system takes only what is due, and the rest stays. Steps are numbered
/// as [`Time::steps`] does, from 0. They do not change with the rate, so for a delay in seconds, keep a
/// [`Timer`](crate::Timer) instead.
///
/// Needs the `alloc` feature, which is on by default.
///
/// ```
/// # use phases::{Time, Timeline};
/// # use std::time::Duration;
/// let mut commands = Timeline::new();
/// commands.push(4, "fire")?;
/// commands.push(2, "aim")?;
///
/// let third_step = Time::for_step(Duration::from_millis(10), 2);
/// assert!(commands.due(third_step).eq(["aim"]));
/// assert_eq!(commands.len(), 1);
/// # Ok::<(), phases::Refused<&str>>(())
/// ```
#[derive(Clone)]
pub struct Timeline<T> {
    /// By step, and then by the count of pushes.
    items: BTreeMap<(u64, u64), T>,
    pushes: u64,
    settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Settings {
    max_len: Option<usize>,
    max_ahead: Option<u64>,
    /// The step that `max_ahead` counts from. Without that limit it stays 0.
    now: u64,
}

impl<T> Timeline<T> {
    /// An empty timeline with no limits, which has not allocated yet.
    #[must_use]
    pub const fn new() -> Self {
        let settings = Settings { max_len: None, max_ahead: None, now: 0 };
        Self { items: BTreeMap::new(), pushes: 0, settings }
    }

    /// Refuses new items while it holds `max_len`.
    #[must_use]
    pub const fn with_max_len(mut self, max_len: usize) -> Self {
        self.settings.max_len = Some(max_len);
        self
    }

    /// Refuses items for more than `steps` steps after the present one.
    ///
    /// The present step is that of the latest call of [`due`](Self::due) or
    /// [`set_now`](Self::set_now), and at first 0.
    #[must_use]
    pub const fn with_max_ahead(mut self, steps: u64) -> Self {
        self.settings.max_ahead = Some(steps);
        self
    }

    /// Sets the step that [`with_max_ahead`](Self::with_max_ahead) counts from. Call it on a timeline
    /// that is made in mid-game, or after `Clock::set_steps`.
    pub const fn set_now(&mut self, step: u64) {
        if self.settings.max_ahead.is_some() {
            self.settings.now = step;
        }
    }

    /// Keeps `item` for that step. If the step has passed, the item is due at once.
    ///
    /// # Errors
    /// Past a limit, the item is given back. A timeline with no limits refuses nothing.
    pub fn push(&mut self, step: u64, item: T) -> Result<(), Refused<T>> {
        let Settings { max_len, max_ahead, now } = self.settings;
        if let Some(last_step) = max_ahead.map(|ahead| now.saturating_add(ahead))
            && step > last_step
        {
            return Err(Refused { item, step, reason: Refusal::TooFarAhead { last_step } });
        }
        if let Some(max_len) = max_len.filter(|&max_len| self.len() >= max_len) {
            return Err(Refused { item, step, reason: Refusal::Full { max_len } });
        }
        self.insert(step, item);
        Ok(())
    }

    fn insert(&mut self, step: u64, item: T) {
        self.items.insert((step, self.pushes), item);
        self.pushes += 1;
    }

    /// Takes out the items of the running step and of earlier ones, by step and then in the order
    /// pushed. Those that the iterator does not come to stay in the timeline.
    ///
    /// Outside a step, the running step is the next one.
    pub fn due(&mut self, time: Time) -> impl Iterator<Item = T> + '_ {
        let now = time.steps();
        self.set_now(now);
        iter::from_fn(move || {
            let first = self.items.first_entry()?;
            let &(step, _) = first.key();
            (step <= now).then(|| first.remove())
        })
    }

    /// Looks at all items with their steps, in the order that they will be due.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, &T)> + Clone {
        self.items.iter().map(|(&(step, _), item)| (step, item))
    }

    /// Keeps only the items for which `keep(step, item)` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(u64, &T) -> bool) {
        self.items.retain(|&(step, _), item| keep(step, item));
    }

    /// Drops all items. The limits stay.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// The number of items that wait.
    #[must_use]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether no item waits.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: PartialEq> PartialEq for Timeline<T> {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings && self.iter().eq(other.iter())
    }
}

impl<T: Eq> Eq for Timeline<T> {}

impl<T: Hash> Hash for Timeline<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.settings, self.len()).hash(state);
        self.iter().for_each(|entry| entry.hash(state));
    }
}

impl<T: fmt::Debug> fmt::Debug for Timeline<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// An item that a [`Timeline`] did not take.
///
/// Needs the `alloc` feature, which is on by default.
///
/// ```
/// let mut commands = phases::Timeline::new().with_max_ahead(120);
/// let refused = commands.push(9000, "fire").unwrap_err();
/// assert_eq!(refused.step(), 9000);
/// assert_eq!(refused.into_item(), "fire");
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Refused<T> {
    item: T,
    step: u64,
    reason: Refusal,
}

/// The limit of a [`Timeline`] that an item was past.
///
/// Needs the `alloc` feature, which is on by default.
///
/// ```
/// # use phases::{Refusal, Timeline};
/// let mut commands = Timeline::new().with_max_len(1);
/// commands.push(0, "aim").unwrap();
/// let refused = commands.push(1, "fire").unwrap_err();
/// assert!(matches!(refused.reason(), Refusal::Full { max_len: 1, .. }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// The timeline holds as many items as it may.
    #[non_exhaustive]
    Full {
        /// The most items that the timeline holds.
        max_len: usize,
    },
    /// The item's step is too far in the future.
    #[non_exhaustive]
    TooFarAhead {
        /// The last step that it would have been taken for.
        last_step: u64,
    },
}

impl<T> Refused<T> {
    /// Why it was refused.
    pub const fn reason(&self) -> Refusal {
        self.reason
    }

    /// The step that it was for.
    pub const fn step(&self) -> u64 {
        self.step
    }

    /// Gives the item back.
    pub fn into_item(self) -> T {
        self.item
    }
}

/// Leaves the item out, so that `unwrap` and `?` work for any item.
impl<T> fmt::Debug for Refused<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refused")
            .field("step", &self.step)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

impl<T> fmt::Display for Refused<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an item for step {} was refused: ", self.step)?;
        match self.reason {
            Refusal::Full { max_len } => write!(f, "the timeline is at its limit of {max_len}"),
            Refusal::TooFarAhead { last_step } => {
                write!(f, "the timeline takes none for after step {last_step}")
            }
        }
    }
}

impl<T> core::error::Error for Refused<T> {}
