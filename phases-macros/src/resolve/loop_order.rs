//! The running order of a phase that has loops. A loop counts as one system, and is split only
//! where another system has to run between two of its own.

use std::collections::BTreeSet;
use std::ops::Range;

use super::graph::{Edge, Precedence};
use crate::bit_set::BitSet;
use crate::ids::BlockId;

/// Calls that are placed as one, in their running order.
type Unit = Vec<usize>;

/// `loops` has the loops around each call, outermost first. `edges` has no cycle.
pub(super) fn running_order(loops: &[Vec<BlockId>], edges: &[Edge]) -> Vec<usize> {
    if edges.is_empty() {
        return (0..loops.len()).collect();
    }
    let mut level = Level::new((0..loops.len()).map(|call| vec![call]).collect(), edges);
    for depth in (0..loops.iter().map(Vec::len).max().unwrap_or(0)).rev() {
        let loop_of = |unit: &Unit| loops[unit[0]].get(depth).copied();
        let mut dissolved = BTreeSet::new();
        level = loop {
            let joined = Level::new(level.join_loops(&loop_of, &dissolved), edges);
            // Two loops can each be whole, but not both. The one that is listed later gives way.
            let to_dissolve =
                joined.in_cycles.iter().filter_map(|&unit| loop_of(&joined.units[unit]));
            match to_dissolve.filter(|block| !dissolved.contains(block)).max() {
                Some(block) => dissolved.insert(block),
                None => break joined,
            };
        };
    }
    let order = level.precedence.running_order(0..level.units.len());
    order.into_iter().flat_map(|unit| level.units[unit].iter().copied()).collect()
}

/// The units once the loops of some depth have been joined, and the constraints among them.
struct Level {
    units: Vec<Unit>,
    /// The direct predecessors of each unit.
    predecessors: Vec<Vec<usize>>,
    precedence: Precedence,
    /// The units that wait for each other.
    in_cycles: Vec<usize>,
}

impl Level {
    fn new(units: Vec<Unit>, of_calls: &[Edge]) -> Self {
        let mut unit_of = vec![0; units.iter().map(Vec::len).sum()];
        for (unit, calls) in units.iter().enumerate() {
            calls.iter().for_each(|&call| unit_of[call] = unit);
        }
        let edges = of_calls
            .iter()
            .map(|edge| Edge { earlier: unit_of[edge.earlier], later: unit_of[edge.later] });
        let edges: Vec<Edge> = edges.filter(|edge| edge.earlier != edge.later).collect();
        let mut predecessors = vec![Vec::new(); units.len()];
        edges.iter().for_each(|edge| predecessors[edge.later].push(edge.earlier));

        let mut in_cycles = Vec::new();
        let precedence = Precedence::new(units.len(), &edges).unwrap_or_else(|cycles| {
            in_cycles.extend(cycles.into_iter().flatten().map(|edge| edges[edge].later));
            Precedence::unconstrained(units.len())
        });
        Self { units, predecessors, precedence, in_cycles }
    }

    fn join_loops(
        &self,
        loop_of: &dyn Fn(&Unit) -> Option<BlockId>,
        dissolved: &BTreeSet<BlockId>,
    ) -> Vec<Unit> {
        let mut joined = Vec::new();
        let mut start = 0;
        for members in self.units.chunk_by(|first, second| loop_of(first) == loop_of(second)) {
            if loop_of(&members[0]).is_some_and(|block| !dissolved.contains(&block)) {
                joined.extend(self.pieces(start..start + members.len()));
            } else {
                joined.extend_from_slice(members);
            }
            start += members.len();
        }
        joined
    }

    /// Joins the units of one loop, into as few pieces as the constraints allow.
    fn pieces(&self, members: Range<usize>) -> Vec<Unit> {
        let mut pieces = Vec::new();
        let mut piece = Unit::new();
        let mut in_piece = BitSet::default();
        for member in self.precedence.running_order(members.clone()) {
            let is_between = |other: &usize| {
                !members.contains(other) && self.precedence.ancestors[*other].intersects(&in_piece)
            };
            if self.predecessors[member].iter().any(is_between) {
                pieces.push(std::mem::take(&mut piece));
                in_piece = BitSet::default();
            }
            piece.extend(&self.units[member]);
            in_piece.insert(member);
        }
        pieces.push(piece);
        pieces
    }
}
