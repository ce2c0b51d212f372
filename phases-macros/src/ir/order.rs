//! The order within one phase.

use crate::bit_set::BitSet;
use crate::ids::{CallId, Id};
use crate::model::Constraint;

/// The calls of one phase, and what `before` and `after` say about them.
#[derive(Default)]
pub struct PhaseOrder<'a> {
    /// In running order.
    pub calls: Vec<CallId>,
    pub pairs: Vec<OrderedPair<'a>>,
    /// The index of the phase's first call, from which `ancestors` counts.
    pub start: usize,
    /// For each call: its position in the list, and the positions of all that must precede it.
    pub ancestors: Vec<(usize, BitSet)>,
}

/// Two calls that one constraint relates directly.
pub struct OrderedPair<'a> {
    pub earlier: CallId,
    pub later: CallId,
    pub constraint: &'a Constraint,
}

impl PhaseOrder<'_> {
    fn entry(&self, call: CallId) -> Option<&(usize, BitSet)> {
        self.ancestors.get(call.index().checked_sub(self.start)?)
    }

    /// Whether constraints put one call of this phase before another, directly or through others.
    pub fn demands(&self, earlier: CallId, later: CallId) -> bool {
        let entries = self.entry(earlier).zip(self.entry(later));
        entries.is_some_and(|((position, _), (_, ancestors))| ancestors.contains(*position))
    }

    /// Whether constraints put any call before this one.
    pub fn has_predecessor(&self, call: CallId) -> bool {
        self.entry(call).is_some_and(|(_, ancestors)| !ancestors.is_empty())
    }
}
