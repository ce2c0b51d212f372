//! The rules of the manual's page on time.

use crate::shared::Control;

const SECOND: u64 = 1_000_000_000;
/// One step, in the unit of `Clock::owed`.
const STEP: u64 = 1_000_000_000;

/// In nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct Time {
    pub delta: u64,
    pub elapsed: u64,
    pub steps: u64,
    /// The index in the outermost `repeat`, if there is one.
    pub substep: Option<u64>,
}

impl Time {
    fn add(&mut self, delta: u64) {
        self.delta = delta;
        self.elapsed += delta;
    }

    /// The `number`th, from 1, of `count` parts.
    pub fn part(self, number: u64, count: u64) -> Self {
        let delta = self.delta / count;
        let elapsed = self.elapsed.saturating_sub((count - number) * delta);
        Self { delta, elapsed, substep: self.substep.or(Some(number - 1)), ..self }
    }
}

#[derive(Clone, Default)]
pub struct Clock {
    rate: u64,
    scale_quarters: u64,
    chosen_max_steps: Option<u64>,
    is_paused: bool,
    /// The current frame began at scale 0.
    is_stopped: bool,
    single_steps: u64,
    /// In billionths of a step.
    owed: u64,
    frames: Time,
    /// How far the frames' `elapsed` has been moved on, to cover single steps and longer ones.
    pub lead: u64,
    /// How many of the coming frames take in only one step, and the nanoseconds not reported yet.
    short_frames: u8,
    skipped: u64,
    steps: Time,
    pub real: Time,
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { rate: rate.into(), scale_quarters: 4, ..Self::default() }
    }

    fn keep_frames_ahead(&mut self) {
        let covered = self.steps.elapsed + self.owed / self.rate;
        self.lead = self.lead.max(covered.saturating_sub(self.frames.elapsed));
    }

    pub fn control(&mut self, control: Control) {
        match control {
            Control::Pause => self.is_paused = true,
            Control::Resume => {
                self.is_paused = false;
                self.single_steps = 0;
                self.keep_frames_ahead();
            }
            Control::StepOnce => self.single_steps += u64::from(self.is_paused),
            Control::Scale(quarters) => self.scale_quarters = quarters,
            Control::Rate(rate) if u64::from(rate) == self.rate => {}
            Control::Rate(rate) => {
                self.rate = rate.into();
                self.keep_frames_ahead();
            }
            Control::SkipLag => {
                self.skipped += self.owed / STEP * SECOND / self.rate;
                self.owed %= STEP;
                self.short_frames = self.short_frames.max(1);
            }
            Control::MaxSteps(most) => self.chosen_max_steps = Some(most.into()),
            Control::SetSteps(steps) => {
                let frames_ahead = self.frame_time().elapsed - self.steps.elapsed;
                self.lead = 0;
                self.steps.steps = steps;
                self.steps.elapsed = steps * SECOND / self.rate;
                self.frames.elapsed = self.steps.elapsed + frames_ahead;
            }
            Control::Replace => *self = Self::new(50),
        }
    }

    pub fn max_steps(&self) -> u64 {
        let usual = self.rate.div_ceil(4).max(2);
        self.chosen_max_steps.unwrap_or((usual * self.scale_quarters.max(4)).div_ceil(4))
    }

    /// Whether the clock runs, or has a step to run in spite of a pause.
    pub fn is_running(&self) -> bool {
        !self.is_paused || self.single_steps > 0
    }

    /// The update that ran `Startup` has its frame time already, so the next one brings the lag.
    pub fn end_startup(&mut self) {
        self.short_frames = self.short_frames.min(1) * 2;
    }

    pub fn step_length(&self) -> u64 {
        SECOND / self.rate
    }

    /// In nanoseconds.
    pub fn guard(&self) -> u64 {
        self.max_steps() * SECOND / self.rate
    }

    /// Drops the steps that are held past the guard, and returns their nanoseconds.
    fn cut(&mut self) -> u64 {
        let excess = (self.owed / STEP).saturating_sub(self.max_steps());
        self.owed -= excess * STEP;
        excess * SECOND / self.rate
    }

    /// Returns the nanoseconds that are dropped.
    pub fn begin_frame(&mut self, nanos: u64) -> u64 {
        let excess = self.cut();
        self.is_stopped = self.scale_quarters == 0;
        let scaled = if self.is_paused { 0 } else { nanos * self.scale_quarters / 4 };
        let mut free_steps = self.max_steps().saturating_sub(self.owed / STEP);
        if self.short_frames > 0 {
            self.short_frames -= 1;
            free_steps = free_steps.min(1);
        }
        let accepted = scaled.min(free_steps * SECOND / self.rate);
        self.owed += accepted * self.rate;
        self.frames.add(accepted);
        self.real.add(nanos);
        excess + scaled - accepted + std::mem::take(&mut self.skipped)
    }

    pub fn begin_tick(&mut self) {
        self.owed += STEP;
        self.frames.add(SECOND / self.rate);
        self.real.add(SECOND / self.rate);
    }

    pub fn pay_tick(&mut self) -> bool {
        if self.owed >= STEP {
            self.owed -= STEP;
        } else {
            self.skipped = self.skipped.saturating_sub(self.step_length());
        }
        true
    }

    /// Whether the frame has another step, which then counts as paid.
    pub fn pay_step(&mut self) -> bool {
        if !self.is_paused && !self.is_stopped && self.owed >= STEP {
            self.owed -= STEP;
            return true;
        }
        if self.single_steps > 0 {
            self.single_steps -= 1;
            return true;
        }
        false
    }

    pub fn begin_step(&mut self) -> Time {
        self.steps.add(SECOND / self.rate);
        let time = self.steps;
        self.steps.steps += 1;
        time
    }

    pub fn forget_owed_steps(&mut self) {
        self.owed %= STEP;
    }

    pub fn step_sum(&self) -> u64 {
        self.steps.elapsed
    }

    pub fn frame_time(&self) -> Time {
        let elapsed = (self.frames.elapsed + self.lead).max(self.steps.elapsed);
        Time { elapsed, steps: self.steps.steps, ..self.frames }
    }

    /// The current frame without the lead, by which `every` phases are counted.
    pub fn frame_span(&self) -> Time {
        self.frames
    }
}
