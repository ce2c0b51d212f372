//! The entries of a list. The expressions and patterns in them are valid syntax, kept as tokens.

use proc_macro2::{Span, TokenStream};

use super::Lints;
use crate::ids::NodeId;
use crate::words::words;

#[derive(Debug)]
pub enum Entry {
    Listing(NodeId),
    Block(Box<BlockTemplate>),
    /// A `parallel` block, with the span of its keyword.
    Parallel(Span, Vec<Entry>),
    /// An `enter { }` or `exit { }`, which stands directly in a scene's arm, with the span of its keyword.
    Transition(Moment, Span, Vec<Entry>),
}

/// An entry whose header decides which of its lists run, and how often.
#[derive(Debug)]
pub struct BlockTemplate {
    pub header: Header,
    /// The entries of each arm. An `if` has a second arm if it has an `else`.
    pub arms: Vec<Vec<Entry>>,
    /// The span of the keyword.
    pub span: Span,
    pub is_trusted: bool,
    /// The block's own lint attributes, after those of the blocks around it.
    pub lints: Lints,
    /// The predicates of its `#[cfg]`s, and of those around it.
    pub cfgs: Vec<TokenStream>,
}

#[derive(Debug)]
pub enum Header {
    Condition {
        kind: ConditionKind,
        expression: TokenStream,
    },
    Match {
        subject: TokenStream,
        /// The argument of `#[next]`, which makes the arms scenes.
        next: Option<TokenStream>,
        arms: Vec<ArmTemplate>,
    },
    Loop {
        pattern: TokenStream,
        subject: TokenStream,
        /// `#[fused]`, with its span.
        fused: Option<(Fusion, Span)>,
        iteration: Iteration,
    },
}

/// How far each element of a `#[fused]` loop goes before the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fusion {
    #[default]
    Phases,
    /// `#[fused(steps)]`
    Steps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iteration {
    InTurn,
    Parallel,
}

/// What comes before the `=>` of a `match` arm.
#[derive(Debug)]
pub struct ArmTemplate {
    pub pattern: TokenStream,
    pub guard: Option<TokenStream>,
    /// The span of what follows the `=>`.
    pub body_span: Span,
    /// If a `#[cfg]` covers the arm, the node that tells whether that is on.
    pub marker: Option<NodeId>,
}

words! {
    pub enum ConditionKind {
        If = "if",
        Enter = "enter",
        Exit = "exit",
        /// `#[scale(factor)] entry` gives its systems another delta. In a step it is also an `if factor > 0.0`.
        Scale = "scale",
    }
}

words! {
    /// One half of a scene change.
    pub enum Moment {
        Exit = "exit",
        Enter = "enter",
    }
}
