//! Storing a clock, and refusing one that cannot have been stored.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::content::Content;
use super::sums::{Frames, Steps, Tally};
use super::{Clock, MAX_RATE, STEP, Smoother, UNIT_SCALE, check_rate};
use crate::save::{Form, VERSION, Wide, in_field, load, read, read_wide};
use crate::time::NANOS_PER_SEC;

#[derive(Serialize)]
#[serde(rename = "Clock")]
struct Saved {
    version: u32,
    rate: u32,
    max_steps: u32,
    speed: Wide,
    paused: bool,
    step_count: Wide,
    step_time: Wide,
    step_time_rest: Wide,
    leftover: Wide,
    requested: u32,
    frame_delta: Wide,
    frame_time: Wide,
    real_delta: Wide,
    real_time: Wide,
    tick_rate: u32,
    scale_carry: u32,
    delta_carry: u32,
    smoothing: (bool, i64, i64),
    frame_lead: Wide,
    step_round: u16,
    short_frames: u8,
    unreported: Wide,
}

impl Serialize for Clock {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let content = self.content();
        let saved = Saved {
            version: VERSION,
            rate: content.rate,
            max_steps: content.max_steps,
            speed: Wide(content.scale),
            paused: content.paused,
            step_count: Wide(content.steps),
            step_time: Wide(content.step_elapsed.0),
            step_time_rest: Wide(content.step_elapsed.1),
            leftover: Wide(content.owed),
            requested: content.requested,
            frame_delta: Wide(content.frame.0),
            frame_time: Wide(content.frame.1),
            real_delta: Wide(content.real.0),
            real_time: Wide(content.real.1),
            tick_rate: content.tick_rate,
            scale_carry: content.scale_carry,
            delta_carry: content.delta_carry,
            smoothing: content.smoothing,
            frame_lead: Wide(content.lead),
            step_round: content.round,
            short_frames: content.short_frames,
            unreported: Wide(content.unreported),
        };
        saved.serialize(to)
    }
}

#[rustfmt::skip]
impl<'de> Form<'de> for Content {
    const NAME: &'static str = "Clock";
    const ALL_FIELDS: &'static [&'static str] = &[
        "version", "rate", "max_steps", "paused", "requested", "tick_rate", "scale_carry",
        "delta_carry", "smoothing", "scale", "steps", "step_elapsed", "owed", "frame", "real",
        "speed", "step_count", "step_time", "step_time_rest", "leftover", "frame_delta",
        "frame_time", "real_delta", "real_time", "frame_lead", "step_round", "short_frames",
        "unreported",
    ];
    const VERSIONS: &'static [(u32, &'static [&'static str])] = &[
        (1, &[
            "rate", "max_steps", "scale", "paused", "steps", "step_elapsed", "owed", "requested",
            "frame", "real", "tick_rate", "scale_carry", "delta_carry", "smoothing",
        ]),
        (2, &[
            "rate", "max_steps", "speed", "paused", "step_count", "step_time", "step_time_rest",
            "leftover", "requested", "frame_delta", "frame_time", "real_delta", "real_time",
            "tick_rate", "scale_carry", "delta_carry", "smoothing",
        ]),
        (3, &[
            "rate", "max_steps", "speed", "paused", "step_count", "step_time", "step_time_rest",
            "leftover", "requested", "frame_delta", "frame_time", "real_delta", "real_time",
            "tick_rate", "scale_carry", "delta_carry", "smoothing", "frame_lead", "step_round",
            "short_frames", "unreported",
        ]),
    ];

    fn read<D: Deserializer<'de>>(&mut self, field: &str, from: D) -> Result<(), D::Error> {
        match field {
            "rate" => read(&mut self.rate, from),
            "max_steps" => read(&mut self.max_steps, from),
            "paused" => read(&mut self.paused, from),
            "requested" => read(&mut self.requested, from),
            "tick_rate" => read(&mut self.tick_rate, from),
            "scale_carry" => read(&mut self.scale_carry, from),
            "delta_carry" => read(&mut self.delta_carry, from),
            "scale" => read(&mut self.scale, from),
            "steps" => read(&mut self.steps, from),
            "step_elapsed" => read(&mut self.step_elapsed, from),
            "owed" => read(&mut self.owed, from),
            "frame" => read(&mut self.frame, from),
            "real" => read(&mut self.real, from),
            "speed" => read_wide(&mut self.scale, from),
            "step_count" => read_wide(&mut self.steps, from),
            "step_time" => read_wide(&mut self.step_elapsed.0, from),
            "step_time_rest" => read_wide(&mut self.step_elapsed.1, from),
            "leftover" => read_wide(&mut self.owed, from),
            "frame_delta" => read_wide(&mut self.frame.0, from),
            "frame_time" => read_wide(&mut self.frame.1, from),
            "real_delta" => read_wide(&mut self.real.0, from),
            "real_time" => read_wide(&mut self.real.1, from),
            "frame_lead" => read_wide(&mut self.lead, from),
            "step_round" => read(&mut self.round, from),
            "short_frames" => read(&mut self.short_frames, from),
            "unreported" => read_wide(&mut self.unreported, from),
            _ => read(&mut self.smoothing, from),
        }
    }
}

impl<'de> Deserialize<'de> for Clock {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut saved = Content::default();
        let version = load(&mut saved, from)?;
        let rate = check_rate(saved.rate).map_err(|error| in_field("rate", error))?;
        if let Some(field) = saved.inconsistency(version) {
            return Err(Error::custom(format_args!("the saved clock's `{field}` is impossible")));
        }
        let (whole, fraction) = saved.step_elapsed;
        let mut clock = Self {
            steps: Steps::new(saved.steps, u128::from(whole) << 64 | u128::from(fraction), rate),
            frames: Frames::new(saved.frame, saved.real, saved.tick_rate),
            owed: saved.owed,
            scale: saved.scale,
            scale_carry: saved.scale_carry,
            delta_carry: saved.delta_carry,
            requested: saved.requested,
            paused: saved.paused,
            smoother: saved.smoother(),
            lead: saved.lead,
            round: saved.round,
            short_frames: saved.short_frames,
            unreported: saved.unreported,
            ..Self::starting(rate, saved.max_steps)
        };
        if version < 3 {
            clock.keep_frames_ahead();
        }
        clock.derive();
        Ok(clock)
    }
}

impl Clock {
    /// Whether its rate is still the one that came from the schedule's `rate:`.
    pub(crate) fn has_declared_rate(&self, declared: u32) -> bool {
        !self.is_rate_set && self.rate == declared
    }

    pub(crate) fn has_declared_max_steps(&self, declared: u32) -> bool {
        !self.is_max_steps_set && self.chosen_max_steps == declared
    }

    /// Gives a loaded clock what the schedule now declares. `None` keeps the saved setting for good.
    pub(crate) fn resume_with(&mut self, rate: Option<u32>, max_steps: Option<u32>) {
        // The macro has checked the rate.
        let _ = self.set_rate(rate.unwrap_or(self.rate));
        self.is_rate_set = rate.is_none();
        self.chosen_max_steps = max_steps.unwrap_or(self.chosen_max_steps);
        self.is_max_steps_set = max_steps.is_none();
        self.derive();
    }
}

impl Content {
    fn smoother(&self) -> Option<Smoother> {
        let (on, average, drift) = self.smoothing;
        on.then_some(Smoother { average, drift })
    }

    /// A field whose value no run of the clock leads to.
    fn inconsistency(&self, version: u32) -> Option<&'static str> {
        let steps = u128::from(self.steps);
        let shortest = u128::from(NANOS_PER_SEC / u64::from(MAX_RATE));
        let step_sums = steps * shortest..=steps * u128::from(NANOS_PER_SEC);
        // A tick's delta is rounded to the nearest nanosecond, and its sum down.
        let is_sum = |(delta, elapsed): Tally| delta.saturating_sub(1) <= elapsed;
        // `set_steps` can leave the sums at any value, but version 1 is older than that.
        let is_old = version == 1;
        [
            ("step_elapsed", !is_old || step_sums.contains(&u128::from(self.step_elapsed.0))),
            (if is_old { "owed" } else { "leftover" }, self.owed / STEP <= 1 << u32::BITS),
            ("requested", self.paused || self.requested == 0),
            ("frame", !is_old || is_sum(self.frame)),
            ("real", !is_old || is_sum(self.real)),
            ("tick_rate", self.tick_rate <= MAX_RATE),
            ("scale_carry", u64::from(self.scale_carry) < UNIT_SCALE),
            ("delta_carry", self.delta_carry < self.rate),
            ("short_frames", self.short_frames <= 2),
            ("smoothing", self.smoother().is_none_or(Smoother::is_consistent)),
        ]
        .into_iter()
        .find_map(|(field, holds)| (!holds).then_some(field))
    }
}
