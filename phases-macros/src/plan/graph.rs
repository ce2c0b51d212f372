//! The order of one phase. Systems are numbered in list order. Nothing here recurses.

/// A running order, and what the constraints alone say about it.
#[derive(Debug)]
pub(super) struct Order {
    /// The systems' numbers, in running order.
    pub sequence: Vec<usize>,
    /// Of each system, all that must precede it, directly or not.
    ancestors: Vec<Set>,
}

impl Order {
    pub fn unconstrained(count: usize) -> Self {
        Self { sequence: (0..count).collect(), ancestors: vec![Set::default(); count] }
    }

    /// Walks the list, and before placing a system, places all that must precede it, in list
    /// order and by the same rule. An edge is `(earlier, later)`.
    ///
    /// Fails with loops that share no system, each as the edges that make it, in running order.
    pub fn new(count: usize, edges: &[(usize, usize)]) -> Result<Self, Vec<Vec<usize>>> {
        let ancestors = ancestors(count, edges)?;
        let mut placed = Set::default();
        let mut sequence = Vec::with_capacity(count);
        for first in 0..count {
            // Systems that wait, each with the word of its set from which to look further.
            let mut waiting = vec![(first, 0)];
            while let Some((system, from)) = waiting.pop() {
                match ancestors[system].first_outside(&placed, from) {
                    Some(earlier) => waiting.extend([(system, earlier / WORD), (earlier, 0)]),
                    None if placed.contains(system) => {}
                    None => {
                        placed.insert(system);
                        sequence.push(system);
                    }
                }
            }
        }
        Ok(Self { sequence, ancestors })
    }

    pub fn len(&self) -> usize {
        self.sequence.len()
    }

    /// Whether constraints put one position of the running order before another.
    pub fn demands(&self, earlier: usize, later: usize) -> bool {
        self.ancestors[self.sequence[later]].contains(self.sequence[earlier])
    }
}

fn ancestors(count: usize, edges: &[(usize, usize)]) -> Result<Vec<Set>, Vec<Vec<usize>>> {
    let (mut outgoing, mut incoming) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for (edge, &(earlier, later)) in edges.iter().enumerate() {
        outgoing[earlier].push(later);
        incoming[later].push(edge);
    }
    let mut unmet: Vec<usize> = incoming.iter().map(Vec::len).collect();
    let mut ready: Vec<usize> = (0..count).filter(|&system| unmet[system] == 0).collect();
    let mut done = vec![false; count];
    let mut ancestors = vec![Set::default(); count];
    let mut loops = Vec::new();
    let mut stuck = 0;
    loop {
        while let Some(system) = ready.pop() {
            if std::mem::replace(&mut done[system], true) {
                continue;
            }
            let own = std::mem::take(&mut ancestors[system]);
            for &later in &outgoing[system] {
                ancestors[later].add_all(&own);
                ancestors[later].insert(system);
                unmet[later] -= 1;
                ready.extend((unmet[later] == 0).then_some(later));
            }
            ancestors[system] = own;
        }
        let Some(next) = (stuck..count).find(|&system| !done[system]) else {
            return if loops.is_empty() { Ok(ancestors) } else { Err(loops) };
        };
        stuck = next;
        // Every system left waits for another, so walking backwards must come round.
        let (mut system, mut walked, mut seen) = (stuck, Vec::new(), vec![None; count]);
        while seen[system].is_none() {
            let Some(&edge) = incoming[system].iter().find(|&&edge| !done[edges[edge].0]) else {
                break;
            };
            seen[system] = Some(walked.len());
            walked.push(edge);
            system = edges[edge].0;
        }
        let mut cycle = walked.split_off(seen[system].unwrap_or_default());
        cycle.reverse();
        ready.extend(cycle.iter().map(|&edge| edges[edge].0));
        loops.push(cycle);
    }
}

const WORD: usize = u128::BITS as usize;

#[derive(Clone, Debug, Default)]
struct Set(Vec<u128>);

impl Set {
    fn word(&self, at: usize) -> u128 {
        self.0.get(at).copied().unwrap_or(0)
    }

    fn contains(&self, item: usize) -> bool {
        self.word(item / WORD) >> (item % WORD) & 1 == 1
    }

    fn insert(&mut self, item: usize) {
        self.0.resize(self.0.len().max(item / WORD + 1), 0);
        self.0[item / WORD] |= 1 << (item % WORD);
    }

    fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    fn first_outside(&self, other: &Self, from_word: usize) -> Option<usize> {
        (from_word..self.0.len()).find_map(|at| {
            let left = self.0[at] & !other.word(at);
            (left != 0).then(|| at * WORD + left.trailing_zeros() as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let (order, reach) = (Order::new(count, &edges).unwrap(), reachable(count, &edges));
            let mut expected = Vec::new();
            (0..count).for_each(|system| place(system, &reach, &mut expected));
            assert_eq!(order.sequence, expected, "{edges:?}");

            let at = |system| order.sequence.iter().position(|&other| other == system).unwrap();
            assert!(edges.iter().all(|&(a, b)| at(a) < at(b)));
            let free =
                order.sequence.iter().filter(|&&s| edges.iter().all(|&(a, b)| a != s && b != s));
            assert!(free.is_sorted());
            for (a, b) in (0..50).map(|_| (rng.usize(..count), rng.usize(..count))) {
                assert_eq!(order.demands(at(a), at(b)), reach[a][b]);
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
            let loops = Order::new(count, &edges).err().unwrap_or_default();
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
            assert!(Order::new(10_000, &edges).unwrap().sequence.into_iter().eq((0..10_000).rev()));
            edges.push((0, 9_999));
            assert_eq!(Order::new(10_000, &edges).unwrap_err()[0].len(), 10_000);
        };
        std::thread::Builder::new().stack_size(64 * 1024).spawn(run).unwrap().join().unwrap();
    }
}
