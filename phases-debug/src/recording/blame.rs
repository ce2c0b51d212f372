//! Which system of a run has changed a path.

use std::fmt;

use super::{Member, Run};
use crate::snapshot::{Node, Pattern};

/// Who did something, and when.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Culprit {
    pub system: String,
    /// Empty if it is no system.
    pub phase: String,
    pub steps: u64,
    pub frame: u64,
}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { system, phase, steps, .. } = self;
        let comma = if phase.is_empty() { "" } else { ", " };
        write!(f, "step {steps}, {phase}{comma}{system}")
    }
}

impl<'a> Run<'a> {
    /// With all the systems of the run.
    pub(super) fn culprit(self) -> Culprit {
        let (system, phase) = (self.system().into(), self.phase().into());
        Culprit { system, phase, steps: self.steps(), frame: self.frame().number() }
    }

    /// The places in the state that the plan gives its systems. `of` picks the reads or the writes.
    pub(super) fn places(self, of: fn(&Member) -> &[String]) -> impl Iterator<Item = Pattern> {
        self.author().members.iter().flat_map(of).filter_map(|place| Pattern::of_place(place))
    }

    /// `state` is the one that it left.
    pub(super) fn suspects(self, state: &[u8]) -> Suspects<'a> {
        let (author, state) = (self.author(), Node::new(state));
        let members = if author.members.len() > 1 { &author.members[..] } else { &[] };
        let writes = |member: &Member| {
            let places = member.writes.iter().filter_map(|place| Pattern::of_place(place));
            // A view, or a renamed field, has other paths than the plan.
            places
                .map(|place| if state.has(&place, 0) { place } else { Pattern::default() })
                .collect()
        };
        let rows = Vec::from_iter(self.entry().calls.chunks_exact(author.row_len().max(1)));
        let has_a_row_for_each = |list: &Pattern| {
            let len = state.find_prefix(list).and_then(Node::list_len);
            list.is_literal() && len.is_some_and(|len| len + 1 == rows.len())
        };
        let collection = author.collection.as_deref().and_then(Pattern::of_place);
        let was_ever_called = |member: usize| rows.iter().any(|row| has_bit(row, member));
        Suspects {
            run: self,
            writes: members.iter().map(writes).collect(),
            collection: collection.filter(has_a_row_for_each),
            was_called: (0..members.len()).map(was_ever_called).collect(),
            rows,
        }
    }
}

/// What tells the systems of one run apart.
pub(super) struct Suspects<'a> {
    run: Run<'a>,
    /// For each member. It is empty if the run has only one.
    writes: Vec<Vec<Pattern>>,
    was_called: Vec<bool>,
    /// The list whose elements have the rows after the first.
    collection: Option<Pattern>,
    rows: Vec<&'a [u8]>,
}

impl Suspects<'_> {
    /// The systems that were called for that element, and may write the path. A test that would clear
    /// them all is left out: a write through a cell, for one, is not in the plan.
    pub fn culprit(&self, path: &str) -> Culprit {
        if self.writes.is_empty() {
            return self.run.culprit();
        }
        let path = Pattern::new(path);
        let element = self.collection.as_ref().and_then(|list| path.index_in(list));
        let row = element.and_then(|index| self.rows[1..].get(index));
        let tests: [&dyn Fn(usize) -> bool; 3] = [
            &|member| self.was_called[member],
            &|member| row.is_none_or(|row| has_bit(row, member)),
            &|member| self.writes[member].iter().any(|place| place.overlaps(&path)),
        ];
        let mut left = Vec::from_iter(0..self.writes.len());
        for test in tests {
            if left.iter().any(|&member| test(member)) {
                left.retain(|&member| test(member));
            }
        }
        let names = left.into_iter().map(|member| self.run.author().members[member].name.as_str());
        Culprit { system: Vec::from_iter(names).join(" + "), ..self.run.culprit() }
    }
}

fn has_bit(row: &[u8], member: usize) -> bool {
    row[member / 8] >> (member % 8) & 1 == 1
}
