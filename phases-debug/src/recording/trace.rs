//! The Trace Event format, which Perfetto and Chrome's profiler show.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::replay::Replay;
use super::{Change, Frame, Recording, Run};
use crate::Value;
use crate::snapshot::Node;

/// The most changes that one slice lists.
const MOST_DETAILS: usize = 20;

impl Recording {
    /// Writes it as JSON for Perfetto or `chrome://tracing`.
    ///
    /// Each frame is a slice, with its steps and systems as slices inside it. A system's details list
    /// its first 20 changes. Each number at or below one of the [paths](crate#paths) in `plots` becomes
    /// a plot.
    ///
    /// ```
    /// # use phases::{schedule, system};
    /// # #[derive(serde::Serialize)]
    /// # struct Game { hp: u32 }
    /// # #[system(order = OnCollision)]
    /// # fn spikes(hp: &mut u32, #[host] damage: &u32) { *hp -= damage }
    /// # schedule! { struct GameLoop { state: Game, host: u32, observe: true, systems: [spikes] } }
    /// # let record = |mut damage| {
    /// #     let mut recorder = phases_debug::Recorder::new();
    /// #     GameLoop::new().tick_with(&mut Game { hp: 3 }, &mut damage, &mut recorder);
    /// #     recorder.finish()
    /// # };
    /// # let recording = record(1);
    /// let mut json = Vec::new();
    /// recording.write_trace(&mut json, &["hp"])?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_trace(&self, out: impl Write, plots: &[&str]) -> io::Result<()> {
        let mut trace = Trace { out: io::BufWriter::new(out), is_empty: true };
        trace.out.write_all(b"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[")?;
        trace.event(json!({ "ph": "M", "name": "process_name", "args": { "name": "phases" } }))?;
        trace.event(json!({ "ph": "M", "name": "thread_name", "args": { "name": "systems" } }))?;

        let filter = self.filter("");
        let plot_filters: Vec<_> = plots.iter().map(|path| self.filter(path)).collect();
        let mut replay = Replay::new(self);
        let start = self.content.entries.first().map_or(0, |entry| entry.start);
        for path in plots {
            trace.plot(start, &self.first_state(), path)?;
        }
        for frame in self.frames() {
            trace.frame(frame)?;
            for run in frame.runs() {
                trace.run(run, &run.changes_by(&mut replay, &filter, MOST_DETAILS + 1))?;
                let Some([before, after]) = replay.around(run.index) else { continue };
                for (path, only) in plots.iter().zip(&plot_filters) {
                    if only.first(before, after).is_some() {
                        trace.plot(end_of(run), &Value::of(Node::new(after)), path)?;
                    }
                }
            }
        }
        trace.out.write_all(b"\n]}\n")?;
        trace.out.flush()
    }
}

fn end_of(run: Run<'_>) -> u64 {
    run.entry().start.saturating_add(run.entry().duration)
}

fn microseconds(nanos: u64) -> f64 {
    nanos as f64 / 1000.0
}

struct Trace<W: Write> {
    out: io::BufWriter<W>,
    is_empty: bool,
}

impl<W: Write> Trace<W> {
    fn event(&mut self, mut event: Json) -> io::Result<()> {
        event["pid"] = json!(1);
        event["tid"] = json!(1);
        self.out.write_all(if std::mem::take(&mut self.is_empty) { b"\n" } else { b",\n" })?;
        Ok(serde_json::to_writer(&mut self.out, &event)?)
    }

    /// A slice from the start of the first run to the end of the last.
    fn slice(
        &mut self,
        name: &str,
        category: &str,
        runs: &[Run<'_>],
        details: Json,
    ) -> io::Result<()> {
        let (Some(first), Some(&last)) = (runs.first(), runs.last()) else { return Ok(()) };
        let start = first.entry().start;
        let length = end_of(last).saturating_sub(start);
        self.event(json!({
            "ph": "X", "name": name, "cat": category, "ts": microseconds(start), "dur": microseconds(length), "args": details,
        }))
    }

    fn frame(&mut self, frame: Frame<'_>) -> io::Result<()> {
        let runs: Vec<Run<'_>> = frame.runs().collect();
        self.slice("frame", "frame", &runs, json!({ "number": frame.number() }))?;
        let step_of = |run: &Run<'_>| run.entry().is_in_step.then(|| run.steps());
        for stretch in runs.chunk_by(|first, second| step_of(first) == step_of(second)) {
            if let Some(step) = step_of(&stretch[0]) {
                self.slice("step", "step", stretch, json!({ "number": step }))?;
            }
        }
        Ok(())
    }

    fn run(&mut self, run: Run<'_>, changes: &[Change]) -> io::Result<()> {
        let mut lines: Vec<String> =
            changes.iter().take(MOST_DETAILS).map(Change::summary).collect();
        if changes.len() > MOST_DETAILS {
            lines.push("and more".into());
        }
        let mut details = json!({ "step": run.steps(), "changes": lines });
        if run.has_failed() {
            details["failed"] = json!(true);
        }
        self.slice(run.system(), run.phase(), &[run], details)
    }

    /// JSON has no NaN and no infinity, so those are left out.
    fn plot(&mut self, time: u64, state: &Value, path: &str) -> io::Result<()> {
        for (name, value) in state.leaves(path) {
            if let Some(number) = value.as_f64().filter(|number| number.is_finite()) {
                self.event(json!({ "ph": "C", "name": name, "ts": microseconds(time), "args": { "value": number } }))?;
            }
        }
        Ok(())
    }
}
