//! For each call, the calls that run just before it, and those that may run at the same time.

use crate::ids::{CallId, Id, IdVec};
use crate::ir::{Code, Resolved, Statement, calls_in};

/// A set of calls, as runs of neighbours. In a fork of n systems each is beside all the others,
/// which would otherwise be n² numbers.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Runs(Vec<Run>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    first: usize,
    last: usize,
}

impl Runs {
    fn of(calls: &[CallId]) -> Self {
        Self::joined(
            calls.iter().map(|call| Run { first: call.index(), last: call.index() }).collect(),
        )
    }

    fn joined(mut runs: Vec<Run>) -> Self {
        runs.sort_unstable();
        let mut joined: Vec<Run> = Vec::new();
        for run in runs {
            match joined.last_mut() {
                Some(open) if run.first <= open.last + 1 => open.last = open.last.max(run.last),
                _ => joined.push(run),
            }
        }
        Self(joined)
    }

    fn with(&self, other: &Self) -> Self {
        Self::joined([&self.0[..], &other.0[..]].concat())
    }

    /// Such as `3` and `5-8`.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(
            |Run { first, last }| {
                if first == last { first.to_string() } else { format!("{first}-{last}") }
            },
        )
    }
}

pub(super) struct Neighbours {
    pub follows: IdVec<CallId, Runs>,
    pub beside: IdVec<CallId, Runs>,
}

impl Neighbours {
    pub fn of(code: &Code, resolved: &Resolved<'_>) -> Self {
        let none = resolved.calls.map(|_| Runs::default());
        let mut neighbours = Self { follows: none.clone(), beside: none };
        // The plan shows the systems of scene changes in turn, after `Startup`.
        let start = code.update.iter().position(|one| matches!(one, Statement::BeginFrame(_)));
        let (startup, frame) = code.update.split_at(start.unwrap_or_default());
        let mut latest = neighbours.record(startup, Runs::default());
        for (id, _) in resolved.listed_calls().filter(|(_, call)| call.transition.is_some()) {
            neighbours.follows[id] = std::mem::replace(&mut latest, Runs::of(&[id]));
        }
        latest = neighbours.record(frame, latest);
        for (_, body) in &code.render {
            latest = neighbours.record(body, latest);
        }
        neighbours.record(&code.shutdown, Runs::default());
        neighbours
    }

    /// Takes the calls that run just before `statements`, and returns those that run last.
    fn record(&mut self, statements: &[Statement], mut latest: Runs) -> Runs {
        for statement in statements {
            if let Statement::Call(invocation) = statement {
                self.follows[invocation.call] =
                    std::mem::replace(&mut latest, Runs::of(&[invocation.call]));
                continue;
            }
            if let Statement::Fork(fork) = statement {
                self.record_fork(&fork.branches);
            }
            // Side by side, eight arms would be too wide to read.
            if let Statement::Match(match_statement) = statement {
                latest = match_statement
                    .cases
                    .iter()
                    .fold(latest, |latest, case| self.record(&case.body, latest));
                continue;
            }
            let mut ends = Vec::new();
            for list in statement.lists() {
                let end = self.record(list, latest.clone());
                if end != latest {
                    ends.extend(end.0);
                }
            }
            if !ends.is_empty() {
                latest = Runs::joined(ends);
            }
        }
        latest
    }

    /// Each call is beside those of the branches before its own, and of those after it.
    fn record_fork(&mut self, branches: &[Vec<Statement>]) {
        let mut branches: Vec<Vec<CallId>> = branches.iter().map(calls_in).collect();
        for _direction in 0..2 {
            let mut others = Runs::default();
            for calls in &branches {
                for &call in calls {
                    self.beside[call] = self.beside[call].with(&others);
                }
                others = others.with(&Runs::of(calls));
            }
            branches.reverse();
        }
    }
}
