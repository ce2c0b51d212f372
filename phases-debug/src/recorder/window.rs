//! The part of a run that a check records, when all of it would not fit in memory.

use std::collections::BTreeMap;

use crate::recording::FrameRecord;

/// A recorder with a window records from one frame on until it is full, and forgets nothing.
#[derive(Default)]
pub(crate) struct Window {
    /// The number of the first frame to record.
    pub start: u64,
    pub is_full: bool,
    pub extent: Extent,
}

/// How far a run went, inside the window or not.
#[derive(Clone, Default)]
pub(crate) struct Extent {
    pub frames: u64,
    /// The last frame that has a step, for each play.
    last_steps: BTreeMap<u64, std::ops::Range<u64>>,
    /// A digest of the steps of each frame.
    pub rhythm: u64,
}

impl Extent {
    pub(super) fn add(&mut self, frame: &FrameRecord) {
        self.frames += 1;
        self.rhythm = self.rhythm.rotate_left(5).wrapping_mul(31) ^ frame.next_step;
        if frame.first_step < frame.next_step {
            self.last_steps.insert(frame.play, frame.first_step..frame.next_step);
        }
    }

    /// If it stops short of `other`: the steps that it reached in that play, and those of `other`.
    ///
    /// A caller can only stop between two frames, so the last frame of `other` may have more steps.
    pub fn shortfall(&self, other: &Self) -> Option<[u64; 2]> {
        other.last_steps.iter().find_map(|(play, theirs)| {
            let reached = self.last_steps.get(play).map_or(0, |ours| ours.end);
            (reached < theirs.start).then_some([reached, theirs.end])
        })
    }
}
