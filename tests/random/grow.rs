//! Grows a random spec by small changes, and keeps each change that leaves it valid.

use fastrand::Rng;

use crate::layout::Layout;
use crate::phase_order::BUILT_IN;
use crate::shared::RATES;
use crate::spec::{
    Binding, Block, BlockKind, Choice, Constraint, Count, Elements, Entry, FIELDS, Item, Iteration,
    Listing, Loop, Moment, OwnPhases, Param, ParamKind, Period, PhaseForm, PhaseItem, Place,
    QUEUES, Side, Spec, Style, Subject, System,
};

pub fn spec(rng: &mut Rng, style: Style) -> Spec {
    let rate = rng.choice(RATES).unwrap();
    let mut spec =
        Spec { rate, uses_threads: rng.bool(), has_simd: rng.bool(), style, ..Spec::default() };
    let mut phases = phases(rng, style);
    if matches!(style, Style::OnlySteps | Style::Scenes)
        || rng.u8(..if style.is_for_fusing() { 6 } else { 2 }) == 0
    {
        spec.entries.push(scenes());
    }
    let (own_phases, changes) = match style {
        // The more a schedule does, the less can be fused. Small ones come close to the limit.
        Style::Loops => (0, rng.usize(3..30).min(rng.usize(3..30))),
        Style::Substeps => (rng.usize(1..3), rng.usize(2..14)),
        Style::Scenes => (2, 50),
        _ => (3, 160),
    };
    for number in 0..own_phases + changes {
        let names = Vec::new();
        let mut grower = Grower { spec: spec.clone(), phases: phases.clone(), names, number, rng };
        if number < own_phases {
            grower.add_phase();
        } else {
            grower.change();
        }
        if Layout::new(&grower.spec, None).is_some() {
            spec = grower.spec;
            phases = grower.phases;
        }
    }
    spec.outputs = outputs(&spec, rng);
    spec
}

/// The phases to put systems in. They are few, so that systems meet in them.
fn phases(rng: &mut Rng, style: Style) -> Vec<String> {
    let in_steps = vec!["PhysicsUpdate", "Movement", "OnCollision"];
    let phases = match style {
        Style::Loops if rng.bool() => vec!["Input", "Update", "Forces"],
        Style::Substeps => vec![if rng.u8(..4) == 0 { "Update" } else { "Movement" }],
        Style::Loops | Style::OnlySteps => in_steps,
        Style::Scenes => vec!["Input", "Movement", "PostUpdate"],
        Style::Broad => {
            let [first, second] = [(); 2].map(|()| rng.choice(BUILT_IN).unwrap().0);
            let rare = rng.choice(["Startup", "Shutdown", "PostUpdate"]).unwrap();
            vec!["Update", "Movement", "Render", first, second, rare]
        }
    };
    phases.into_iter().map(String::from).collect()
}

/// A `#[next]` match with every kind of list in it, all of them empty.
fn scenes() -> Entry {
    let transitions = || {
        [Moment::Exit, Moment::Enter].map(|moment| Entry::Transition(moment, Vec::new())).to_vec()
    };
    let choice = |subject: Subject| Choice { subject, has_next: true, guard: None };
    let turns =
        Entry::Match { choice: choice(Subject::Turn), arms: vec![transitions(), transitions()] };
    let arms = vec![[transitions(), vec![turns]].concat(), transitions(), transitions()];
    Entry::Match { choice: choice(Subject::Scene), arms }
}

/// The queues that must be outputs because nothing reads them, and some others.
fn outputs(spec: &Spec, rng: &mut Rng) -> Vec<usize> {
    let layout = Layout::new(spec, None).unwrap();
    let is_read = |queue: usize| layout.readers(Place::Queue(queue)).next().is_some();
    (0..QUEUES).filter(|&queue| !is_read(queue) || rng.u8(..4) == 0).collect()
}

struct Grower<'a> {
    spec: Spec,
    /// The phases to put systems in.
    phases: Vec<String>,
    /// The names that patterns bind where the new entry will stand, innermost last.
    names: Vec<Place>,
    /// Counts the changes.
    number: usize,
    rng: &'a mut Rng,
}

impl Grower<'_> {
    fn change(&mut self) {
        let roll = match self.spec.style {
            Style::Loops | Style::Substeps if self.spec.systems.is_empty() => self.rng.u8(52..64),
            Style::Loops | Style::Substeps => self.rng.u8(..72),
            _ => self.rng.u8(..50),
        };
        if (32..=39).contains(&roll) {
            if let Some(constraint) = self.constraint()
                && let Some(system) = self.rng.choice(&mut self.spec.systems)
            {
                system.constraints.push(constraint);
            }
            return;
        }
        if roll >= 64 {
            return self.add_supplier();
        }
        let path = self.choose_list();
        let entry = match roll {
            0..=17 => self.new_entry(),
            18..=21 | 50..=53 => self.block(),
            22 => Entry::Parallel(Vec::new()),
            23..=27 => self.group(),
            28..=31 => match self.known_item() {
                Some(item) => Entry::Listing(self.listing(item)),
                None => return,
            },
            40..=45 | 54..=56 => self.match_block(),
            _ => self.for_loop(),
        };
        let mut list = &mut self.spec.entries;
        for (block, arm) in path {
            list = list[block].lists().swap_remove(arm);
        }
        list.insert(self.rng.usize(..=list.len()), entry);
    }

    /// Gives the last system of a loop a field to read, and lists one that writes it ahead of it
    /// in its phase. A fused loop around the reader must then stand after that.
    fn add_supplier(&mut self) {
        let layout = Layout::new(&self.spec, None).unwrap();
        let in_loops = layout.calls.iter().filter(|call| call.loop_from(0).is_some());
        let Some(reader) = in_loops.max_by_key(|call| call.phase).map(|call| call.system) else {
            return;
        };
        let place = Some(self.number());
        self.spec.systems[reader].params.push(Param { kind: ParamKind::Copy, place });
        let params = vec![Param { kind: ParamKind::Write, place }];
        let writer =
            System { params, constraints: Vec::new(), ..self.spec.systems[reader].clone() };
        self.spec.systems.push(writer);
        let listing = self.listing(Item::System(self.spec.systems.len() - 1));
        self.spec.entries.insert(0, Entry::Listing(listing));
    }

    fn add_phase(&mut self) {
        let anchor = self.phase();
        if anchor == "Startup" || anchor == "Shutdown" {
            return;
        }
        let item = self.phase_item(0);
        let side = self.side();
        self.spec.own_phases.push(OwnPhases { item, side, anchor });
    }

    /// A phase, or several in brackets, inside `depth` brackets.
    fn phase_item(&mut self, depth: u8) -> PhaseItem {
        let form = if depth < 2 && self.rng.u8(..2 + depth * 3) == 0 {
            PhaseForm::Brackets(vec![self.phase_item(depth + 1), self.phase_item(depth + 1)])
        } else {
            self.phases.push(format!("Own{}", self.phases.len()));
            PhaseForm::Name(self.phases[self.phases.len() - 1].clone())
        };
        let repeat = match self.rng.u8(..if matches!(form, PhaseForm::Name(_)) { 8 } else { 5 }) {
            0 | 1 => Some(Count::Remainder(self.number())),
            2 | 3 => Some(Count::Constant(if self.rng.u8(..4 + depth * 8) == 0 { 5 } else { 2 })),
            _ => None,
        };
        let periods = [Period::Millis(30), Period::Millis(100), Period::Steps(3)];
        let every = self.rng.choice(periods).filter(|_| {
            depth == 0 && self.rng.u8(..if self.spec.style.is_for_fusing() { 8 } else { 2 }) == 0
        });
        PhaseItem { form, repeat, every }
    }

    fn block(&mut self) -> Entry {
        use BlockKind::{Enter, Exit, If, Scale};
        let kinds = [If, If, Enter, Exit, Scale, Scale];
        let block = Block {
            kind: self.rng.choice(kinds).unwrap(),
            place: self.tested_number(),
            limit: self.rng.u64(1..3),
        };
        Entry::Block { block, then: self.body(&[]), otherwise: Vec::new() }
    }

    fn match_block(&mut self) -> Entry {
        let subject = match self.rng.u8(..12) {
            0 | 1 => Subject::Scene,
            2..=4 => Subject::Turn,
            _ if self.names.contains(&Place::Inbox) && self.rng.u8(..3) == 0 => Subject::Turn,
            5 => Subject::AnyRoom,
            6 => Subject::Number(self.any_number()),
            7 => Subject::IfLet(self.any_number()),
            8 => Subject::Slice,
            9 => Subject::Constant,
            _ => Subject::Remainder(self.tested_number()),
        };
        let guard = match subject {
            Subject::Scene if self.rng.bool() => Some(Place::Room(0)),
            Subject::Scene | Subject::Turn if self.rng.bool() => Some(self.any_number()),
            _ => None,
        };
        let arms = (0..subject.variants()).map(|arm| self.arm(subject, arm)).collect();
        Entry::Match { choice: Choice { subject, has_next: false, guard }, arms }
    }

    /// The arms of a matched expression often change what it was computed from.
    fn arm(&mut self, subject: Subject, arm: usize) -> Vec<Entry> {
        let mut body = self.body(subject.names(arm));
        if let Subject::Remainder(place @ Place::Field(_)) = subject
            && let Some(system) = self.spec.systems.last_mut().filter(|_| !body.is_empty())
            && system.phase != "Render"
        {
            let params = vec![Param { kind: ParamKind::Write, place: Some(place) }];
            let writer = System { params, is_fallible: false, may_panic: false, ..system.clone() };
            self.spec.systems.push(writer);
            let item = Item::System(self.spec.systems.len() - 1);
            body.insert(0, Entry::Listing(self.listing(item)));
        }
        body
    }

    fn for_loop(&mut self) -> Entry {
        let iterations = [Iteration::IterMut, Iteration::Unknown, Iteration::Filtered];
        let is_first = self.spec.systems.is_empty();
        let over = match self.rng.u8(if is_first { 2 } else { 0 }..10) {
            0 | 1 => Elements::Range(self.tested_number()),
            2 => Elements::Copies,
            _ if self.names.contains(&Place::Unit(0)) => Elements::Parts,
            3..=6 => Elements::Units(Iteration::Place),
            _ => Elements::Units(self.rng.choice(iterations).unwrap()),
        };
        let is_fused = matches!(self.spec.style, Style::Loops | Style::Substeps | Style::OnlySteps)
            && (is_first || self.rng.u8(..5) > 0);
        let body = [(); 3].map(|()| self.body(over.names()))[self.rng.usize(..2)..].concat();
        let (fused, goes_through_steps) =
            (is_fused.then_some(self.number), is_fused && self.rng.u8(..3) > 0);
        Entry::For(Loop { over, fused, goes_through_steps }, body)
    }

    /// Up to two new systems, for a list in which `names` are bound too.
    fn body(&mut self, names: &[Place]) -> Vec<Entry> {
        let outer = self.names.len();
        self.names.extend(names);
        let fewest = usize::from(self.spec.style.is_for_fusing() && !names.is_empty());
        let body = (0..self.rng.usize(fewest..=fewest + 1)).map(|_| self.new_entry()).collect();
        self.names.truncate(outer);
        body
    }

    fn new_entry(&mut self) -> Entry {
        let item = self.new_system();
        Entry::Listing(self.listing(item))
    }

    fn group(&mut self) -> Entry {
        let mut members = Vec::new();
        for _ in 0..self.rng.usize(1..4) {
            let item = match self.known_item() {
                Some(group @ Item::Group(_)) => group,
                _ => self.new_system(),
            };
            let mut member = self.listing(item);
            member.bindings.retain(|binding| !matches!(binding.value, Place::ListAt(_)));
            members.push(member);
        }
        self.spec.groups.push(members);
        Entry::Listing(self.listing(Item::Group(self.spec.groups.len() - 1)))
    }

    /// Any list, and often one inside a block: the position and the arm of each block on the way.
    fn choose_list(&mut self) -> Vec<(usize, usize)> {
        let mut path = Vec::new();
        let mut list = &mut self.spec.entries;
        loop {
            let is_block = |at: &usize| !matches!(list[*at], Entry::Listing(_));
            let blocks: Vec<usize> = (0..list.len()).filter(is_block).collect();
            if blocks.is_empty() || self.rng.u8(..4) == 0 {
                return path;
            }
            let block = self.rng.choice(blocks).unwrap();
            let arm = self.rng.usize(..list[block].lists().len());
            self.names.extend(match &list[block] {
                Entry::Match { choice, .. } => choice.subject.names(arm),
                Entry::For(header, _) => header.over.names(),
                _ => &[],
            });
            path.push((block, arm));
            list = list[block].lists().swap_remove(arm);
        }
    }

    fn new_system(&mut self) -> Item {
        let phase = self.phase();
        let mut params: Vec<Param> = Vec::new();
        let style = self.spec.style;
        for _ in 0..self.rng.usize(1..if style.is_for_fusing() { 3 } else { 5 }) {
            params.push(if phase == "Render" { self.render_param() } else { self.param() });
        }
        if params[0].kind.is_callback() && self.rng.bool() {
            params.push(Param { kind: ParamKind::Reader, place: Some(self.queue()) });
        }
        let is_fallible = match style {
            Style::Broad | Style::Scenes => self.rng.u8(..8) == 0,
            Style::Loops | Style::Substeps => self.rng.u8(..40) == 0,
            Style::OnlySteps => false,
        };
        let may_panic = style == Style::Broad && self.rng.u8(..10) == 0;
        self.spec.systems.push(System {
            phase,
            constraints: Vec::new(),
            params,
            is_fallible,
            may_panic,
        });
        Item::System(self.spec.systems.len() - 1)
    }

    fn param(&mut self) -> Param {
        let number = Some(self.any_number());
        let queue = Some(self.queue());
        // Systems that keep to their own numbers leave a loop free to be fused.
        let is_tame = self.spec.style.is_for_fusing()
            && self.rng.u8(..if self.spec.style == Style::Loops { 4 } else { 7 }) > 0;
        let own_write = if number.is_some_and(Place::is_name) { 5 } else { 27 };
        let roll = match self.spec.style {
            Style::Scenes if self.rng.bool() => self.rng.choice([13, 16, 17, 19, 28, 30]).unwrap(),
            // Those that also take the time, or read events, show each turn of a fused loop.
            Style::Substeps if is_tame => {
                self.rng.choice([0, 16, 19, 27, 27, own_write, own_write, own_write]).unwrap()
            }
            _ => self.rng.u8(..if is_tame { 9 } else { 34 }),
        };
        let (kind, place) = match roll {
            23 | 24 if self.spec.style == Style::OnlySteps => (ParamKind::Time, None),
            28 | 29 => (ParamKind::NextScene, None),
            30..=32 => (ParamKind::NextTurn, None),
            0..=2 => (ParamKind::Copy, number),
            3..=4 => (ParamKind::Read, number),
            5..=12 => (ParamKind::Write, number),
            // Only the caller sends to the first queue, which makes it an input queue.
            13..=15 if self.spec.style == Style::Scenes && queue == Some(Place::Queue(0)) => {
                (ParamKind::Reader, queue)
            }
            13..=15 => (ParamKind::Writer, queue),
            16..=18 => (ParamKind::Reader, queue),
            19 => (ParamKind::EachByReference, queue),
            20 => (ParamKind::EachByValue, queue),
            21 | 33 => (ParamKind::WholeState, None),
            22 => (ParamKind::Host, None),
            23 => (ParamKind::Clock, None),
            24 => (ParamKind::RealTime, None),
            _ => (ParamKind::Time, None),
        };
        Param { kind, place }
    }

    fn render_param(&mut self) -> Param {
        match self.rng.u8(..4) {
            0 => Param { kind: ParamKind::Target, place: None },
            1 => Param { kind: ParamKind::Time, place: None },
            _ => Param { kind: ParamKind::Read, place: Some(self.any_number()) },
        }
    }

    fn listing(&mut self, item: Item) -> Listing {
        let mut listing = Listing {
            item,
            order: None,
            constraints: Vec::new(),
            except: Vec::new(),
            bindings: Vec::new(),
        };
        if self.rng.u8(..8) == 0 {
            listing.order = Some(self.phase());
        }
        if self.rng.u8(..if self.spec.style.is_for_fusing() { 8 } else { 4 }) == 0 {
            listing.constraints.extend(self.constraint());
        }
        if let Item::Group(group) = item
            && self.rng.u8(..3) == 0
        {
            listing.except.push(self.rng.choice(&self.spec.groups[group]).unwrap().item);
        }
        for key in self.keys(item) {
            let is_bound = listing.bindings.iter().any(|binding| binding.key == key);
            let has_inbox = matches!(key, Place::Queue(_)) && self.names.contains(&Place::Inbox);
            if is_bound || !has_inbox && self.rng.u8(..3) > 0 {
                continue;
            }
            let value = match key {
                Place::Queue(_) => self.queue(),
                _ if self.rng.u8(..4) == 0 => Place::ListAt(self.rng.usize(..FIELDS.len())),
                _ => self.any_number(),
            };
            listing.bindings.push(Binding { key, value });
        }
        listing
    }

    /// The whole fields that an item's systems name, before any binding.
    fn keys(&self, item: Item) -> Vec<Place> {
        match item {
            Item::System(system) => {
                let places = self.spec.systems[system].params.iter().filter_map(|p| p.place);
                places.filter(|place| matches!(place, Place::Field(_) | Place::Queue(_))).collect()
            }
            Item::Group(group) => {
                self.spec.groups[group].iter().flat_map(|member| self.keys(member.item)).collect()
            }
            Item::Module(_) => unreachable!("modules are made last"),
        }
    }

    fn constraint(&mut self) -> Option<Constraint> {
        Some(Constraint { side: self.side(), other: self.known_item()? })
    }

    fn known_item(&mut self) -> Option<Item> {
        if self.rng.u8(..4) == 0 {
            self.rng.choice(0..self.spec.groups.len()).map(Item::Group)
        } else {
            self.rng.choice(0..self.spec.systems.len()).map(Item::System)
        }
    }

    fn side(&mut self) -> Side {
        if self.rng.bool() { Side::Before } else { Side::After }
    }

    fn phase(&mut self) -> String {
        self.rng.choice(&self.phases).unwrap().clone()
    }

    fn number(&mut self) -> Place {
        match self.rng.u8(..6) {
            0 => Place::Pair(self.rng.usize(..2)),
            1 => Place::List(self.rng.usize(..2)),
            _ => self.rng.choice(FIELDS).unwrap(),
        }
    }

    /// Often a name that is bound here, and then mostly an inner one.
    fn any_number(&mut self) -> Place {
        let is_number = |name: &&Place| !matches!(name, Place::Inbox | Place::Mail);
        let names: Vec<Place> = self.names.iter().filter(is_number).copied().collect();
        if names.is_empty()
            || self.rng.u8(..if self.spec.style.is_for_fusing() { 6 } else { 2 }) == 0
        {
            return self.number();
        }
        names[self.rng.usize(..names.len()).max(self.rng.usize(..names.len()))]
    }

    /// What a condition or a header reads.
    fn tested_number(&mut self) -> Place {
        let may_look_at_queues = self.spec.style != Style::OnlySteps;
        if may_look_at_queues && self.rng.u8(..8) == 0 {
            return Place::Held(self.rng.usize(..QUEUES));
        }
        if self.rng.u8(..8) == 0 { Place::Time } else { self.any_number() }
    }

    fn queue(&mut self) -> Place {
        let own = self.names.iter().rfind(|name| matches!(name, Place::Inbox | Place::Mail));
        match own {
            Some(&queue) if self.rng.u8(..3) > 0 => queue,
            _ => Place::Queue(self.rng.usize(..QUEUES)),
        }
    }
}
