//! Compares the states at the [moments](super::moments) of two runs, and blames the first difference.

use std::ops::ControlFlow::{self, Break, Continue};

use super::blame::Culprit;
use super::moments::{self, Coverage, Moment, Pair, Undone};
use super::replay::Replay;
use super::{Difference, Frame, Recording, Run};
use crate::Value;
use crate::snapshot::diff::{Filter, Unequal};
use crate::snapshot::{Node, Pattern};

/// Of the fields that differ at one moment, this many are looked at for the one that differed first.
const MOST_CANDIDATES: usize = 16;
/// The most of a system's inputs that a difference names.
const MOST_INPUTS: usize = 3;

pub(crate) type Verdict = Result<Coverage, Box<Difference>>;

impl Recording {
    /// The first difference, or else how much was compared.
    pub(crate) fn judge(&self, other: &Self, undone: Undone) -> Verdict {
        let frames = [self, other].map(|recording| moments::frames_of(recording, undone));
        let mut judge = Judge::new([self, other], [&frames[0], &frames[1]]);
        let flow = moments::walk(judge.frames, undone, &mut |moment| match moment {
            Moment::Whole(positions) => judge.whole(positions),
            Moment::Step(entries) => judge.step(entries),
        });
        match flow {
            Continue(coverage) => Ok(coverage),
            Break(difference) => Err(difference.into()),
        }
    }

    /// The first system that leaves a different result in two runs with the same frames, whatever else
    /// differs between them.
    pub(crate) fn first_unequal_result(&self, other: &Self) -> Option<Difference> {
        let frames = [self, other].map(|recording| moments::frames_of(recording, Undone::Compared));
        let mut judge = Judge::new([self, other], [&frames[0], &frames[1]]);
        moments::each_system(judge.frames, &mut |entries| match judge.effect(&entries) {
            Some(difference) => Break(difference),
            None => Continue(()),
        })
        .break_value()
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    run: Run<'a>,
    /// Since the two runs last agreed.
    runs_before: usize,
}

struct Judge<'f, 'a> {
    recordings: [&'a Recording; 2],
    frames: [&'f [Frame<'a>]; 2],
    replays: [Replay<'a>; 2],
    filter: Filter,
    /// The positions at which the whole states were last equal.
    agreed: Option<[usize; 2]>,
}

impl<'f, 'a> Judge<'f, 'a> {
    fn new(recordings: [&'a Recording; 2], frames: [&'f [Frame<'a>]; 2]) -> Self {
        let [mut filter, other] = recordings.map(|recording| recording.filter(""));
        filter.ignored.extend(other.ignored);
        filter.unordered.extend(other.unordered);
        filter.is_across_runs = true;
        Self { recordings, frames, replays: recordings.map(Replay::new), filter, agreed: None }
    }

    fn whole(&mut self, positions: [usize; 2]) -> ControlFlow<Difference> {
        if self.agreed == Some(positions) {
            return Continue(());
        }
        let [ours, theirs] = &mut self.replays;
        let states = [ours.state_at(positions[0]), theirs.state_at(positions[1])];
        let found = match missing(states) {
            Some(values) => vec![values],
            None => self.filter.up_to(MOST_CANDIDATES, states[0], states[1]),
        };
        // If a system has run in only one of the two, the cause was written before its effects.
        let blamed = found.into_iter().map(|values| {
            let writer = self
                .agreed
                .and_then(|from| self.last_writer([from, positions], &values.path, |_| true));
            (writer, values)
        });
        let order = |(writer, _): &(Option<Writer<'_>>, _)| {
            writer.map_or((usize::MAX, true), |writer| (writer.runs_before, writer.run.is_system()))
        };
        let Some((writer, values)) = blamed.min_by_key(order) else {
            self.agreed = Some(positions);
            return Continue(());
        };
        Break(Difference::new(self.culprit(writer, positions, &values.path), values))
    }

    fn step(&mut self, entries: Pair) -> ControlFlow<Difference> {
        // When a queue's events are freed depends on the frames.
        self.filter.ignores_queues = true;
        let positions = [entries[0].start, entries[1].start];
        let run = self.run_of(&entries);
        let [ours, theirs] = &mut self.replays;
        let states = [ours.across(entries[0].clone())[0], theirs.across(entries[1].clone())[0]];
        let read = missing(states).or_else(|| unequal_read(run, states, &self.filter));
        let found = match read {
            Some(values) => {
                Some(Difference::new(self.outside_writer(positions, &values.path), values))
            }
            None => self.effect(&entries).map(|effect| self.explain(effect, &entries)),
        };
        self.filter.ignores_queues = false;
        found.map_or(Continue(()), Break)
    }

    fn run_of(&self, entries: &Pair) -> Run<'a> {
        let side = usize::from(entries[0].is_empty());
        Run { recording: self.recordings[side], index: entries[side].start }
    }

    /// What one system did in one run and not in the other.
    fn effect(&mut self, entries: &Pair) -> Option<Difference> {
        let run = self.run_of(entries);
        let [ours, theirs] = &mut self.replays;
        let [[a, b], [c, d]] = [ours.across(entries[0].clone()), theirs.across(entries[1].clone())];
        let reads = Vec::from_iter(run.places(|member| &member.reads));
        let is_only_written = |place: &Pattern| !reads.iter().any(|read| read.overlaps(place));
        let sends_to = Vec::from_iter(run.places(|member| &member.writes).filter(is_only_written));
        let values = missing([b, d])
            .or_else(|| self.filter.first_unequal_effect([a, b, c, d], &sends_to))?;
        let culprit = run.suspects(if entries[0].is_empty() { d } else { b }).culprit(&values.path);
        Some(Difference::new(culprit, values))
    }

    /// If the field differed before the system ran, the blame is with whoever made it so. If not, the
    /// system's other inputs that differed are the likely cause.
    fn explain(&mut self, effect: Difference, entries: &Pair) -> Difference {
        let positions = [entries[0].start, entries[1].start];
        let run = self.run_of(entries);
        let [ours, theirs] = &mut self.replays;
        let [ours, theirs] =
            [ours.across(entries[0].clone())[0], theirs.across(entries[1].clone())[0]];
        let differences_at =
            |place: Pattern| self.filter.at(place).up_to(MOST_INPUTS, ours, theirs);

        let earlier = differences_at(Pattern::new(effect.path())).into_iter().next();
        let places = run.places(|member| &member.reads).chain(run.places(|member| &member.writes));
        let inputs = Vec::from_iter(places.flat_map(differences_at).take(MOST_INPUTS));
        if let Some(values) = earlier {
            return Difference::new(self.outside_writer(positions, &values.path), values);
        }
        let with_writer =
            |input: Unequal| (self.outside_writer(positions, &input.path), input.path);
        Difference { unequal_inputs: inputs.into_iter().map(with_writer).collect(), ..effect }
    }

    /// The steps have had the same effects so far, so a difference comes from outside them.
    fn outside_writer(&self, positions: [usize; 2], path: &str) -> Culprit {
        let span = [self.agreed.unwrap_or_default(), positions];
        self.culprit(self.last_writer(span, path, |run| !run.entry().is_in_step), positions, path)
    }

    /// Who last changed `path` between two moments, in either run.
    fn last_writer(
        &self,
        [from, to]: [[usize; 2]; 2],
        path: &str,
        may_be: fn(Run<'_>) -> bool,
    ) -> Option<Writer<'a>> {
        let writers = [0, 1].map(|side| {
            let entries = from[side].min(to[side])..to[side];
            let filter = self.filter.at(Pattern::new(path));
            let mut replay = Replay::at(self.recordings[side], entries.start);
            let runs = self.frames[side].iter().flat_map(|frame| frame.runs());
            // Frames that a rollback undid may lie between two of these runs.
            let mut before = replay.state_at(entries.start).to_vec();
            let changes_it = |Writer { run, .. }: &Writer<'_>| {
                let after = replay.state_at(run.index + 1);
                let has_changed = may_be(*run) && filter.first(&before, after).is_some();
                after.clone_into(&mut before);
                has_changed
            };
            let runs = runs.filter(|run| entries.contains(&run.index)).enumerate();
            runs.map(|(runs_before, run)| Writer { run, runs_before }).filter(changes_it).last()
        });
        // A system says more than the caller, who may only have restored a snapshot.
        writers.into_iter().flatten().min_by_key(|writer| !writer.run.is_system())
    }

    /// With no writer, the difference is older than all that was compared.
    fn culprit(
        &self,
        writer: Option<Writer<'_>>,
        [position, _]: [usize; 2],
        path: &str,
    ) -> Culprit {
        if let Some(Writer { run, .. }) = writer {
            let after = run.index + 1;
            return run.suspects(Replay::at(run.recording, after).state_at(after)).culprit(path);
        }
        let first_to_reach =
            |end: usize| self.frames[0].iter().find(|frame| frame.entries().end >= end);
        let frame = first_to_reach(position + 1).or_else(|| first_to_reach(position));
        let next_run = frame.and_then(|frame| frame.runs().find(|run| run.index >= position));
        Culprit {
            system: "the start".into(),
            phase: String::new(),
            steps: next_run.map(Run::steps).or(frame.map(|frame| frame.steps().start)).unwrap_or(0),
            frame: frame.map_or(0, |frame| frame.number()),
        }
    }
}

/// Nothing is known of a state that could not be serialized, so it is equal to no other.
fn missing(states: [&[u8]; 2]) -> Option<Unequal> {
    let nodes = states.map(Node::new);
    nodes.iter().any(|node| node.is_missing()).then(|| {
        let [old, new] = nodes.map(|node| Some(Value::of(node)));
        Unequal { path: String::new(), old, new, reordered: None }
    })
}

/// A number or a text that the system takes by itself, and that differs. Of a larger place the system
/// may use only a part, so there its effects must tell.
fn unequal_read(run: Run<'_>, states: [&[u8]; 2], filter: &Filter) -> Option<Unequal> {
    let is_leaf = |place: &Pattern| {
        let is_leaf_in =
            |state: &&[u8]| Node::new(state).find_prefix(place).is_some_and(Node::is_leaf);
        place.is_literal() && states.iter().all(is_leaf_in)
    };
    // Not every system of a larger run need have been called.
    if states[0] == states[1] || run.author().members.len() > 1 {
        return None;
    }
    let mut leaves = run.places(|member| &member.reads).filter(is_leaf);
    leaves.find_map(|place| filter.at(place).first(states[0], states[1]))
}
