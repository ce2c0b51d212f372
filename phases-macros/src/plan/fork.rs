//! Turns the steps of a `parallel` block into a fork-join tree with the sequential result.

use super::graph::Order;
use super::{Call, Step, Test};
use crate::errors::Errors;
use crate::limits;
use crate::model::{Block, Place};

pub(super) struct Forker<'a> {
    pub calls: &'a [Call<'a>],
    /// The phase's first call, from which `order` counts.
    pub first: usize,
    pub order: &'a Order,
    pub blocks: &'a [Block],
}

/// What a step borrows, by borrow key, and the calls in it.
#[derive(Default)]
struct Task {
    shared: Vec<String>,
    exclusive: Vec<String>,
    calls: Vec<usize>,
}

impl Forker<'_> {
    pub fn fork(&self, steps: Vec<Step>, errors: &mut Errors) -> Vec<Step> {
        let mut runs: Vec<(Option<usize>, Vec<Step>)> = Vec::new();
        for step in steps {
            let step = match step {
                Step::If { test, then, otherwise } => Step::If {
                    test,
                    then: self.fork(then, errors),
                    otherwise: self.fork(otherwise, errors),
                },
                other => other,
            };
            let block = self.block(&step);
            match runs.last_mut() {
                Some((open, run)) if *open == block => run.push(step),
                _ => runs.push((block, vec![step])),
            }
        }
        runs.into_iter()
            .flat_map(|(block, run)| if block.is_some() { self.tree(run, errors) } else { run })
            .collect()
    }

    /// The `parallel` block that all of a step is in. A `Let` is in none: later steps need its local.
    fn block(&self, step: &Step) -> Option<usize> {
        let mut blocks = Vec::new();
        step.walk(&mut |step| {
            if let Step::Call(call) | Step::Skip(call) = step {
                blocks.push(self.calls[*call].parallel.map(|(block, _)| block));
            }
        });
        blocks.dedup();
        if let [only] = blocks[..] { only } else { None }
    }

    fn tree(&self, steps: Vec<Step>, errors: &mut Errors) -> Vec<Step> {
        let tasks: Vec<Task> = steps.iter().map(|step| self.task(step)).collect();
        if tasks.len() > limits::PARALLEL_SYSTEMS {
            let problem = format!(
                "a `parallel` block can hold at most {} systems of one phase",
                limits::PARALLEL_SYSTEMS
            );
            let first = tasks
                .iter()
                .flat_map(|task| &task.calls)
                .find_map(|&call| self.calls[call].parallel);
            errors.at(
                first.map_or_else(proc_macro2::Span::call_site, |(_, span)| span),
                problem,
                "split it into several blocks",
            );
            return steps;
        }
        // `waits[b][a]`, for `a < b`: b must wait for a, directly or not.
        let mut waits: Vec<Vec<bool>> = Vec::new();
        for (later, task) in tasks.iter().enumerate() {
            let mut row = vec![false; later];
            for earlier in (0..later).rev() {
                if !row[earlier] && self.conflict(&tasks[earlier], task) {
                    row[earlier] = true;
                    row.iter_mut().zip(&waits[earlier]).for_each(|(waits, more)| *waits |= more);
                }
            }
            waits.push(row);
        }
        let all: Vec<usize> = (0..steps.len()).collect();
        split(&all, &waits, &mut steps.into_iter().map(Some).collect::<Vec<_>>())
    }

    fn conflict(&self, earlier: &Task, later: &Task) -> bool {
        let excludes = |a: &Task, b: &Task| {
            a.exclusive.iter().any(|key| {
                b.shared.iter().chain(&b.exclusive).any(|other| Place::keys_overlap(key, other))
            })
        };
        let is_ordered = |&a: &usize| {
            later.calls.iter().any(|&b| self.order.demands(a - self.first, b - self.first))
        };
        excludes(earlier, later) || excludes(later, earlier) || earlier.calls.iter().any(is_ordered)
    }

    fn task(&self, step: &Step) -> Task {
        let mut task = Task::default();
        step.walk(&mut |step| match step {
            Step::Call(call) | Step::Skip(call) => {
                task.calls.push(*call);
                for param in &self.calls[*call].params {
                    let Some(place) = param.place() else { continue };
                    task.shared.extend(
                        place.segments.iter().flat_map(|index| &index.reads).map(Place::borrow_key),
                    );
                    if param.borrows_mutably() { &mut task.exclusive } else { &mut task.shared }
                        .push(place.borrow_key());
                }
            }
            Step::If { test, .. } | Step::Let { test, .. } => self.add_test(test, &mut task),
            Step::Fork(_) => {}
        });
        task
    }

    fn add_test(&self, test: &Test, task: &mut Task) {
        match test {
            Test::Condition(block) => task
                .shared
                .extend(self.blocks[*block].condition.reads.iter().map(Place::borrow_key)),
            Test::Local(_) => {}
            Test::Not(inner) => self.add_test(inner, task),
            Test::And(first, second) => {
                [first, second].into_iter().for_each(|inner| self.add_test(inner, task))
            }
            Test::Edge { value, .. } => {
                task.exclusive.push("memory.".into());
                self.add_test(value, task);
            }
        }
    }
}

/// Unrelated sets of tasks run side by side. One connected set is cut in two parts that run in
/// turn: where all of the second waits for all of the first anyway, if there is such a cut, and
/// otherwise after the tasks that wait for nothing.
fn split(tasks: &[usize], waits: &[Vec<bool>], steps: &mut [Option<Step>]) -> Vec<Step> {
    if let [only] = tasks {
        return steps[*only].take().into_iter().collect();
    }
    // The position of the first task of each one's set.
    let mut leaders: Vec<usize> = (0..tasks.len()).collect();
    for later in 0..tasks.len() {
        for earlier in (0..later).filter(|&earlier| waits[tasks[later]][tasks[earlier]]) {
            let (kept, merged) =
                (leaders[earlier].min(leaders[later]), leaders[earlier].max(leaders[later]));
            if kept != merged {
                leaders
                    .iter_mut()
                    .filter(|leader| **leader == merged)
                    .for_each(|leader| *leader = kept);
            }
        }
    }
    if leaders.iter().any(|&leader| leader > 0) {
        let mut branches = Vec::new();
        for leader in (0..tasks.len()).filter(|&at| leaders[at] == at) {
            let set: Vec<usize> =
                (0..tasks.len()).filter(|&at| leaders[at] == leader).map(|at| tasks[at]).collect();
            branches.push(split(&set, waits, steps));
        }
        return vec![Step::Fork(branches)];
    }
    let is_free = |cut: &usize| {
        tasks[*cut..]
            .iter()
            .all(|&later| tasks[..*cut].iter().all(|&earlier| waits[later][earlier]))
    };
    let (first, second): (Vec<usize>, Vec<usize>) = match (1..tasks.len()).find(is_free) {
        Some(cut) => (tasks[..cut].to_vec(), tasks[cut..].to_vec()),
        None => tasks
            .iter()
            .partition(|&&task| tasks.iter().all(|&other| other >= task || !waits[task][other])),
    };
    [first, second].iter().flat_map(|part| split(part, waits, steps)).collect()
}
