//! All that a clock's future depends on, in one form whatever its history: what is compared,
//! hashed and stored.

use core::hash::{Hash, Hasher};

use super::Clock;
use super::sums::Tally;

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Content {
    pub(super) rate: u32,
    /// 0 when it follows the rate.
    pub(super) max_steps: u32,
    pub(super) scale: u64,
    pub(super) paused: bool,
    pub(super) steps: u64,
    /// The whole nanoseconds, and the fractional bits.
    pub(super) step_elapsed: (u64, u64),
    pub(super) owed: u64,
    pub(super) requested: u32,
    pub(super) frame: Tally,
    pub(super) real: Tally,
    pub(super) tick_rate: u32,
    pub(super) scale_carry: u32,
    pub(super) delta_carry: u32,
    /// Whether it is on, its average and its drift.
    pub(super) smoothing: (bool, i64, i64),
    pub(super) lead: u64,
    pub(super) round: u16,
    pub(super) short_frames: u8,
    pub(super) unreported: u64,
}

impl Clock {
    pub(super) fn content(&self) -> Content {
        Content {
            rate: self.rate,
            max_steps: self.chosen_max_steps,
            scale: self.scale,
            paused: self.paused,
            steps: self.steps.count,
            step_elapsed: (self.step_elapsed_nanos(), self.steps.elapsed() as u64),
            owed: self.owed,
            requested: self.requested,
            frame: self.frames.game(),
            real: self.frames.real(),
            tick_rate: self.frames.tick_rate(),
            scale_carry: self.scale_carry,
            delta_carry: self.delta_carry,
            smoothing: self.smoother.map_or((false, 0, 0), |on| (true, on.average, on.drift)),
            lead: self.lead,
            round: self.round,
            short_frames: self.short_frames,
            unreported: self.unreported,
        }
    }
}

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        self.content() == other.content()
    }
}

impl Eq for Clock {}

impl Hash for Clock {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.content().hash(state);
    }
}
