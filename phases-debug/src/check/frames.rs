//! The frame times that the checks play with.

use std::time::Duration;

/// The frame times for one run, which add up to at least its length.
///
/// A game that is only ever ticked may ignore them, except in [`frame_rate_independent`](super::frame_rate_independent).
///
/// The [module](super) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frames {
    pace: Pace,
    count: usize,
    left: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pace {
    pub name: &'static str,
    /// The lengths of the frames, which repeat.
    micros: &'static [u64],
}

pub(super) const USUAL: Pace = Pace { name: "60 fps", micros: &[16_667] };
pub(super) const UNEVEN: Pace =
    Pace { name: "uneven frames", micros: &[1_300, 29_000, 16_000, 0, 71_000, 4_100, 9_900] };
pub(super) const OTHERS: [Pace; 3] = [
    Pace { name: "23 fps", micros: &[43_478] },
    Pace { name: "144 fps", micros: &[6_944] },
    UNEVEN,
];

impl Pace {
    pub fn frames(self, length: Duration) -> Frames {
        Frames { pace: self, count: 0, left: length }
    }
}

impl Iterator for Frames {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        if self.left.is_zero() {
            return None;
        }
        let frame = Duration::from_micros(self.pace.micros[self.count % self.pace.micros.len()]);
        self.count += 1;
        self.left = self.left.saturating_sub(frame);
        Some(frame)
    }
}
