//! Times contenders in turns, so that a slow moment of the machine falls on all of them.

use std::hint::black_box;
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_millis(4);
/// A race has as many rounds as fit in this time, but no fewer than the least.
const RACE: Duration = Duration::from_secs(3);
const LEAST_ROUNDS: usize = 21;

/// Puts each contender's state at the start of a page, so that none has luck with its address.
#[repr(align(4096))]
struct Placed<S>(S);

pub struct Contender {
    pub name: &'static str,
    runner: Box<dyn Runner>,
    /// How many of the runner's frames count as one.
    steps: u32,
    has_checksum: bool,
}

trait Runner {
    /// Runs that many frames, and returns their time.
    fn run(&mut self, frames: u32) -> Duration;
    fn checksum(&self) -> u64;
}

struct Timed<S, F> {
    state: Box<Placed<S>>,
    frames: F,
    checksum: fn(&S) -> u64,
}

impl<S, F: FnMut(&mut S, u32) -> Duration> Runner for Timed<S, F> {
    fn run(&mut self, frames: u32) -> Duration {
        (self.frames)(&mut self.state.0, frames)
    }

    fn checksum(&self) -> u64 {
        (self.checksum)(&self.state.0)
    }
}

impl Contender {
    pub fn new<S: 'static>(
        name: &'static str,
        state: S,
        frame: impl Fn(&mut S) + 'static,
        checksum: fn(&S) -> u64,
    ) -> Self {
        let frames =
            move |state: &mut S, frames| time(frames, Duration::ZERO, || frame(black_box(state)));
        Self::timing_itself(name, state, frames, checksum)
    }

    pub fn timing_itself<S: 'static>(
        name: &'static str,
        state: S,
        frames: impl FnMut(&mut S, u32) -> Duration + 'static,
        checksum: fn(&S) -> u64,
    ) -> Self {
        let runner = Box::new(Timed { state: Box::new(Placed(state)), frames, checksum });
        Self { name, runner, steps: 1, has_checksum: true }
    }

    #[cfg(feature = "parallel")]
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// For one that was given a single step as its frame.
    #[cfg(feature = "peers")]
    pub fn with_steps(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// For a yardstick, whose checksum is not compared.
    pub fn doing_other_work(self) -> Self {
        Self { has_checksum: false, ..self }
    }

    pub fn run(&mut self, frames: u32) -> Duration {
        self.runner.run(frames * self.steps)
    }
}

/// The time of the frames, less the sleep before each.
#[inline]
pub fn time(frames: u32, sleep: Duration, mut frame: impl FnMut()) -> Duration {
    let (batches, size) = if sleep.is_zero() { (1, frames) } else { (frames, 1) };
    let batch = |_| {
        std::thread::sleep(sleep);
        let start = Instant::now();
        (0..size).for_each(|_| frame());
        start.elapsed()
    };
    (0..batches).map(batch).sum()
}

/// Prints each contender's median time for a frame, if their checksums agree after `checked_frames`.
pub fn race(
    workload: &str,
    mut contenders: Vec<Contender>,
    checked_frames: u32,
) -> Result<(), String> {
    contenders.iter_mut().for_each(|one| _ = one.run(checked_frames));
    let checksums: Vec<(&str, u64)> = contenders
        .iter()
        .filter(|one| one.has_checksum)
        .map(|one| (one.name, one.runner.checksum()))
        .collect();
    if checksums.iter().any(|(_, checksum)| *checksum != checksums[0].1) {
        return Err(format!("the contenders of `{workload}` did different work: {checksums:x?}"));
    }
    let frames_in_a_turn = |contender: &mut Contender| {
        let fills_the_turn = |&frames: &u32| {
            let start = Instant::now();
            contender.run(frames);
            start.elapsed() >= TURN
        };
        (0..30).map(|power| 1 << power).find(fills_the_turn).unwrap_or(1 << 30)
    };
    let frames: Vec<u32> = contenders.iter_mut().map(frames_in_a_turn).collect();
    let mut times: Vec<Vec<f64>> = vec![Vec::new(); contenders.len()];
    // A fixed order would let each contender always inherit the same one's caches and threads.
    let (mut order, mut rng) = (Vec::from_iter(0..contenders.len()), fastrand::Rng::with_seed(1));
    let start = Instant::now();
    while times[0].len() < LEAST_ROUNDS || start.elapsed() < RACE {
        rng.shuffle(&mut order);
        for &at in &order {
            times[at]
                .push(contenders[at].run(frames[at]).as_secs_f64() * 1e9 / f64::from(frames[at]));
        }
    }
    for (contender, mut times) in contenders.iter().zip(times) {
        times.sort_by(f64::total_cmp);
        println!("{workload}\t{}\t{:.2}", contender.name, times[times.len() / 2]);
    }
    Ok(())
}
