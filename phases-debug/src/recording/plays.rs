//! Tells a restart from a rollback. Both put the clock back.

/// The most steps that a rollback to step 0 undoes, if it finds the state as the game began.
const DEEPEST: u64 = 64;
/// The same if the state is another, as when the caller has put the corrected input there.
const DEEPEST_WITH_CHANGES: u64 = 8;

/// Counts the *plays* of a recording. A new one begins when the clock is back at step 0 and no rollback
/// can have put it there, and when a system puts the clock back. If that update then panics, nothing shows
/// who did it, and it counts as the caller's doing.
#[derive(Clone, Default)]
pub(crate) struct Plays {
    current: u64,
    /// The steps when it last looked.
    steps: u64,
    /// The most steps that have been reached, unless that is too far ahead for a rollback.
    furthest: u64,
    /// A digest of the state at step 0.
    start: Option<u64>,
}

impl Plays {
    /// An update begins after that many steps. Returns the number of its play.
    pub fn begin_update(&mut self, steps: u64, digest: impl FnOnce() -> u64) -> u64 {
        let undone = self.steps.saturating_sub(steps);
        if steps == 0 && (undone > 0 || self.start.is_none()) {
            let digest = digest();
            let is_as_before = self.start.replace(digest) == Some(digest);
            let deepest = if is_as_before { DEEPEST } else { DEEPEST_WITH_CHANGES };
            if undone > deepest {
                self.restart();
            }
        }
        if undone > DEEPEST {
            self.furthest = steps;
        }
        self.steps = steps;
        self.current
    }

    /// Notes the steps within an update.
    pub fn advance(&mut self, steps: u64) {
        if steps < self.steps {
            self.restart();
        }
        self.steps = steps;
    }

    /// Returns whether the update has come no further than an earlier one.
    pub fn end_update(&mut self, steps: u64, is_clock_replaced: bool) -> bool {
        if is_clock_replaced && steps >= self.steps {
            self.restart();
        }
        self.advance(steps);
        let was_reached = steps <= self.furthest;
        self.furthest = self.furthest.max(steps);
        was_reached
    }

    fn restart(&mut self) {
        self.current += 1;
        self.furthest = 0;
    }
}
