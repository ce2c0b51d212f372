//! Arranges tasks as forks and sequences, so that each runs after all that it waits for.

use super::tasks::Waits;
use crate::bit_set::BitSet;
use crate::ir::{Fork, Statement};

pub(super) fn arrange(statements: Vec<Statement>, waits: &Waits) -> Vec<Statement> {
    let tasks: Vec<usize> = (0..statements.len()).collect();
    let mut tree = Tree { statements: statements.into_iter().map(Some).collect(), waits };
    tree.arrange(&tasks)
}

struct Tree<'a> {
    /// Each task's statement, until it has been placed.
    statements: Vec<Option<Statement>>,
    waits: &'a Waits,
}

impl Tree<'_> {
    fn arrange(&mut self, tasks: &[usize]) -> Vec<Statement> {
        if let [only] = tasks {
            return self.statements[*only].take().into_iter().collect();
        }
        let sets = self.unrelated_sets(tasks);
        if sets.len() > 1 {
            let branches = sets.iter().map(|set| self.arrange(set)).collect();
            return vec![Statement::Fork(Fork { branches, ..Fork::default() })];
        }
        let mut parts = self.parts_that_wait_anyway(tasks);
        if parts.len() == 1 {
            parts = self.free_tasks_first(tasks);
        }
        parts.iter().flat_map(|part| self.arrange(part)).collect()
    }

    /// Splits `tasks` into as many sets as it can, such that no task waits for one of another set.
    fn unrelated_sets(&self, tasks: &[usize]) -> Vec<Vec<usize>> {
        let all: BitSet = tasks.iter().copied().collect();
        let mut placed = BitSet::default();
        let mut sets = Vec::new();
        while let Some(first) = all.first_outside(&placed, 0) {
            let mut reached = BitSet::from_iter([first]);
            let mut set = Vec::new();
            while let Some(task) = reached.first_outside(&placed, 0) {
                placed.insert(task);
                set.push(task);
                reached.insert_all(self.waits.related(task));
                reached.keep_only(&all);
            }
            set.sort_unstable();
            sets.push(set);
        }
        sets
    }

    /// Cuts `tasks` wherever each task after the cut waits for each one before it. Running those
    /// parts in turn loses nothing.
    fn parts_that_wait_anyway(&self, tasks: &[usize]) -> Vec<Vec<usize>> {
        let all: BitSet = tasks.iter().copied().collect();
        let mut parts = Vec::new();
        let mut end = tasks.len();
        // The first task that some task from here on does not wait for.
        let mut first_not_awaited = usize::MAX;
        for (position, &task) in tasks.iter().enumerate().rev() {
            let own = all.first_outside(self.waits.earlier(task), 0).unwrap_or(task);
            first_not_awaited = first_not_awaited.min(own);
            if first_not_awaited == task {
                parts.push(tasks[position..end].to_vec());
                end = position;
            }
        }
        parts.reverse();
        parts
    }

    /// The tasks that wait for none of the others, and then the rest. Some of the rest then wait
    /// longer than they must.
    fn free_tasks_first(&self, tasks: &[usize]) -> Vec<Vec<usize>> {
        let all: BitSet = tasks.iter().copied().collect();
        let (waiting, free) =
            tasks.iter().partition(|&&task| self.waits.earlier(task).intersects(&all));
        vec![free, waiting]
    }
}
