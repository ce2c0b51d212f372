//! What the random systems compute, and what the caller can do. The generated program has a copy
//! of this file. No rule of the schedule is in here.

/// Every rate divides a second evenly, so that all times are whole nanoseconds.
pub const RATES: [u32; 4] = [10, 20, 50, 100];

/// What a loop over copies goes through.
pub const OFFSETS: [u64; 2] = [4, 8];

/// A change to the clock, by the caller or by a system.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Pause,
    Resume,
    StepOnce,
    /// In quarters.
    Scale(u64),
    Rate(u32),
    MaxSteps(u32),
    SetSteps(u64),
    SkipLag,
    /// Puts a new schedule's clock in its place.
    Replace,
}

/// One thing that the caller does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// In milliseconds.
    Update(u64),
    Tick,
    Render,
    Shutdown,
    Clock(Control),
    /// The number of a queue, and an event.
    Send(usize, u64),
    Drain(usize),
    /// Puts that variant in the `next` place.
    Ask(usize),
    Snapshot,
    Restore,
}

impl Action {
    pub fn is_frame(self) -> bool {
        matches!(self, Self::Update(_) | Self::Tick)
    }
}

/// A way to run a schedule. All must play the same game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// With every `#[fused]` taken out.
    Unfused,
    Plain,
    Observed,
    /// The state and the schedule are saved and loaded after every frame.
    Saved,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::Unfused, Self::Plain, Self::Observed, Self::Saved];
}

/// One call of a system. It digests all that the system sees, and says what it then does.
pub struct Run {
    pub line: String,
    digest: u64,
    /// The event of a callback.
    event: Option<u64>,
}

impl Run {
    pub fn new(system: usize) -> Self {
        Self { line: format!("s{system} saw"), digest: system as u64, event: None }
    }

    pub fn see(&mut self, value: u64) {
        self.line += &format!(" {value}");
        self.digest = mix(self.digest, value);
    }

    pub fn see_all(&mut self, values: impl IntoIterator<Item = u64>) {
        values.into_iter().for_each(|value| self.see(value));
    }

    pub fn see_event(&mut self, event: u64) {
        self.see(event);
        self.event = Some(event);
    }

    /// The value that it writes through its parameter at `position`.
    pub fn value(&self, position: usize) -> u64 {
        // Zero is common, so that a constant pattern matches now and then.
        (mix(self.digest, position as u64) % 1300).saturating_sub(300)
    }

    /// The events that it sends. A callback's get smaller each time, so a loop of them ends.
    pub fn events(&self) -> Vec<u64> {
        match self.event {
            Some(event) if event < 30 => Vec::new(),
            Some(event) => vec![event / 30],
            None => (0..self.digest % 3).map(|number| mix(self.digest, number) % 900).collect(),
        }
    }

    pub fn control(&self) -> Option<Control> {
        match mix(self.digest, 1) % 24 {
            0 => Some(Control::Pause),
            1..=5 => Some(Control::Resume),
            6 => Some(Control::StepOnce),
            7 => Some(Control::Scale(self.digest % 7)),
            8 => Some(Control::Rate(RATES[self.digest as usize % RATES.len()])),
            9 if self.digest.is_multiple_of(3) => Some(Control::Replace),
            10 if self.digest.is_multiple_of(3) => Some(Control::SetSteps(self.digest % 500)),
            11 if self.digest.is_multiple_of(2) => Some(Control::SkipLag),
            _ => None,
        }
    }

    /// The variant that it asks for, of `count`.
    pub fn next_variant(&self, count: usize) -> Option<usize> {
        let roll = mix(self.digest, 3) as usize % (count * 4);
        (roll < count).then_some(roll)
    }

    /// The scene that it assigns directly.
    pub fn replacement(&mut self) -> Option<usize> {
        let variant = self.next_variant(3)?;
        self.line += " and replaces the scene";
        Some(variant)
    }

    /// Whether it puts a new game in the state's place.
    pub fn restarts(&mut self) -> bool {
        let restarts = mix(self.digest, 4).is_multiple_of(13);
        if restarts {
            self.line += " and restarts, which replaces the scene";
        }
        restarts
    }

    pub fn panics(&self) -> bool {
        mix(self.digest, 5).is_multiple_of(11)
    }

    pub fn fails(&self) -> bool {
        mix(self.digest, 2).is_multiple_of(9)
    }
}

fn mix(digest: u64, value: u64) -> u64 {
    let product = (digest ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ (product >> 29)).wrapping_add(digest)
}
