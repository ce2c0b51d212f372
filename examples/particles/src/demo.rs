//! Runs either schedule, times it, and finds how many particles fit in a frame.

use std::fmt;
use std::time::{Duration, Instant};

use crate::fountain::{CHUNK, Fountain, Fused, HEIGHT, Unfused, WIDTH};

/// What moving and plotting may take of a 60 Hz frame. The rest is for the window.
const BUDGET: Duration = Duration::from_millis(12);
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60 + 1);
pub const MOST: usize = 20_000_000;

#[derive(Default)]
pub struct Demo {
    pub fountain: Fountain,
    pub is_unfused: bool,
    /// The number of particles on each pixel, from the bottom row up.
    pub density: Vec<u8>,
    fused: Fused,
    unfused: Unfused,
    is_count_fixed: bool,
    /// Recent nanoseconds for one particle, fused and not. 0 until measured.
    costs: [f64; 2],
}

impl Demo {
    /// With no count, it takes as many as the machine can hold.
    pub fn new(count: Option<usize>) -> Self {
        let mut demo = Self { is_count_fixed: count.is_some(), ..Self::default() };
        demo.fountain.resize(count.unwrap_or(50_000));
        demo
    }

    pub fn frame(&mut self) {
        let start = Instant::now();
        if self.is_unfused {
            self.unfused.update(&mut self.fountain, FRAME);
        } else {
            self.fused.update(&mut self.fountain, FRAME);
        }
        let count = self.fountain.count();
        let measured = start.elapsed().as_nanos() as f64 / count as f64;
        let cost = &mut self.costs[usize::from(self.is_unfused)];
        *cost = if *cost == 0.0 { measured } else { 0.9 * *cost + 0.1 * measured };

        self.density.clear();
        self.density.resize(WIDTH * HEIGHT, 0);
        self.fused.render(&self.fountain, &mut self.density);

        // The count stays while unfused, so that the two are compared on the same work.
        if !self.is_count_fixed && !self.is_unfused {
            let room = BUDGET.div_duration_f64(start.elapsed()).clamp(0.98, 1.02);
            self.fountain.resize(((count as f64 * room) as usize).clamp(CHUNK, MOST));
        }
    }
}

impl fmt::Display for Demo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.fountain.count();
        write!(f, "{count} particles")?;
        for (name, cost) in ["fused", "not fused"].into_iter().zip(self.costs) {
            if cost > 0.0 {
                write!(f, "   {name}: {:.2} ms", cost * count as f64 / 1e6)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_schedules_move_and_draw_the_same() {
        let [fused, unfused] = [false, true].map(|is_unfused| {
            let mut demo = Demo { is_unfused, ..Demo::new(Some(CHUNK)) };
            (0..320).for_each(|_| demo.frame());
            demo
        });
        assert!(fused.fountain == unfused.fountain);
        assert!(fused.density.iter().map(|&count| u32::from(count)).sum::<u32>() > 2000);
    }
}
