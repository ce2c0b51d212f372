//! The manual's rules for what runs in which order.

use crate::interpreter::WrongRule;
use crate::phase_order::{self, Phase, Runs, Turns};
use crate::spec::{
    Block, BlockKind, Choice, Constraint, Elements, Entry, Item, Listing, Loop, Moment, Param,
    ParamKind, Place, Side, Spec, Subject,
};

/// One listing of a system.
#[derive(Default)]
pub struct Call {
    pub system: usize,
    pub phase: usize,
    /// After rebinding.
    pub params: Vec<Param>,
    /// The blocks around it, outermost first.
    pub arms: Vec<Arm>,
    pub is_parallel: bool,
    pub moment: Option<Moment>,
    /// Its node and those of the groups around it, outermost first.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Arm {
    /// Tells blocks with equal conditions apart.
    pub number: usize,
    pub header: Header,
    /// 1 for an `else`.
    pub position: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Condition(Block),
    Match(Choice),
    For(Loop),
}

impl Header {
    /// The number that a condition tests, or that a range or a matched expression is made from.
    pub fn operand(self) -> Option<Place> {
        match self {
            Self::Condition(Block { place, .. })
            | Self::For(Loop { over: Elements::Range(place), .. })
            | Self::Match(Choice { subject: Subject::Remainder(place), .. }) => Some(place),
            _ => None,
        }
    }

    pub fn is_edge(self) -> bool {
        matches!(self, Self::Condition(Block { kind: BlockKind::Enter | BlockKind::Exit, .. }))
    }
}

impl Arm {
    pub fn choice(&self) -> Option<Choice> {
        if let Header::Match(choice) = self.header { Some(choice) } else { None }
    }

    pub fn as_loop(&self) -> Option<Loop> {
        if let Header::For(header) = self.header { Some(header) } else { None }
    }

    pub fn binds(&self, name: Place) -> bool {
        match self.header {
            Header::Condition(_) => false,
            Header::Match(choice) => choice.subject.names(self.position).contains(&name),
            Header::For(header) => header.over.names().contains(&name),
        }
    }

    pub fn is_exit(&self) -> bool {
        matches!(self.header, Header::Condition(Block { kind: BlockKind::Exit, .. }))
    }
}

impl Call {
    /// The innermost arm around it that matches `subject`.
    pub fn variant(&self, subject: Subject) -> Option<usize> {
        let matches = |arm: &&Arm| arm.choice().is_some_and(|choice| choice.subject == subject);
        self.arms.iter().rfind(matches).map(|arm| arm.position)
    }

    /// How many of its arms can be checked, with or without a time.
    pub fn judged_arms(&self, has_time: bool) -> usize {
        let is_judged = |arm: &&Arm| has_time || arm.header.operand() != Some(Place::Time);
        self.arms.iter().take_while(is_judged).count()
    }

    /// The position in `arms` of the first loop from `start` on.
    pub fn loop_from(&self, start: usize) -> Option<usize> {
        (start..self.arms.len()).find(|&depth| self.arms[depth].as_loop().is_some())
    }

    /// The position in `arms` of the loop whose elements are all offered the same events of `queue`.
    pub fn sharing_loop(&self, queue: Place) -> Option<usize> {
        let is_owner = |arm: &Arm| arm.as_loop().is_some() && arm.binds(queue);
        self.loop_from(self.arms.iter().position(is_owner).map_or(0, |owner| owner + 1))
    }

    /// The queues that it reads, each with the position of its parameter.
    pub fn read_queues(&self) -> Vec<(usize, Place)> {
        let readers = self.params.iter().enumerate().filter(|(_, param)| param.kind.reads_events());
        readers.map(|(position, param)| (position, param.place.unwrap())).collect()
    }

    pub fn takes(&self, kind: ParamKind) -> bool {
        self.params.iter().any(|param| param.kind == kind)
    }

    pub fn sends_to(&self, queue: Place) -> bool {
        self.params.contains(&Param { kind: ParamKind::Writer, place: Some(queue) })
    }

    pub fn is_in(&self, block: usize) -> bool {
        self.arms.iter().any(|arm| arm.number == block)
    }

    /// The innermost arm that binds `name`.
    pub fn binder(&self, name: Place) -> Option<&Arm> {
        self.arms.iter().rfind(|arm| arm.binds(name))
    }

    /// Whether it takes by `&mut` the `name` that `block` binds.
    pub fn changes(&self, name: Place, block: usize) -> bool {
        self.params.contains(&Param { kind: ParamKind::Write, place: Some(name) })
            && self.binder(name).is_some_and(|arm| arm.number == block)
    }

    /// The arm whose `enter { }` or `exit { }` it is in.
    pub fn transition(&self) -> Option<(Moment, usize, usize)> {
        let scene = self.arms.iter().rfind(|arm| arm.choice().is_some_and(|one| one.has_next));
        self.moment.zip(scene).map(|(moment, arm)| (moment, arm.number, arm.position))
    }
}

/// One listing of a system or group.
struct Node {
    item: Item,
    groups: Vec<usize>,
    constraints: Vec<Constraint>,
}

/// What the entries around a listing pass down to it.
#[derive(Clone, Default)]
struct Surroundings {
    arms: Vec<Arm>,
    is_parallel: bool,
    moment: Option<Moment>,
    groups: Vec<usize>,
    order: Option<String>,
    except: Vec<Item>,
}

#[derive(Default)]
pub struct Layout {
    pub phases: Vec<Phase>,
    pub phase_loops: Vec<Turns>,
    /// In list order.
    pub calls: Vec<Call>,
    /// The first arm of each block, after the arms around it.
    pub blocks: Vec<Vec<Arm>>,
    nodes: Vec<Node>,
}

impl Layout {
    /// `None` if the schedule would not compile.
    pub fn new(spec: &Spec, wrong_rule: Option<WrongRule>) -> Option<Self> {
        let (phases, phase_loops) = phase_order::arrange(spec, wrong_rule)?;
        let mut layout = Self { phases, phase_loops, ..Self::default() };
        layout.add_entries(spec, &spec.entries, &Surroundings::default())?;
        let precedes = layout.precedence()?;
        for call in crate::order::running_order(&layout.calls, &precedes, wrong_rule)? {
            layout.phases[layout.calls[call].phase].calls.push(call);
        }
        (wrong_rule.is_some() || crate::validity::is_valid(spec, &layout)).then_some(layout)
    }

    fn add_entries(&mut self, spec: &Spec, entries: &[Entry], outer: &Surroundings) -> Option<()> {
        for entry in entries {
            match entry {
                Entry::Listing(listing) => self.add_listing(spec, listing, outer)?,
                Entry::Block { block, then, otherwise } => {
                    self.add_block(spec, Header::Condition(*block), &[then, otherwise], outer)?;
                }
                Entry::Match { choice, arms } => {
                    self.add_block(spec, Header::Match(*choice), &Vec::from_iter(arms), outer)?;
                }
                Entry::For(header, body) => {
                    self.add_block(spec, Header::For(*header), &[body], outer)?
                }
                Entry::Transition(moment, body) => {
                    let inner = Surroundings { moment: Some(*moment), ..outer.clone() };
                    self.add_entries(spec, body, &inner)?;
                }
                Entry::Module(module, body) => {
                    let mut inner = outer.clone();
                    inner.groups.push(self.nodes.len());
                    let (item, groups) = (Item::Module(module.number), outer.groups.clone());
                    self.nodes.push(Node { item, groups, constraints: Vec::new() });
                    self.add_entries(spec, body, &inner)?;
                }
                Entry::Parallel(body) => {
                    let inner = Surroundings { is_parallel: true, ..outer.clone() };
                    self.add_entries(spec, body, &inner)?;
                }
            }
        }
        Some(())
    }

    fn add_block(
        &mut self,
        spec: &Spec,
        header: Header,
        arms: &[&Vec<Entry>],
        outer: &Surroundings,
    ) -> Option<()> {
        if outer.moment.is_some() && header.is_edge() {
            return None;
        }
        let number = self.blocks.len();
        self.blocks.push([&outer.arms[..], &[Arm { number, header, position: 0 }]].concat());
        for (position, body) in arms.iter().enumerate() {
            let mut inner = outer.clone();
            inner.arms.push(Arm { number, header, position });
            self.add_entries(spec, body, &inner)?;
        }
        Some(())
    }

    fn add_listing(&mut self, spec: &Spec, listing: &Listing, outer: &Surroundings) -> Option<()> {
        if outer.except.contains(&listing.item) {
            return Some(());
        }
        if outer.moment.is_some() && outer.groups.is_empty() && listing.order.is_some() {
            return None;
        }
        let mut inner = outer.clone();
        inner.groups.push(self.nodes.len());
        inner.order = outer.order.clone().or(listing.order.clone());
        inner.except.extend(&listing.except);

        let mut constraints = listing.constraints.clone();
        if let Item::System(system) = listing.item {
            constraints.extend(&spec.systems[system].constraints);
        }
        self.nodes.push(Node { item: listing.item, groups: outer.groups.clone(), constraints });

        let first_call = self.calls.len();
        match listing.item {
            Item::System(system) => {
                let phase = inner.order.as_ref().unwrap_or(&spec.systems[system].phase);
                let mut phase = self.phases.iter().position(|known| known.name == *phase)?;
                if let Some(moment) = inner.moment {
                    if self.phases[phase].runs == Runs::Render {
                        return None;
                    }
                    phase = self
                        .phases
                        .iter()
                        .position(|known| known.runs == Runs::AtChange(moment))?;
                }
                self.calls.push(Call {
                    system,
                    phase,
                    moment: inner.moment,
                    params: spec.systems[system].params.clone(),
                    arms: inner.arms,
                    is_parallel: inner.is_parallel,
                    nodes: inner.groups,
                });
            }
            Item::Group(group) => {
                for member in &spec.groups[group] {
                    self.add_listing(spec, member, &inner)?;
                }
            }
            Item::Module(_) => unreachable!("it is an entry of its own"),
        }
        rebind(listing, &mut self.calls[first_call..])
    }

    /// The calls that a constraint of `node` names: in its own group if that has any such item,
    /// then in the groups around that, and then in the schedule.
    fn named_calls(&self, node: usize, item: Item) -> Vec<usize> {
        let groups = &self.nodes[node].groups;
        for depth in (0..=groups.len()).rev() {
            let is_named = |other: &usize| {
                let other = &self.nodes[*other];
                other.item == item && other.groups.starts_with(&groups[..depth])
            };
            let named: Vec<usize> = (0..self.nodes.len()).filter(is_named).collect();
            if !named.is_empty() {
                return named.into_iter().flat_map(|other| self.calls_of(other)).collect();
            }
        }
        Vec::new()
    }

    /// The calls that read the queue.
    pub fn readers(&self, queue: Place) -> impl Iterator<Item = usize> {
        let reads = move |param: &Param| param.kind.reads_events() && param.place == Some(queue);
        (0..self.calls.len()).filter(move |&call| self.calls[call].params.iter().any(reads))
    }

    fn calls_of(&self, node: usize) -> Vec<usize> {
        (0..self.calls.len()).filter(|&call| self.calls[call].nodes.contains(&node)).collect()
    }

    /// `precedes[a][b]` says that constraints put `a` before `b`, directly or not.
    fn precedence(&self) -> Option<Vec<Vec<bool>>> {
        let count = self.calls.len();
        let mut precedes = vec![vec![false; count]; count];
        for (number, node) in self.nodes.iter().enumerate() {
            let own = self.calls_of(number);
            for constraint in &node.constraints {
                if constraint.other == node.item {
                    return None;
                }
                let mut others = self.named_calls(number, constraint.other);
                others.retain(|other| !own.contains(other));
                for (&call, &other) in own.iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
                    if self.calls[call].transition() != self.calls[other].transition() {
                        continue;
                    }
                    let (earlier, later) =
                        if constraint.side == Side::Before { (call, other) } else { (other, call) };
                    if self.calls[earlier].phase > self.calls[later].phase {
                        return None;
                    }
                    precedes[earlier][later] |=
                        self.calls[earlier].phase == self.calls[later].phase;
                }
            }
        }
        crate::order::add_indirect(&mut precedes);
        let has_cycle = (0..count).any(|call| precedes[call][call]);
        (!has_cycle).then_some(precedes)
    }
}

/// Applies all of a listing's bindings at once. `None` if one is not used.
fn rebind(listing: &Listing, calls: &mut [Call]) -> Option<()> {
    let mut used = vec![false; listing.bindings.len()];
    for param in calls.iter_mut().flat_map(|call| &mut call.params) {
        let found = listing.bindings.iter().position(|binding| Some(binding.key) == param.place);
        if let Some(at) = found {
            param.place = Some(listing.bindings[at].value);
            used[at] = true;
        }
    }
    used.iter().all(|&is_used| is_used).then_some(())
}
