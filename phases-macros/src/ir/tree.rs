//! The code of a method, as a tree. Each statement holds all that is needed to print it.

use std::rc::Rc;

use proc_macro2::Span;

use super::{
    Arm, Binding, Expression, Hop, Invocation, Loan, Local, Note, Output, Pattern, Place, Reader,
    Route, SceneCheck, Subject, Test,
};
use crate::ids::{BlockId, CallId, PhaseId, PhaseLoopId, TimerId};
use crate::model::Lints;

#[derive(Clone, Debug)]
pub enum Statement {
    /// Gives the clock the frame's time, and counts the due runs of these `every` phases.
    BeginFrame(Vec<TimerId>),
    Steps(Steps),
    PhaseLoop(PhaseLoopRun),
    Phase(PhaseRun),
    /// The readers of a phase that run before their scene exits, with the time of the change.
    LastRead(PhaseId, Vec<Statement>),
    CheckScenes(SceneCheck),
    /// Completes the changes of scene that a failure has interrupted.
    FinishSceneChanges,
    /// Empties the `next` place of a match whose outer scene ends.
    DropRequest(Rc<Place>),
    /// Tells a queue that it is an output.
    MarkOutput(Rc<Output>),

    /// Runs a system, and frees the events that all readers have then passed.
    Call(Rc<Invocation>),
    Queue(QueueOperation),
    If(If),
    Match(Match),
    IfLet(IfLet),
    For(For),
    /// In a fused loop: takes the element through all turns, each with its own time. Only the first is
    /// offered the events of the windows around it.
    Turns(Repetition, Vec<Statement>),
    Search(Search),
    /// Ends the [`Search`] around it.
    Found,
    Note(Note),

    /// Declares a local that is not set.
    Declare(Local),
    Set(Local),
    /// Runs statements with the names that a [`Local::Names`] keeps.
    Lend(Lend),
    /// Binds the names of an arm again, for the rest of the list, after their borrow has ended.
    Rebind(Hop),

    Fork(Fork),
    /// Statements that run in turn as any others, in a closure of their own.
    Part(Vec<Statement>),
    /// An observer sees the state before these statements, and after them.
    Observed(Vec<Statement>),
}

/// The loop over a frame's fixed steps.
#[derive(Clone, Debug)]
pub struct Steps {
    /// The `every` phases whose runs each step counts.
    pub timers: Vec<TimerId>,
    /// A system can change the clock, so the limit on steps is checked before each.
    pub checks_guard: bool,
    pub body: Vec<Statement>,
    /// Follows the last step, if there was one.
    pub after: Vec<Statement>,
    /// Runs in an update without a step.
    pub idle: Vec<Statement>,
}

/// What a fused loop has taken in from around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repetition {
    Steps,
    Repeat(PhaseLoopId),
}

/// One run of a phase.
#[derive(Clone, Debug)]
pub struct PhaseRun {
    pub phase: PhaseId,
    /// No step and no loop of phases gives it its time, so it reads the clock as it begins.
    pub reads_clock: bool,
    pub body: Vec<Statement>,
}

/// Runs phases as often as a `repeat` or an `every` says, each time with a part of the time.
#[derive(Clone, Debug)]
pub struct PhaseLoopRun {
    pub id: PhaseLoopId,
    /// The timer of an `every`.
    pub timer: Option<TimerId>,
    /// No step and no other such loop is around this one, so it reads the clock as it begins.
    pub reads_clock: bool,
    pub body: Vec<Statement>,
    /// Runs if there is no turn.
    pub idle: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct QueueOperation {
    pub action: QueueAction,
    pub reader: Rc<Reader>,
    /// A skip is for this many readers, whose slots begin with that of `reader`.
    pub count: usize,
    /// The way to the queue, if its name is not in scope.
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueAction {
    /// Passes over the reader's unread events, and frees those that all readers have passed.
    Skip,
    /// Takes the reader's unread events, for all elements of a loop.
    OpenWindow,
    /// Frees the events that all readers have passed.
    Free,
    /// Notes how many events were sent before any pause. `lower/pauses.rs` explains this and the rest.
    NoteRunning,
    /// As `Skip`, for the events since `NoteRunning`.
    SkipPause,
    /// Notes how many events a step may have sent.
    NoteStep,
    /// As `Skip`, for the events since `NoteStep`.
    SkipSinceStep,
}

impl QueueAction {
    pub fn is_skip(self) -> bool {
        matches!(self, Self::Skip | Self::SkipPause | Self::SkipSinceStep)
    }
}

#[derive(Clone, Debug)]
pub struct If {
    pub test: Test,
    pub lints: Lints,
    pub then: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

/// Chooses the arm of a block.
#[derive(Clone, Debug)]
pub struct Match {
    pub block: BlockId,
    pub subject: Rc<Subject>,
    pub span: Span,
    pub lints: Lints,
    pub loan: Loan,
    pub cases: Vec<Case>,
    /// rustc is to check that the cases cover all values. That is so for one statement of each
    /// block, or a missing arm would be an error in each phase.
    pub is_exhaustive: bool,
    /// Some arm of the block binds a name, so a matched place is borrowed.
    pub has_names: bool,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub arm: Arm,
    pub pattern: Rc<Pattern>,
    pub guard: Option<Rc<Expression>>,
    pub span: Span,
    pub body: Vec<Statement>,
}

/// Matches the pattern of an arm that was chosen earlier, to test it again or for its names.
#[derive(Clone, Debug)]
pub struct IfLet {
    pub hop: Hop,
    pub lints: Lints,
    pub then: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct For {
    pub hop: Hop,
    pub span: Span,
    pub lints: Lints,
    /// No other loop is around this one.
    pub is_outermost: bool,
    /// The loop has `#[fused]` and runs in its phase, so its code is worth tuning.
    pub is_fused: bool,
    /// The loop stands in a [`Search`], which it may end.
    pub is_search: bool,
    /// Opens the windows of the readers in the body.
    pub before: Vec<Statement>,
    pub body: Vec<Statement>,
    /// Frees the events of those windows.
    pub after: Vec<Statement>,
}

/// Runs `otherwise` if `body` comes to no [`Statement::Found`].
#[derive(Clone, Debug)]
pub struct Search {
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Lend {
    pub arm: Arm,
    pub names: Vec<Rc<Binding>>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, Default)]
pub struct Fork {
    /// The branches run at the same time.
    pub branches: Vec<Vec<Statement>>,
    /// The borrows that must be `Send`, each with whether it is mutable. `None` inside another fork,
    /// whose list has them all.
    pub borrows: Option<Vec<(Rc<Place>, bool)>>,
    /// The state is behind a `&`.
    pub is_rendering: bool,
    /// Names of a pattern are in scope, and borrowing the whole state anew would end them.
    pub is_in_arm: bool,
}

/// The lists directly in a statement, in the order in which they can run.
macro_rules! lists {
    ($statement:expr, $iter:ident, $($borrow:tt)*) => {
        match $statement {
            Self::Steps(Steps { body, after, idle, .. }) => vec![body, after, idle],
            Self::PhaseLoop(PhaseLoopRun { body, idle, .. }) => vec![idle, body],
            Self::If(If { then, otherwise, .. })
            | Self::IfLet(IfLet { then, otherwise, .. })
            | Self::Search(Search { body: then, otherwise }) => vec![then, otherwise],
            Self::Match(statement) => statement.cases.$iter().map(|case| $($borrow)* case.body).collect(),
            Self::For(For { before, body, after, .. }) => vec![before, body, after],
            Self::Fork(fork) => fork.branches.$iter().collect(),
            Self::Lend(Lend { body, .. })
            | Self::Phase(PhaseRun { body, .. })
            | Self::LastRead(_, body)
            | Self::Turns(_, body)
            | Self::Part(body)
            | Self::Observed(body) => vec![body],
            _ => Vec::new(),
        }
    };
}

impl Statement {
    pub fn branch(test: Test, lints: &Lints, then: Vec<Self>, otherwise: Vec<Self>) -> Self {
        Self::If(If { test, lints: lints.clone(), then, otherwise })
    }

    /// A branch of the schedule's own, which no lint attribute covers.
    pub fn either(test: Test, then: Vec<Self>, otherwise: Vec<Self>) -> Self {
        Self::branch(test, &Lints::default(), then, otherwise)
    }

    pub fn when(test: Test, then: Vec<Self>) -> Self {
        Self::either(test, then, Vec::new())
    }

    pub fn lists(&self) -> Vec<&Vec<Self>> {
        lists!(self, iter, &)
    }

    pub fn lists_mut(&mut self) -> Vec<&mut Vec<Self>> {
        lists!(self, iter_mut, &mut)
    }

    /// The list that runs once for each step or each run of a phase.
    pub fn repeated_list(&self) -> Option<&Vec<Self>> {
        match self {
            Self::Steps(Steps { body, .. })
            | Self::PhaseLoop(PhaseLoopRun { body, .. })
            | Self::Turns(_, body) => Some(body),
            _ => None,
        }
    }

    /// The arm whose names the statement binds for the list at `position` of [`Self::lists`].
    pub fn arm_of_list(&self, position: usize) -> Option<Arm> {
        match (self, position) {
            (Self::Match(statement), _) => Some(statement.cases[position].arm),
            (Self::IfLet(IfLet { hop, .. }), 0) | (Self::For(For { hop, .. }), 1) => Some(hop.arm),
            (Self::Lend(lend), _) => Some(lend.arm),
            _ => None,
        }
    }

    /// The subject that the statement matches or goes through, and how it is borrowed.
    pub fn header(&self) -> Option<(&Rc<Subject>, &Loan)> {
        match self {
            Self::Match(Match { subject, loan, .. }) => Some((subject, loan)),
            Self::IfLet(IfLet { hop, .. }) | Self::For(For { hop, .. }) | Self::Rebind(hop) => {
                Some((&hop.subject, &hop.loan))
            }
            _ => None,
        }
    }

    /// The block whose arm the statement chooses.
    pub fn chosen_block(&self) -> Option<BlockId> {
        match self {
            Self::If(If { test, .. }) => match test {
                Test::Condition(block, _)
                | Test::Scale { block, .. }
                | Test::Edge { block, .. } => Some(*block),
                Test::IsEntered(test) => Some(test.block),
                _ => None,
            },
            Self::Match(statement) => Some(statement.block),
            Self::For(statement) => Some(statement.hop.arm.block),
            _ => None,
        }
    }

    /// Visits this statement and all within it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.lists().into_iter().flatten().for_each(|inner| inner.walk(visit));
    }

    /// Whether later statements of its list need a variable that it declares.
    pub fn declares(&self) -> bool {
        matches!(self, Self::Declare(_) | Self::Rebind(..) | Self::BeginFrame(_))
    }
}

/// The systems that `statements` run, in order.
pub fn calls_in<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Vec<CallId> {
    let mut calls = Vec::new();
    for statement in statements {
        statement.walk(&mut |inner| {
            if let Statement::Call(invocation) = inner {
                calls.push(invocation.call);
            }
        });
    }
    calls
}
