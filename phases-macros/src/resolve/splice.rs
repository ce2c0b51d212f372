//! Flattens groups and lists into calls and blocks, in list order.

use std::collections::BTreeMap;

use phases_core::PhaseKind;
use proc_macro2::Span;

use super::names::Names;
use super::phases;
use crate::errors::{Errors, Part};
use crate::ids::{BlockId, Id, IdVec, NodeId, ParallelId, PhaseId};
use crate::ir::{Arm, BuiltIn, Call, Phases, Transition};
use crate::limits;
use crate::model::{
    ArmTemplate, BlockTemplate, Entry, Found, Header, Item, Lints, Moment, Name, Package, Schedule,
    System,
};

#[derive(Default)]
pub(super) struct Spliced<'a> {
    /// The calls have no arguments yet.
    pub calls: Vec<(Call<'a>, Position)>,
    pub blocks: IdVec<BlockId, SplicedBlock<'a>>,
    /// The keyword of each `parallel` block.
    pub parallels: IdVec<ParallelId, Span>,
    /// The top of each group's list.
    pub groups: BTreeMap<NodeId, Position>,
    /// The listings that have rebindings, inner ones first, each with whether all its systems became
    /// calls.
    pub rebound: Vec<(NodeId, bool)>,
}

/// Where a block or a call stands.
#[derive(Clone, Default)]
pub(super) struct Position {
    pub arms: Vec<Arm>,
    /// The listings that it came in by, outermost first, each with the number of arms around that.
    pub listings: Vec<(NodeId, usize)>,
}

/// A block at its place in the schedule.
pub(super) struct SplicedBlock<'a> {
    pub template: &'a BlockTemplate,
    /// The arms of a `match` that no `#[cfg]` leaves out.
    pub arms: Vec<&'a ArmTemplate>,
    pub position: Position,
    pub moment: Option<Moment>,
    pub lints: Lints,
}

/// What the entries around a node pass down to it.
#[derive(Clone, Default)]
struct Surroundings<'a> {
    position: Position,
    parent: Parent,
    /// The outermost listing inside the parent.
    entry: Option<NodeId>,
    parallel: Option<ParallelId>,
    transition: Option<Transition>,
    again: Option<Span>,
    lints: Lints,
    /// The outermost `#[order]`.
    order: Option<&'a Name>,
}

/// What an entry stands directly in, or the groups around it do.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Parent {
    #[default]
    Schedule,
    Scene,
    OtherBlock,
}

impl Surroundings<'_> {
    fn inside(&self, parent: Parent) -> Self {
        Self { parent, entry: None, ..self.clone() }
    }
}

struct Splicer<'a, 'b> {
    schedule: &'a Schedule,
    names: &'b Names<'a>,
    phases: &'b Phases,
    errors: &'b mut Errors,
    spliced: Spliced<'a>,
    /// Counts the systems and groups that are absent or have a mistake.
    missing: usize,
}

pub(super) fn splice<'a>(
    schedule: &'a Schedule,
    names: &Names<'a>,
    phases: &Phases,
    errors: &mut Errors,
) -> Spliced<'a> {
    let spliced = Spliced::default();
    let mut splicer = Splicer { schedule, names, phases, errors, spliced, missing: 0 };
    splicer.add_entries(&schedule.entries, &Surroundings::default());
    splicer.check_join();
    splicer.spliced
}

impl<'a> Splicer<'a, '_> {
    fn add_entries(&mut self, entries: &'a [Entry], outer: &Surroundings<'a>) {
        for entry in entries {
            match entry {
                Entry::Listing(node) => self.add_node(self.node_in(*node, outer), outer),
                Entry::Block(template) => self.add_block(template, outer),
                Entry::Parallel(span, body) => {
                    let parallel = outer.parallel.or(Some(self.spliced.parallels.push(*span)));
                    let inner = Surroundings { parallel, ..outer.inside(Parent::OtherBlock) };
                    self.add_entries(body, &inner);
                }
                &Entry::Transition(moment, span, _) if outer.parent != Parent::Scene => {
                    let rule = "directly in an arm of a `#[next]` match";
                    self.misplaced(&format!("an `{moment} {{ }}`"), span, rule, outer);
                }
                &Entry::Transition(moment, _, ref body) => {
                    let transition =
                        outer.position.arms.last().map(|&scene| Transition { moment, scene });
                    let inner = Surroundings { transition, ..outer.inside(Parent::OtherBlock) };
                    self.add_entries(body, &inner);
                }
            }
        }
    }

    /// The node of an entry. A group's entries number its members from 0.
    fn node_in(&self, number: NodeId, outer: &Surroundings<'a>) -> NodeId {
        let group =
            outer.position.listings.last().map(|&(group, _)| &self.names.nodes[group].found);
        match group {
            Some(Found::Group { members, .. }) => members[number.index()],
            _ => number,
        }
    }

    /// Reports a group that is listed where one of its top entries, at `span`, cannot stand.
    fn misplaced(&mut self, what: &str, span: Span, rule: &str, outer: &Surroundings<'a>) {
        let nodes = self.names.nodes;
        let Some((entry, &(group, _))) = outer.entry.zip(outer.position.listings.last()) else {
            return;
        };
        let problem =
            format!("`{}` has {what}, so it must be listed {rule}", nodes[group].listing.label);
        let help = match nodes[group].item() {
            Some(Item { package: Package::Local, file, .. }) => {
                format!("move this entry, or that block at {file}:{}", span.start().line)
            }
            _ => "move this entry".into(),
        };
        self.errors.at(nodes[entry].listing.span(), problem, help);
        self.lose_some();
    }

    fn lose_some(&mut self) {
        self.errors.lose(Part::Entry);
        self.missing += 1;
    }

    fn add_block(&mut self, template: &'a BlockTemplate, outer: &Surroundings<'a>) {
        let is_scene = matches!(template.header, Header::Match { next: Some(_), .. });
        if is_scene && outer.parent == Parent::OtherBlock {
            let rule = "at the top of the list, or directly in an arm of another";
            return self.misplaced("a `#[next]` match", template.span, rule, outer);
        }
        if outer.position.arms.len() > limits::BLOCK_DEPTH {
            let problem = format!(
                "with those around its group, blocks nest more than {} deep here",
                limits::BLOCK_DEPTH
            );
            self.errors.at(
                template.span,
                problem,
                "each `else if` counts as one; write separate `if` blocks",
            );
            return self.lose_some();
        }
        let mut arms = Vec::new();
        let mut bodies: Vec<&'a Vec<Entry>> = template.arms.iter().collect();
        if let Header::Match { arms: written, .. } = &template.header {
            let is_absent = |marker: NodeId| {
                matches!(self.names.nodes[self.node_in(marker, outer)].found, Found::Absent)
            };
            let all = written.iter().zip(bodies);
            (arms, bodies) = all.filter(|(arm, _)| !arm.marker.is_some_and(is_absent)).unzip();
            self.missing += written.len() - arms.len();
        }
        if bodies.is_empty() {
            return;
        }
        let block = self.spliced.blocks.push(SplicedBlock {
            template,
            arms,
            position: outer.position.clone(),
            moment: outer.transition.map(|transition| transition.moment),
            lints: outer.lints.and(&template.lints),
        });
        for (position, body) in bodies.into_iter().enumerate() {
            let mut inner = outer.inside(if is_scene { Parent::Scene } else { Parent::OtherBlock });
            inner.position.arms.push(Arm { block, position });
            self.add_entries(body, &inner);
        }
    }

    fn add_node(&mut self, id: NodeId, outer: &Surroundings<'a>) {
        let node = &self.names.nodes[id];
        let mut inner = outer.clone();
        inner.position.listings.push((id, outer.position.arms.len()));
        inner.entry.get_or_insert(id);
        inner.lints = outer.lints.and(&node.listing.lints);
        inner.again = outer.again.or(node.listing.again);
        inner.order = outer.order.or(node.listing.order.as_ref());

        let missing_before = self.missing;
        match &node.found {
            Found::Absent | Found::Present => self.missing += 1,
            _ if self.names.left_out[id] => return,
            Found::System { item, system } => self.add_system(id, item, system, inner),
            Found::Group { body, lints, .. } => {
                self.spliced.groups.insert(id, inner.position.clone());
                inner.lints = inner.lints.and(lints);
                self.add_entries(&body.entries, &inner);
            }
            Found::Unmarked | Found::Broken | Found::Unknown => self.missing += 1,
        }
        if !node.listing.rebindings.is_empty() {
            self.spliced.rebound.push((id, self.missing == missing_before));
        }
    }

    fn check_join(&mut self) {
        let has_all_groups = !self.errors.may_have_lost(Part::Entry)
            && !self.names.left_out.iter().any(|&is_left_out| is_left_out);
        match (&self.schedule.options.join, self.spliced.parallels.iter().next()) {
            (None, Some(&span)) if !self.errors.may_have_lost(Part::Key) => {
                let help = "add `join: rayon::join,` to the schedule";
                self.errors.at(span, "`parallel` needs something to fork with", help);
            }
            (Some(join), None) if has_all_groups => {
                let help = "put systems in `parallel { a, b }`, or remove `join`";
                self.errors.at(
                    join.key.span(),
                    "`join` does nothing without a `parallel` block",
                    help,
                );
            }
            _ => {}
        }
    }

    fn add_system(
        &mut self,
        node: NodeId,
        item: &'a Item,
        system: &'a System,
        surroundings: Surroundings<'a>,
    ) {
        let Surroundings { position, parallel, transition, again, lints, entry, order, .. } =
            surroundings;
        let nodes = self.names.nodes;
        let entry = entry.unwrap_or(node);
        let named_phase = order.or(system.order.as_ref());
        let phase = match transition {
            Some(transition) => self.phase_of_transition(transition, named_phase, node, entry),
            None => self.find_phase(named_phase),
        };
        let Some(phase) = phase else {
            self.missing += 1;
            return self.errors.lose(Part::Call);
        };
        let call = Call {
            node,
            listing: &nodes[node].listing,
            item,
            system,
            entry: nodes.entry_of(node),
            entry_span: nodes[entry].listing.span(),
            list_position: self.spliced.calls.len(),
            phase,
            moved: order.filter(|_| transition.is_none()),
            arms: position.arms.clone(),
            transition,
            again,
            parallel,
            lints,
            arguments: Vec::new(),
            names_time: false,
            predecessors: Vec::new(),
            reasons: Vec::new(),
        };
        self.spliced.calls.push((call, position));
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
        let is_declared = || {
            let of_groups =
                self.names.nodes.with_ids().filter_map(|(id, node)| match &node.found {
                    Found::Group { body, .. } if !self.names.left_out[id] => Some(&body.phases),
                    _ => None,
                });
            let mut all = of_groups.chain([&self.schedule.options.phases]).flatten();
            all.any(|own| own.item.names().contains(&name))
        };
        // So had a group that would have declared it.
        let may_be_lost =
            || self.names.nodes.iter().any(|node| matches!(node.found, Found::Unknown));
        if phase.is_none()
            && !is_declared()
            && !may_be_lost()
            && !self.errors.may_have_lost(Part::Key)
        {
            let named = self.phases.iter().filter(|phase| phase.moment.is_none());
            let known: Vec<&str> = named.map(|phase| &*phase.name.text).collect();
            phases::report_unknown(name, &known, self.errors);
        }
        phase
    }
}
