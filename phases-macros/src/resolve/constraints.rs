//! Turns `before` and `after` into each phase's running order.

use std::ops::Range;

use super::graph::{Edge, Precedence};
use super::lookup::{Listed, Lookup};
use super::loop_order;
use super::names::Names;
use crate::errors::{Errors, Mistake, Part};
use crate::ids::{BlockId, CallId, Id, IdVec, NodeId, PhaseId};
use crate::ir::{Arm, Blocks, Call, Calls, OrderedPair, Phase, PhaseOrder, Phases, Reason};
use crate::limits;
use crate::model::{Constraint, Side};

/// The constraints of one phase. The edges number the phase's calls from 0, in list order.
#[derive(Default)]
struct Graph<'a> {
    /// Positions in the list of all calls.
    calls: Vec<usize>,
    edges: Vec<Edge>,
    /// The constraint that made each edge.
    sources: Vec<&'a Constraint>,
}

/// Until they are sorted, calls are known by their positions in the list.
struct Sorter<'a, 'b> {
    calls: Vec<Call<'a>>,
    names: &'b Names<'a>,
    phases: &'b Phases,
    blocks: &'b Blocks,
    calls_of_node: IdVec<NodeId, Range<usize>>,
    graphs: IdVec<PhaseId, Graph<'a>>,
    /// Each call's number in its phase's graph.
    numbers: Vec<usize>,
    /// Constraints from other packages whose names only the game has, and the nodes of those names.
    foreign: Vec<(Listed<'a>, Vec<NodeId>)>,
}

/// The calls of one phase, by their numbers in its graph.
struct Sorted {
    sequence: Vec<usize>,
    precedence: Precedence,
}

/// Takes the calls in list order. Returns them in running order, and the order of each phase.
pub(super) fn sort<'a>(
    calls: Vec<Call<'a>>,
    names: &Names<'a>,
    phases: &Phases,
    blocks: &Blocks,
    errors: &mut Errors,
) -> (Calls<'a>, IdVec<PhaseId, PhaseOrder<'a>>) {
    let mut sorter = Sorter::new(calls, names, phases, blocks);
    let mut sorted = Vec::new();
    let is_right = errors.watch(|errors| {
        sorter.add_constraints(errors);
        sorted = sorter.sort_phases(errors);
    });
    if is_right.is_none() {
        errors.lose(Part::Constraint);
    } else if sorter.add_foreign_constraints(&sorted, errors) {
        sorted = sorter.sort_phases(errors);
    }

    let mut unsorted: Vec<Option<Call<'_>>> = sorter.calls.into_iter().map(Some).collect();
    let mut calls = Calls::default();
    let mut orders = IdVec::default();
    for (graph, Sorted { sequence, mut precedence }) in sorter.graphs.iter().zip(sorted) {
        let mut order = PhaseOrder { start: calls.len(), ..PhaseOrder::default() };
        let mut ids = vec![CallId::from_index(0); sequence.len()];
        for number in sequence {
            let Some(call) = unsorted[graph.calls[number]].take() else { continue };
            ids[number] = calls.push(call);
            order.calls.push(ids[number]);
            order.ancestors.push((number, std::mem::take(&mut precedence.ancestors[number])));
        }
        let pair = |(edge, &constraint): (&Edge, &&'a Constraint)| OrderedPair {
            earlier: ids[edge.earlier],
            later: ids[edge.later],
            constraint,
        };
        order.pairs = graph.edges.iter().zip(&graph.sources).map(pair).collect();
        orders.push(order);
    }
    (calls, orders)
}

impl<'a, 'b> Sorter<'a, 'b> {
    fn new(
        calls: Vec<Call<'a>>,
        names: &'b Names<'a>,
        phases: &'b Phases,
        blocks: &'b Blocks,
    ) -> Self {
        let mut calls_of_node = names.nodes.map(|_| 0..0);
        let mut graphs = phases.map(|_| Graph::default());
        let mut numbers = Vec::new();
        for (position, call) in calls.iter().enumerate() {
            for node in names.nodes.groups_around(call.node).chain([call.node]) {
                let range: &mut Range<usize> = &mut calls_of_node[node];
                if range.end == 0 {
                    range.start = position;
                }
                range.end = position + 1;
            }
            numbers.push(graphs[call.phase].calls.len());
            graphs[call.phase].calls.push(position);
        }
        Self { calls, names, phases, blocks, calls_of_node, graphs, numbers, foreign: Vec::new() }
    }

    fn add_constraints(&mut self, errors: &mut Errors) {
        let names = self.names;
        let mut pairs = 0;
        for id in names.nodes.ids().filter(|&id| !names.left_out[id]) {
            for listed in names.constraints(id) {
                let constraint = listed.constraint;
                let subjects = self.calls_of_node[id].clone();
                let found = self.named_nodes(listed, errors);
                let others = self.calls_of(&found, id);
                pairs += subjects.len() * others.len();
                if pairs > limits::ORDERED_PAIRS {
                    errors.add(too_many_pairs(constraint));
                    self.phases.ids().for_each(|phase| self.graphs[phase].edges.clear());
                    return;
                }
                errors.check(self.relate_all(subjects, &others, constraint));
            }
        }
    }

    fn relate_all(
        &mut self,
        subjects: Range<usize>,
        others: &[usize],
        constraint: &'a Constraint,
    ) -> Result<(), Mistake> {
        let mut pairs = subjects.flat_map(|one| others.iter().map(move |&other| (one, other)));
        pairs.try_for_each(|(one, other)| self.relate(one, other, constraint))
    }

    /// The calls of `nodes`, other than those of `subject`.
    fn calls_of(&self, nodes: &[NodeId], subject: NodeId) -> Vec<usize> {
        let own = &self.calls_of_node[subject];
        let calls = nodes.iter().flat_map(|&node| self.calls_of_node[node].clone());
        calls.filter(|call| !own.contains(call)).collect()
    }

    fn named_nodes(&mut self, listed: Listed<'a>, errors: &mut Errors) -> Vec<NodeId> {
        let Listed { constraint, node, .. } = listed;
        let found = match self.names.look_up(listed) {
            Lookup::Nodes(found) => found,
            Lookup::OnlyTheGames(found) => {
                self.foreign.push((listed, found));
                return Vec::new();
            }
            Lookup::Unknown => {
                if constraint.other.qualifiers().is_empty()
                    && self.phases.named(constraint.other.last()).is_some()
                {
                    errors.add(names_a_phase(constraint));
                } else if !constraint.is_optional && !errors.may_have_lost(Part::Entry) {
                    errors.add(self.absent(node, constraint));
                }
                return Vec::new();
            }
        };
        let path = &constraint.other;
        if found == [node] {
            let label = &self.names.nodes[node].listing.label;
            let problem = format!("`{label}` is to run {} itself", constraint.side);
            errors.at(path.last().span(), problem, "name another system, or remove this");
        }
        errors.check(self.names.require_one_item(path, &found)).map(|()| found).unwrap_or_default()
    }

    /// A plugin knows nothing of the game, so its plain name may or may not mean the game's system.
    /// Where that would decide the order, the game must state it. Returns whether any were added.
    fn add_foreign_constraints(&mut self, sorted: &[Sorted], errors: &mut Errors) -> bool {
        let mut ranks = vec![0; self.calls.len()];
        let phases = self.graphs.iter().zip(sorted);
        let calls = phases
            .flat_map(|(graph, sorted)| sorted.sequence.iter().map(|&number| graph.calls[number]));
        calls.enumerate().for_each(|(rank, call)| ranks[call] = rank);

        let mut has_added = false;
        for (listed, found) in std::mem::take(&mut self.foreign) {
            let Listed { constraint, node, .. } = listed;
            let subjects = self.calls_of_node[node].clone();
            let others = self.calls_of(&found, node);
            let is_broken = |&subject: &usize| {
                others.iter().any(|&other| {
                    (!constraint.is_optional
                        || self.calls[other].phase == self.calls[subject].phase)
                        && self.calls[other].transition == self.calls[subject].transition
                        && (ranks[subject] < ranks[other]) != (constraint.side == Side::Before)
                })
            };
            match subjects.clone().find(is_broken) {
                Some(_) if self.names.is_settled_by_game(listed) => {}
                Some(subject) => errors.add(self.undecided(&self.calls[subject], listed)),
                None if constraint.is_optional => {}
                None => {
                    has_added |=
                        errors.check(self.relate_all(subjects, &others, constraint)).is_some()
                }
            }
        }
        has_added
    }

    fn undecided(&self, call: &Call<'_>, listed: Listed<'_>) -> Mistake {
        let Constraint { side, other, .. } = listed.constraint;
        let label = &self.names.nodes[listed.node].listing.label;
        let problem = format!(
            "`{label}` from another package is to run {side} `{other}`, which may or may not mean your own `{other}`"
        );
        let help = format!(
            "say how they are ordered, with `#[{side}({other})]` or its opposite on this entry"
        );
        Mistake::new(call.entry_span, problem, help)
    }

    fn absent(&self, node: NodeId, constraint: &Constraint) -> Mistake {
        let Constraint { side, other, .. } = constraint;
        let mut subject = format!("`{}`", self.names.nodes[node].listing.label);
        if let [only] = &self.calls[self.calls_of_node[node].clone()] {
            subject += &format!(" in `{}`", self.phases[only.phase].name);
        }
        let problem =
            format!("{subject} is to run {side} `{other}`, which is not in this schedule");
        let help = match self.names.nearest(other, |candidate| candidate != node) {
            _ if other.0[0].text == "self" => {
                format!(
                    "list the `{}` of its own module, or write `{other}?` if that may be absent",
                    other.last()
                )
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("list `{other}`, or write `{other}?` if it may be absent"),
        };
        Mistake::new(other.last().span(), problem, help)
    }

    /// Records that `subject` has `constraint`, which names `other`.
    fn relate(
        &mut self,
        subject: usize,
        other: usize,
        constraint: &'a Constraint,
    ) -> Result<(), Mistake> {
        let Edge { earlier, later } = match constraint.side {
            Side::Before => Edge { earlier: subject, later: other },
            Side::After => Edge { earlier: other, later: subject },
        };
        // What runs at a scene change is ordered only among the systems of the same block.
        if self.calls[subject].transition != self.calls[other].transition {
            return Ok(());
        }
        let phase = self.calls[earlier].phase;
        if phase > self.calls[later].phase {
            return Err(self.contradiction(&self.calls[subject], &self.calls[other], constraint));
        }
        let is_fused = |arm: &Arm| self.blocks[arm.block].is_fused();
        if self.calls[later].arms.iter().chain(&self.calls[earlier].arms).any(is_fused) {
            let node = self.calls[earlier].node;
            self.calls[later].predecessors.push(node);
        }
        if phase == self.calls[later].phase {
            let graph = &mut self.graphs[phase];
            graph.edges.push(Edge { earlier: self.numbers[earlier], later: self.numbers[later] });
            graph.sources.push(constraint);
            let reason = Reason::Constraint(constraint.side, &constraint.other);
            let reasons = &mut self.calls[subject].reasons;
            if reasons.last() != Some(&reason) {
                reasons.push(reason);
            }
        }
        Ok(())
    }

    fn contradiction(
        &self,
        subject: &Call<'_>,
        other: &Call<'_>,
        constraint: &Constraint,
    ) -> Mistake {
        let problem = format!(
            "`{}` in `{}` cannot run {} `{}`, which is in the {} phase `{}`",
            subject.label(),
            self.phases[subject.phase].name,
            constraint.side,
            other.label(),
            if other.phase < subject.phase { "earlier" } else { "later" },
            self.phases[other.phase].name,
        );
        let help = "move one of them to another phase, or remove this";
        Mistake::new(constraint.other.last().span(), problem, help)
    }

    fn sort_phases(&mut self, errors: &mut Errors) -> Vec<Sorted> {
        self.phases.ids().map(|phase| self.sort_phase(phase, errors)).collect()
    }

    fn sort_phase(&mut self, phase: PhaseId, errors: &mut Errors) -> Sorted {
        let graph = &self.graphs[phase];
        // A system that moves up because another one names it is told so, unless its own
        // constraints say as much.
        for (edge, source) in graph.edges.iter().zip(&graph.sources) {
            let listing = self.calls[graph.calls[edge.later]].listing;
            let reasons = &mut self.calls[graph.calls[edge.earlier]].reasons;
            if source.side == Side::After && edge.earlier > edge.later && reasons.is_empty() {
                reasons.push(Reason::NeededBy(&listing.label));
            }
        }
        let count = graph.calls.len();
        match Precedence::new(count, &graph.edges) {
            Ok(precedence) => {
                let loops_around = |&call: &usize| -> Vec<BlockId> {
                    let arms = self.calls[call].arms.iter();
                    arms.filter(|&&arm| self.blocks.is_loop(arm)).map(|arm| arm.block).collect()
                };
                let loops: Vec<Vec<BlockId>> = graph.calls.iter().map(loops_around).collect();
                Sorted { sequence: loop_order::running_order(&loops, &graph.edges), precedence }
            }
            Err(cycles) => {
                for cycle in cycles {
                    report_cycle(&cycle, graph, &self.phases[phase], &self.calls, errors);
                }
                Sorted {
                    sequence: (0..count).collect(),
                    precedence: Precedence::unconstrained(count),
                }
            }
        }
    }
}

fn names_a_phase(Constraint { side, other, .. }: &Constraint) -> Mistake {
    let problem = format!("`{other}` is a phase, but `{side}` orders systems within one");
    let help = format!(
        "choose the system's phase with `order =`, or declare one: `phases: [Mine {side} {other}]`"
    );
    Mistake::new(other.last().span(), problem, help)
}

fn too_many_pairs(constraint: &Constraint) -> Mistake {
    let most = limits::ORDERED_PAIRS;
    let problem = format!("`before` and `after` relate more than {most} pairs of systems");
    let help = "put large groups in phases of their own";
    Mistake::new(constraint.other.last().span(), problem, help)
}

/// `cycle` has the numbers of its edges.
fn report_cycle(
    cycle: &[usize],
    graph: &Graph<'_>,
    phase: &Phase,
    calls: &[Call<'_>],
    errors: &mut Errors,
) {
    const MOST_SHOWN: usize = 12;
    let Some(&last) = cycle.last() else { return };
    let label = |edge: usize| format!("`{}`", calls[graph.calls[graph.edges[edge].later]].label());
    let mut chain: Vec<String> = cycle.iter().rev().take(MOST_SHOWN).copied().map(label).collect();
    if cycle.len() > MOST_SHOWN {
        chain.push(format!("{} more", cycle.len() - MOST_SHOWN));
    }
    chain.push(label(last));
    let problem =
        format!("systems in `{}` wait for each other: {}", phase.name, chain.join(" after "));
    let help = "remove one `before` or `after` of this loop";
    errors.at(graph.sources[last].other.last().span(), problem, help);
}
