//! Blocks, with their headers resolved.

use std::rc::Rc;

use proc_macro2::Span;

use super::{Binding, Expression, Location, Pattern, Place, Subject};
use crate::ids::{BlockId, IdVec};
use crate::model::{ConditionKind, Fusion, Iteration, Lints, Moment};

pub type Blocks = IdVec<BlockId, Block>;

#[derive(Debug)]
pub struct Block {
    pub form: Form,
    /// The span of the keyword.
    pub span: Span,
    pub is_trusted: bool,
    pub lints: Lints,
    /// The arms around the block, outermost first.
    pub outer: Vec<Arm>,
    /// The `enter { }` or `exit { }` around the block.
    pub moment: Option<Moment>,
    /// The header has a mistake, which has been reported.
    pub is_broken: bool,
}

#[derive(Debug)]
pub enum Form {
    Condition(Condition),
    Match(MatchBlock),
    Loop(LoopBlock),
}

/// The first arm runs when the condition says so, and the second is the `else`.
#[derive(Debug)]
pub struct Condition {
    pub kind: ConditionKind,
    pub expression: Rc<Expression>,
}

#[derive(Debug)]
pub struct MatchBlock {
    pub subject: Rc<Subject>,
    /// The arms that no `#[cfg]` leaves out.
    pub arms: Vec<MatchArm>,
    /// The place of `#[next]`, which makes the arms scenes.
    pub next: Option<Rc<Place>>,
    /// The text of the condition, if the user wrote the block as an `if let`.
    pub if_let: Option<String>,
}

#[derive(Debug)]
pub struct MatchArm {
    pub pattern: Rc<Pattern>,
    pub guard: Option<Rc<Expression>>,
    /// The span of what follows the `=>`.
    pub body_span: Span,
}

/// A `for`, which has one arm.
#[derive(Debug)]
pub struct LoopBlock {
    pub subject: Rc<Subject>,
    pub pattern: Rc<Pattern>,
    pub iteration: Iteration,
    /// `#[fused]`, with its span.
    pub fused: Option<(Fusion, Span)>,
    /// The parts of an element that decide whether the iterator gives it, as for a `filter`.
    pub filtered: Vec<Location>,
}

/// One of the lists of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arm {
    pub block: BlockId,
    /// From 0, in the order written.
    pub position: usize,
}

/// An `enter { }` or `exit { }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    pub moment: Moment,
    pub scene: Arm,
}

impl Block {
    pub fn as_match(&self) -> Option<&MatchBlock> {
        match &self.form {
            Form::Match(match_block) => Some(match_block),
            _ => None,
        }
    }

    pub fn as_loop(&self) -> Option<&LoopBlock> {
        match &self.form {
            Form::Loop(loop_block) => Some(loop_block),
            _ => None,
        }
    }

    pub fn condition_kind(&self) -> Option<ConditionKind> {
        match &self.form {
            Form::Condition(condition) => Some(condition.kind),
            _ => None,
        }
    }

    /// `Some` for an *edge*: an `enter condition` or `exit condition`.
    pub fn edge(&self) -> Option<ConditionKind> {
        self.condition_kind()
            .filter(|kind| matches!(kind, ConditionKind::Enter | ConditionKind::Exit))
    }

    pub fn is_exit(&self) -> bool {
        self.condition_kind() == Some(ConditionKind::Exit)
    }

    pub fn is_scale(&self) -> bool {
        self.condition_kind() == Some(ConditionKind::Scale)
    }

    pub fn fusion(&self) -> Option<Fusion> {
        Some(self.as_loop()?.fused?.0)
    }

    pub fn is_fused(&self) -> bool {
        self.fusion().is_some()
    }

    pub fn is_parallel_loop(&self) -> bool {
        self.as_loop().is_some_and(|loop_block| loop_block.iteration == Iteration::Parallel)
    }

    pub fn subject(&self) -> Option<&Rc<Subject>> {
        match &self.form {
            Form::Match(MatchBlock { subject, .. }) | Form::Loop(LoopBlock { subject, .. }) => {
                Some(subject)
            }
            Form::Condition(_) => None,
        }
    }

    /// The subject, if that is a place.
    pub fn matched_place(&self) -> Option<&Rc<Place>> {
        self.subject()?.as_place()
    }

    /// The place of `#[next]`.
    pub fn next(&self) -> Option<&Rc<Place>> {
        self.as_match()?.next.as_ref()
    }

    /// The condition or the matched value, and the guards.
    pub fn expressions(&self) -> impl Iterator<Item = &Rc<Expression>> {
        let header = match &self.form {
            Form::Condition(condition) => Some(&condition.expression),
            _ => self.subject().and_then(|subject| subject.as_value()),
        };
        let arms = self.as_match().into_iter().flat_map(|match_block| &match_block.arms);
        header.into_iter().chain(arms.flat_map(|arm| &arm.guard))
    }

    pub fn names_time(&self) -> bool {
        self.expressions().any(|expression| expression.behaviour.names_time)
            || self.matched_place().is_some_and(|place| place.names_time())
    }

    /// Whether the header or a guard takes something out of a place.
    pub fn consumes(&self) -> bool {
        self.expressions().any(|expression| expression.behaviour.consumes)
    }

    pub fn arm_count(&self) -> usize {
        match &self.form {
            Form::Condition(_) => 2,
            Form::Match(match_block) => match_block.arms.len(),
            Form::Loop(_) => 1,
        }
    }
}

impl Blocks {
    pub fn arms(&self, block: BlockId) -> impl Iterator<Item = Arm> + use<> {
        (0..self[block].arm_count()).map(move |position| Arm { block, position })
    }

    pub fn pattern(&self, arm: Arm) -> Option<&Rc<Pattern>> {
        match &self[arm.block].form {
            Form::Match(match_block) => Some(&match_block.arms[arm.position].pattern),
            Form::Loop(loop_block) => Some(&loop_block.pattern),
            Form::Condition(_) => None,
        }
    }

    pub fn is_loop(&self, arm: Arm) -> bool {
        self[arm.block].as_loop().is_some()
    }

    pub fn names(&self, arm: Arm) -> &[Rc<Binding>] {
        self.pattern(arm).map_or(&[], |pattern| &pattern.names)
    }

    /// The names that are in scope inside `arms`, innermost last.
    pub fn names_in<'a>(&'a self, arms: &'a [Arm]) -> impl Iterator<Item = &'a Rc<Binding>> {
        arms.iter().flat_map(|&arm| self.names(arm))
    }

    /// The first of `arms` that must be on for what is in all of them to run. An `exit` also runs
    /// when a block around it turns off.
    pub fn first_required(&self, arms: &[Arm]) -> usize {
        arms.iter().rposition(|arm| self[arm.block].is_exit()).unwrap_or(0)
    }
}

impl Arm {
    /// The arm that runs when a condition holds, or the body of a loop.
    pub fn first(block: BlockId) -> Self {
        Self { block, position: 0 }
    }

    pub fn is_first(self) -> bool {
        self.position == 0
    }
}
