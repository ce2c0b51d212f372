//! A schedule with its systems and groups, as data.

pub const FIELDS: [Place; 4] = [Place::Field(0), Place::Field(1), Place::Field(2), Place::Field(3)];
pub const QUEUES: usize = 3;

#[derive(Clone, Default)]
pub struct Spec {
    pub rate: u32,
    pub own_phases: Vec<OwnPhases>,
    pub systems: Vec<System>,
    pub groups: Vec<Vec<Listing>>,
    pub entries: Vec<Entry>,
    pub outputs: Vec<usize>,
    /// Whether `join` is rayon's, or one that runs its second closure first.
    pub uses_threads: bool,
    /// If it has a fused loop, it has the `simd` key.
    pub has_simd: bool,
    pub style: Style,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Style {
    /// Large, with systems that panic. A panic would show that a loop was fused, so none is.
    #[default]
    Broad,
    /// Small, so that many of its loops can be fused.
    Loops,
    /// The same, with phases that repeat.
    Substeps,
    /// Nothing in it may depend on the frame rate.
    OnlySteps,
    /// Small, with many readers and changes of scene.
    Scenes,
}

impl Style {
    pub fn is_for_fusing(self) -> bool {
        matches!(self, Self::Loops | Self::Substeps)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone)]
pub struct OwnPhases {
    pub item: PhaseItem,
    pub side: Side,
    pub anchor: String,
}

#[derive(Clone)]
pub struct PhaseItem {
    pub form: PhaseForm,
    pub repeat: Option<Count>,
    pub every: Option<Period>,
}

#[derive(Clone)]
pub enum PhaseForm {
    Name(String),
    Brackets(Vec<PhaseItem>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Constant(u64),
    /// `place % 3`
    Remainder(Place),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    Millis(u64),
    Steps(u64),
}

#[derive(Clone)]
pub struct System {
    pub phase: String,
    pub constraints: Vec<Constraint>,
    pub params: Vec<Param>,
    pub is_fallible: bool,
    pub may_panic: bool,
}

/// A number or a queue in the state.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// `a`, `b`, `c` or `d`.
    Field(usize),
    Pair(usize),
    List(usize),
    /// The element of `list` that the field with this number chooses.
    ListAt(usize),
    Queue(usize),
    /// `x` or `y` of the scene's room, which a pattern binds.
    Room(usize),
    /// `z` of the room's first turn.
    Turn,
    /// The room's queue.
    Inbox,
    /// `u` or `v` of the unit that a loop has come to.
    Unit(usize),
    /// That unit's queue.
    Mail,
    /// The part of that unit that an inner loop has come to.
    Part,
    /// `i`, the value that the innermost loop over numbers has come to.
    Counter,
    /// `n`, which the innermost match on a number binds.
    Named,
    /// How many events a queue of the state holds. Only conditions read it.
    Held(usize),
    /// `time.steps()` plus `time.substep()`. Only conditions and headers read it.
    Time,
}

impl Place {
    /// Whether a pattern binds it.
    pub fn is_name(self) -> bool {
        use Place::{Field, Held, List, ListAt, Pair, Queue, Time};
        !matches!(self, Field(_) | Pair(_) | List(_) | ListAt(_) | Queue(_) | Held(_) | Time)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Param {
    pub kind: ParamKind,
    /// `None` for the kinds that name no place of the state.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ParamKind {
    Copy,
    Read,
    Write,
    /// `#[state] &mut Game`. It sees every number, writes `d`, and may replace the scene or
    /// the whole state.
    WholeState,
    NextScene,
    NextTurn,
    Host,
    Target,
    Clock,
    Time,
    RealTime,
    Writer,
    Reader,
    EachByReference,
    EachByValue,
}

impl ParamKind {
    pub fn is_callback(self) -> bool {
        matches!(self, Self::EachByReference | Self::EachByValue)
    }

    pub fn reads_events(self) -> bool {
        self == Self::Reader || self.is_callback()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    System(usize),
    Group(usize),
    /// No constraint names one.
    Module(usize),
}

/// Always written with `?`, as the item may not be listed.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub side: Side,
    pub other: Item,
}

#[derive(Clone)]
pub struct Listing {
    pub item: Item,
    pub order: Option<String>,
    pub constraints: Vec<Constraint>,
    pub except: Vec<Item>,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub key: Place,
    pub value: Place,
}

#[derive(Clone)]
pub enum Entry {
    Listing(Listing),
    Block {
        block: Block,
        then: Vec<Entry>,
        otherwise: Vec<Entry>,
    },
    Parallel(Vec<Entry>),
    /// An arm for each variant.
    Match {
        choice: Choice,
        arms: Vec<Vec<Entry>>,
    },
    Transition(Moment, Vec<Entry>),
    For(Loop, Vec<Entry>),
    Module(Module, Vec<Entry>),
}

/// A group that is listed once, and stands for entries of the schedule.
#[derive(Clone, Default)]
pub struct Module {
    pub number: usize,
    /// Its headers say `a`, and not `state.a`.
    pub has_free_names: bool,
    /// It declares the schedule's own phases.
    pub has_phases: bool,
    pub mount: Option<Mount>,
}

#[derive(Clone)]
pub enum Mount {
    /// The module is the whole schedule, whose state is a struct around the game.
    Game,
    /// The module is the body of a loop over the units. Rebindings give it these fields of the game.
    Unit(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Loop {
    pub over: Elements,
    /// If it has `#[fused]`, a number that no other loop has.
    pub fused: Option<usize>,
    /// If it is fused, it says `steps`.
    pub goes_through_steps: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Elements {
    Units(Iteration),
    Parts,
    /// `0..place % 3`
    Range(Place),
    /// Copies of the numbers in `OFFSETS`.
    Copies,
}

/// How a header reaches the units.
#[derive(Clone, Copy, PartialEq)]
pub enum Iteration {
    Place,
    IterMut,
    /// A method that the macro does not know.
    Unknown,
    /// Only those with `u % 3 < 2`.
    Filtered,
}

/// Its condition is `place % 3 < limit`. A scale's factor is `place % 3 * limit / 2`.
#[derive(Clone, Copy, PartialEq)]
pub struct Block {
    pub kind: BlockKind,
    pub place: Place,
    pub limit: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    If,
    Enter,
    Exit,
    Scale,
}

/// The header of a `match`.
#[derive(Clone, Copy, PartialEq)]
pub struct Choice {
    pub subject: Subject,
    pub has_next: bool,
    /// The first arm has the guard `place % 3 < 2`, and the last is `_`.
    pub guard: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// Variants 0 and 1 hold a room, and 2 holds nothing.
    Scene,
    /// The room's. Variant 0 holds a number, and 1 holds nothing.
    Turn,
    /// The scene, with `A(..) | B(..)` as one arm.
    AnyRoom,
    /// `n @ 0..500`, and then `n`.
    Number(Place),
    /// The same as an `if let`, whose `else` binds nothing.
    IfLet(Place),
    /// The list: `[n @ 0..500, _]`, and then `[.., n]`.
    Slice,
    /// The pair: the constant `(0, 0)`, and then `(_, n)`.
    Constant,
    /// The expression `place % 3`: `0`, and then `n`.
    Remainder(Place),
}

impl Subject {
    pub fn variants(self) -> usize {
        if self == Self::Scene { 3 } else { 2 }
    }

    /// The names that the arm at `position` binds.
    pub fn names(self, position: usize) -> &'static [Place] {
        match (self, position) {
            (Self::Scene, 0 | 1) => &[Place::Room(0), Place::Room(1), Place::Inbox],
            (Self::AnyRoom, 0) => &[Place::Room(0), Place::Room(1)],
            (Self::Turn, 0) => &[Place::Turn],
            (Self::Number(_) | Self::Slice, _)
            | (Self::IfLet(_), 0)
            | (Self::Constant | Self::Remainder(_), 1) => &[Place::Named],
            _ => &[],
        }
    }

    /// The numbers that it borrows while a system uses its `n`.
    pub fn borrowed(self) -> Vec<Place> {
        match self {
            Self::Number(Place::List(_)) | Self::IfLet(Place::List(_)) | Self::Slice => {
                [Place::List(0), Place::List(1)]
                    .into_iter()
                    .chain((0..4).map(Place::ListAt))
                    .collect()
            }
            Self::Number(place) | Self::IfLet(place) => vec![place],
            Self::Constant => vec![Place::Pair(0), Place::Pair(1)],
            _ => Vec::new(),
        }
    }
}

impl Elements {
    pub fn names(self) -> &'static [Place] {
        match self {
            Self::Units(Iteration::Place) => &[Place::Unit(0), Place::Unit(1), Place::Mail],
            Self::Units(_) => &[Place::Unit(0), Place::Unit(1)],
            Self::Parts => &[Place::Part],
            Self::Range(_) | Self::Copies => &[Place::Counter],
        }
    }
}

impl Spec {
    /// Takes `steps` off the loop with that number. Returns whether it had any.
    pub fn keep_to_one_step(&mut self, number: usize) -> bool {
        fn in_list(entries: &mut [Entry], number: usize) -> bool {
            entries.iter_mut().any(|entry| match entry {
                Entry::For(header, _) if header.fused == Some(number) => {
                    std::mem::take(&mut header.goes_through_steps)
                }
                _ => entry.lists().into_iter().any(|list| in_list(list, number)),
            })
        }
        in_list(&mut self.entries, number)
    }

    /// Takes `#[fused]` off the loops whose numbers `is_meant` accepts, and off those inside them.
    pub fn unfuse(&mut self, is_meant: &dyn Fn(usize) -> bool) {
        fn unfuse_list(entries: &mut [Entry], is_meant: &dyn Fn(usize) -> bool) {
            for entry in entries {
                let mut inside = is_meant;
                if let Entry::For(header, _) = entry
                    && header.fused.take_if(|number| is_meant(*number)).is_some()
                {
                    inside = &|_| true;
                }
                entry.lists().into_iter().for_each(|list| unfuse_list(list, inside));
            }
        }
        unfuse_list(&mut self.entries, is_meant);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    Exit,
    Enter,
}

impl Entry {
    /// The lists directly in it.
    pub fn lists(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::Listing(_) => Vec::new(),
            Self::Block { block: Block { kind: BlockKind::If, .. }, then, otherwise } => {
                vec![then, otherwise]
            }
            Self::Block { then: body, .. }
            | Self::Parallel(body)
            | Self::For(_, body)
            | Self::Module(_, body)
            | Self::Transition(_, body) => {
                vec![body]
            }
            Self::Match { arms, .. } => arms.iter_mut().collect(),
        }
    }
}
