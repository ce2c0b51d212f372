//! The order of one phase. Systems are numbered in list order. Nothing here recurses, so a long
//! chain of constraints needs no stack.

use std::ops::Range;

use crate::bit_set::BitSet;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub earlier: usize,
    pub later: usize,
}

/// The numbers of the edges that make a loop, in running order.
pub(super) type Cycle = Vec<usize>;

/// What the constraints of a phase demand.
#[derive(Debug)]
pub(super) struct Precedence {
    /// For each system, all that must precede it, directly or not.
    pub ancestors: Vec<BitSet>,
}

/// A system that is placed once its ancestors are.
struct Waiting {
    system: usize,
    /// The ancestors below this number are placed already.
    next_ancestor: usize,
}

impl Precedence {
    /// Fails with cycles that share no system.
    pub fn new(count: usize, edges: &[Edge]) -> Result<Self, Vec<Cycle>> {
        Ok(Self { ancestors: Search::new(count, edges).ancestors()? })
    }

    pub fn unconstrained(count: usize) -> Self {
        Self { ancestors: vec![BitSet::default(); count] }
    }

    /// Walks the systems of `list`, and before placing one, places all of them that must precede
    /// it, in list order and by the same rule.
    pub fn running_order(&self, list: Range<usize>) -> Vec<usize> {
        let mut placed = BitSet::default();
        let mut sequence = Vec::with_capacity(list.len());
        for system in list.clone() {
            let mut stack = vec![Waiting { system, next_ancestor: list.start }];
            while let Some(Waiting { system, next_ancestor }) = stack.pop() {
                let unplaced = self.ancestors[system].first_outside(&placed, next_ancestor);
                if let Some(ancestor) = unplaced.filter(|ancestor| list.contains(ancestor)) {
                    stack.push(Waiting { system, next_ancestor: ancestor });
                    stack.push(Waiting { system: ancestor, next_ancestor: list.start });
                } else if !placed.contains(system) {
                    placed.insert(system);
                    sequence.push(system);
                }
            }
        }
        sequence
    }
}

/// Visits each system after all those that its edges come from.
struct Search<'a> {
    edges: &'a [Edge],
    systems: Vec<Vertex>,
    ready: Vec<usize>,
}

#[derive(Clone, Default)]
struct Vertex {
    /// The numbers of the edges that end here.
    incoming: Vec<usize>,
    successors: Vec<usize>,
    unvisited_predecessors: usize,
    is_visited: bool,
    ancestors: BitSet,
}

impl<'a> Search<'a> {
    fn new(count: usize, edges: &'a [Edge]) -> Self {
        let mut systems = vec![Vertex::default(); count];
        for (number, edge) in edges.iter().enumerate() {
            systems[edge.earlier].successors.push(edge.later);
            systems[edge.later].incoming.push(number);
            systems[edge.later].unvisited_predecessors += 1;
        }
        let ready = (0..count).filter(|&system| systems[system].incoming.is_empty()).collect();
        Self { edges, systems, ready }
    }

    fn ancestors(mut self) -> Result<Vec<BitSet>, Vec<Cycle>> {
        let mut cycles = Vec::new();
        self.visit_ready();
        for system in 0..self.systems.len() {
            while !self.systems[system].is_visited {
                // Visiting a cycle's systems anyway lets the search go on to other cycles.
                let cycle = self.cycle_behind(system);
                self.ready.extend(cycle.iter().map(|&edge| self.edges[edge].earlier));
                self.visit_ready();
                cycles.push(cycle);
            }
        }
        if !cycles.is_empty() {
            return Err(cycles);
        }
        Ok(self.systems.into_iter().map(|system| system.ancestors).collect())
    }

    fn visit_ready(&mut self) {
        while let Some(system) = self.ready.pop() {
            if self.systems[system].is_visited {
                continue;
            }
            self.systems[system].is_visited = true;
            let mut inherited = self.systems[system].ancestors.clone();
            inherited.insert(system);
            for later in std::mem::take(&mut self.systems[system].successors) {
                let successor = &mut self.systems[later];
                successor.ancestors.insert_all(&inherited);
                successor.unvisited_predecessors -= 1;
                if successor.unvisited_predecessors == 0 {
                    self.ready.push(later);
                }
            }
        }
    }

    /// Every unvisited system waits for another one, so a walk backwards must come round.
    fn cycle_behind(&self, start: usize) -> Cycle {
        let is_open = |edge: &usize| !self.systems[self.edges[*edge].earlier].is_visited;
        let mut walk = Vec::new();
        let mut position_in_walk = vec![None; self.systems.len()];
        let mut system = start;
        while position_in_walk[system].is_none()
            && let Some(edge) = self.systems[system].incoming.iter().copied().find(is_open)
        {
            position_in_walk[system] = Some(walk.len());
            walk.push(edge);
            system = self.edges[edge].earlier;
        }
        let mut cycle = walk.split_off(position_in_walk[system].unwrap_or_default());
        cycle.reverse();
        cycle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(count: usize, pairs: &[(usize, usize)]) -> Result<Precedence, Vec<Cycle>> {
        let edges = pairs.iter().map(|&(earlier, later)| Edge { earlier, later });
        Precedence::new(count, &edges.collect::<Vec<_>>())
    }

    fn random_edges(rng: &mut fastrand::Rng, count: usize, acyclic: bool) -> Vec<(usize, usize)> {
        let mut rank: Vec<usize> = (0..count).collect();
        rng.shuffle(&mut rank);
        let edges = (0..rng.usize(..count * 2)).map(|_| (rng.usize(..count), rng.usize(..count)));
        edges.filter(|&(a, b)| !acyclic || rank[a] < rank[b]).collect()
    }

    fn reachable(count: usize, edges: &[(usize, usize)]) -> Vec<Vec<bool>> {
        let mut reach = vec![vec![false; count]; count];
        for (start, row) in reach.iter_mut().enumerate() {
            let mut open = vec![start];
            while let Some(from) = open.pop() {
                for &(_, to) in edges.iter().filter(|edge| edge.0 == from) {
                    if !std::mem::replace(&mut row[to], true) {
                        open.push(to);
                    }
                }
            }
        }
        reach
    }

    /// The manual's sentence, word for word.
    fn place(system: usize, reach: &[Vec<bool>], placed: &mut Vec<usize>) {
        if !placed.contains(&system) {
            (0..reach.len())
                .filter(|&other| reach[other][system])
                .for_each(|other| place(other, reach, placed));
            placed.push(system);
        }
    }

    #[test]
    fn random_graphs_follow_the_rule() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let count = rng.usize(1..if round % 50 == 0 { 300 } else { 20 });
            let edges = random_edges(&mut rng, count, true);
            let order = order(count, &edges).unwrap();
            let sequence = order.running_order(0..count);
            let reach = reachable(count, &edges);
            let mut expected = Vec::new();
            (0..count).for_each(|system| place(system, &reach, &mut expected));
            assert_eq!(sequence, expected, "{edges:?}");

            let at = |system| sequence.iter().position(|&other| other == system).unwrap();
            assert!(edges.iter().all(|&(a, b)| at(a) < at(b)));
            let free = sequence.iter().filter(|&&s| edges.iter().all(|&(a, b)| a != s && b != s));
            assert!(free.is_sorted());
            for (a, b) in (0..50).map(|_| (rng.usize(..count), rng.usize(..count))) {
                assert_eq!(order.ancestors[b].contains(a), reach[a][b]);
            }
        }
    }

    #[test]
    fn a_reported_loop_is_a_real_one_and_none_is_missed() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut failures = 0;
        for _ in 0..1000 {
            let count = rng.usize(1..20);
            let edges = random_edges(&mut rng, count, false);
            let reach = reachable(count, &edges);
            let loops = order(count, &edges).err().unwrap_or_default();
            assert_eq!(!loops.is_empty(), (0..count).any(|system| reach[system][system]));
            let mut members = Vec::new();
            for cycle in &loops {
                assert!(!cycle.is_empty());
                for (at, &edge) in cycle.iter().enumerate() {
                    assert_eq!(edges[edge].1, edges[cycle[(at + 1) % cycle.len()]].0);
                    assert!(!members.contains(&edges[edge].0));
                    members.push(edges[edge].0);
                }
            }
            failures += usize::from(!loops.is_empty());
        }
        assert!((200..900).contains(&failures), "both outcomes are tried: {failures}");
    }

    #[test]
    fn a_chain_of_ten_thousand_needs_no_stack() {
        let run = || {
            let mut edges: Vec<_> = (1..10_000).map(|system| (system, system - 1)).collect();
            assert!(
                order(10_000, &edges)
                    .unwrap()
                    .running_order(0..10_000)
                    .into_iter()
                    .eq((0..10_000).rev())
            );
            edges.push((0, 9_999));
            assert_eq!(order(10_000, &edges).unwrap_err()[0].len(), 10_000);
        };
        std::thread::Builder::new().stack_size(64 * 1024).spawn(run).unwrap().join().unwrap();
    }
}
