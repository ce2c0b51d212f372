//! Flattens groups and lists into calls and blocks, in list order.

use phases_core::PhaseKind;
use proc_macro2::Span;

use super::names::Names;
use super::phases;
use super::rebind::{self, Rebindable};
use crate::errors::{Errors, Part};
use crate::ids::{BlockId, IdVec, NodeId, ParallelId, PhaseId};
use crate::ir::{Arm, BuiltIn, Call, Phases, Transition};
use crate::model::{
    ArmTemplate, BlockTemplate, Entry, Found, Header, Item, Lints, Moment, Name, Schedule, System,
};

#[derive(Default)]
pub(super) struct Spliced<'a> {
    /// Each call, which has no arguments yet, and its parameters after rebinding.
    pub calls: Vec<(Call<'a>, Vec<Rebindable<'a>>)>,
    pub blocks: IdVec<BlockId, SplicedBlock<'a>>,
    /// The keyword of each `parallel` block.
    pub parallels: IdVec<ParallelId, Span>,
}

/// A block at its place in the schedule.
pub(super) struct SplicedBlock<'a> {
    pub template: &'a BlockTemplate,
    /// The arms of a `match` that no `#[cfg]` leaves out.
    pub arms: Vec<&'a ArmTemplate>,
    pub outer: Vec<Arm>,
    pub moment: Option<Moment>,
}

/// What the entries around a node pass down to it.
#[derive(Clone, Default)]
struct Surroundings<'a> {
    arms: Vec<Arm>,
    parallel: Option<ParallelId>,
    transition: Option<Transition>,
    again: Option<Span>,
    lints: Lints,
    /// The outermost node, and the outermost `#[order]`.
    entry: Option<NodeId>,
    order: Option<&'a Name>,
}

/// Whether all the systems of a node became calls. If not, a rebinding that seems unused may be
/// meant for one of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    Complete,
    Partial,
}

struct Splicer<'a, 'b> {
    schedule: &'a Schedule,
    names: &'b Names<'a>,
    phases: &'b Phases<'a>,
    errors: &'b mut Errors,
    spliced: Spliced<'a>,
}

pub(super) fn splice<'a>(
    schedule: &'a Schedule,
    names: &Names<'a>,
    phases: &Phases<'a>,
    errors: &mut Errors,
) -> Spliced<'a> {
    let mut splicer = Splicer { schedule, names, phases, errors, spliced: Spliced::default() };
    splicer.add_entries(&schedule.entries, &Surroundings::default());
    splicer.spliced
}

impl<'a> Splicer<'a, '_> {
    fn add_entries(&mut self, entries: &'a [Entry], outer: &Surroundings<'a>) {
        for entry in entries {
            match entry {
                Entry::Listing(node) => _ = self.add_node(*node, outer),
                Entry::Block(template) => self.add_block(template, outer),
                Entry::Parallel(span, body) => {
                    let parallel = outer.parallel.or(Some(self.spliced.parallels.push(*span)));
                    self.add_entries(body, &Surroundings { parallel, ..outer.clone() });
                }
                &Entry::Transition(moment, ref body) => {
                    let transition = outer.arms.last().map(|&scene| Transition { moment, scene });
                    self.add_entries(body, &Surroundings { transition, ..outer.clone() });
                }
            }
        }
    }

    fn add_block(&mut self, template: &'a BlockTemplate, outer: &Surroundings<'a>) {
        let mut arms = Vec::new();
        let mut bodies: Vec<&'a Vec<Entry>> = template.arms.iter().collect();
        if let Header::Match { arms: written, .. } = &template.header {
            let is_absent = |node: NodeId| matches!(self.names.nodes[node].found, Found::Absent);
            let all = written.iter().zip(bodies);
            (arms, bodies) = all.filter(|(arm, _)| !arm.marker.is_some_and(is_absent)).unzip();
        }
        if bodies.is_empty() {
            return;
        }
        let moment = outer.transition.map(|transition| transition.moment);
        let block = SplicedBlock { template, arms, outer: outer.arms.clone(), moment };
        let block = self.spliced.blocks.push(block);
        for (position, body) in bodies.into_iter().enumerate() {
            let mut inner = outer.clone();
            inner.arms.push(Arm { block, position });
            self.add_entries(body, &inner);
        }
    }

    fn add_node(&mut self, id: NodeId, outer: &Surroundings<'a>) -> Coverage {
        let node = &self.names.nodes[id];
        let mut inner = outer.clone();
        inner.entry.get_or_insert(id);
        inner.lints = outer.lints.and(&node.listing.lints);
        inner.again = outer.again.or(node.listing.again);
        inner.order = outer.order.or(node.listing.order.as_ref());

        let first_call = self.spliced.calls.len();
        let coverage = match &node.found {
            Found::Absent | Found::Present => Coverage::Partial,
            _ if self.names.left_out[id] => return Coverage::Complete,
            Found::System { item, system } => self.add_system(id, item, system, inner),
            Found::Group { members, .. } => self.add_members(members, &inner),
            Found::Unmarked | Found::Broken | Found::Unknown => Coverage::Partial,
        };

        if node.listing.rebindings.is_empty() {
            return coverage;
        }
        let params =
            self.spliced.calls[first_call..].iter_mut().flat_map(|(_, params)| params).collect();
        let options = &self.schedule.options;
        if self
            .errors
            .watch(|errors| rebind::apply(node, coverage, params, options, errors))
            .is_none()
        {
            self.errors.lose(Part::Call);
            self.spliced.calls.truncate(first_call);
            return Coverage::Partial;
        }
        coverage
    }

    fn add_members(&mut self, members: &[NodeId], outer: &Surroundings<'a>) -> Coverage {
        let mut coverage = Coverage::Complete;
        for &member in members {
            if self.add_node(member, outer) == Coverage::Partial {
                coverage = Coverage::Partial;
            }
        }
        coverage
    }

    fn add_system(
        &mut self,
        node: NodeId,
        item: &'a Item,
        system: &'a System,
        surroundings: Surroundings<'a>,
    ) -> Coverage {
        let Surroundings { arms, parallel, transition, again, lints, entry, order } = surroundings;
        let nodes = self.names.nodes;
        let entry = entry.unwrap_or(node);
        let named_phase = order.or(system.order.as_ref());
        let phase = match transition {
            Some(transition) => self.phase_of_transition(transition, named_phase, node, entry),
            None => self.find_phase(named_phase),
        };
        let Some(phase) = phase else {
            self.errors.lose(Part::Call);
            return Coverage::Partial;
        };
        let call = Call {
            node,
            listing: &nodes[node].listing,
            item,
            system,
            entry,
            entry_span: nodes[entry].listing.span(),
            list_position: self.spliced.calls.len(),
            phase,
            moved: order.filter(|_| transition.is_none()),
            arms,
            transition,
            again,
            parallel,
            lints,
            arguments: Vec::new(),
            predecessors: Vec::new(),
            reasons: Vec::new(),
        };
        self.spliced.calls.push((call, system.params.iter().map(Rebindable::new).collect()));
        Coverage::Complete
    }

    /// `named` is the phase that the system would have elsewhere.
    fn phase_of_transition(
        &mut self,
        Transition { moment, .. }: Transition,
        named: Option<&Name>,
        node: NodeId,
        entry: NodeId,
    ) -> Option<PhaseId> {
        let phase = named.and_then(|name| self.phases.named(name)).map(|id| &self.phases[id]);
        let Some(phase) = phase.filter(|phase| phase.kind == PhaseKind::Render) else {
            return self.phases.of_moment(moment);
        };
        let nodes = self.names.nodes;
        let label = &nodes[node].listing.label;
        let problem =
            format!("`{label}` is a `{}` system, so it cannot be in `{moment} {{ }}`", phase.name);
        let help =
            "a scene changes during an update, where nothing is drawn; list it in the arm itself";
        self.errors.at(nodes[entry].listing.span(), problem, help);
        None
    }

    fn find_phase(&mut self, name: Option<&Name>) -> Option<PhaseId> {
        let Some(name) = name else { return self.phases.built_in(BuiltIn::Update) };
        let phase = self.phases.named(name);
        // A phase that is declared and not there had a mistake of its own.
        let is_declared = || self.schedule.options.phases.iter().any(|own| own.name == *name);
        if phase.is_none() && !is_declared() && !self.errors.may_have_lost(Part::Key) {
            let named = self.phases.iter().filter(|phase| phase.moment.is_none());
            let known: Vec<&str> = named.map(|phase| &*phase.name.text).collect();
            phases::report_unknown(name, &known, self.errors);
        }
        phase
    }
}
