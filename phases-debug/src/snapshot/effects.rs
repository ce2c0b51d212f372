//! Whether a system did the same in two runs, whose states may differ in other parts.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Continue};

use super::diff::{Filter, Unequal, Walk};
use super::node::{DEEPEST, Shape};
use super::path::Step;
use super::{Node, Pattern, lists};

/// One part of the state: before and after the system in one run, and the same in the other.
type Versions<'a> = [Option<Node<'a>>; 4];

impl Filter {
    /// The first part that the system changed in either run, and left different. `sends_to` has the
    /// places that the system writes and does not read.
    pub fn first_unequal_effect(
        &self,
        states: [&[u8]; 4],
        sends_to: &[Pattern],
    ) -> Option<Unequal> {
        let mut effects = Effects { walk: Walk::new(self, 1), sends_to };
        let _ = effects.compare(states.map(|state| Some(Node::new(state))));
        effects.walk.found.pop()
    }
}

struct Effects<'f, 'a> {
    walk: Walk<'f, 'a>,
    sends_to: &'f [Pattern],
}

impl<'a> Effects<'_, 'a> {
    fn compare(&mut self, versions: Versions<'a>) -> ControlFlow<()> {
        let [ours_before, ours, theirs_before, theirs] = versions;
        if ours == theirs
            || ours_before == ours && theirs_before == theirs
            || self.walk.is_ignored()
        {
            return Continue(());
        }
        let ([Some(a), Some(b), Some(c), Some(d)], ..DEEPEST) = (versions, self.walk.steps.len())
        else {
            return self.walk.compare(ours, theirs);
        };
        let all = [a, b, c, d];
        let are_all = |shape: Shape| all.iter().all(|node| node.shape() == shape);
        if a.is_queue {
            self.queues(all)
        } else if are_all(Shape::Map) {
            self.by_step(all)
        } else if are_all(Shape::List) && ours_before != theirs_before {
            self.lists(all)
        } else {
            self.walk.compare(ours, theirs)
        }
    }

    fn by_step(&mut self, all: [Node<'a>; 4]) -> ControlFlow<()> {
        let mut positions: BTreeMap<Step<'a>, usize> = BTreeMap::new();
        let mut children: Vec<(Step<'a>, Versions<'a>)> = Vec::new();
        for (version, node) in all.into_iter().enumerate() {
            for (step, child) in node.children() {
                let position = *positions.entry(step).or_insert_with(|| {
                    children.push((step, [None; 4]));
                    children.len() - 1
                });
                children[position].1[version] = Some(child);
            }
        }
        children.into_iter().try_for_each(|(step, versions)| {
            self.walk.steps.push(step);
            let flow = self.compare(versions);
            self.walk.steps.pop();
            flow
        })
    }

    /// The lists differed before. Adding or removing the same items is the same effect, at any index.
    fn lists(&mut self, all @ [_, ours, _, theirs]: [Node<'a>; 4]) -> ControlFlow<()> {
        if !self.walk.differ(Some(ours), Some(theirs)) {
            return Continue(());
        }
        let is_unordered = self.walk.is_unordered([ours, theirs]);
        let items = all.map(Node::items);
        if !is_unordered && items[0].len() == items[1].len() && items[2].len() == items[3].len() {
            return self.by_step(all);
        }
        let edits = |olds: &[Node<'a>], news: &[Node<'a>]| {
            let pairs = if is_unordered {
                lists::in_any_order(olds, news)
            } else {
                lists::in_order(olds, news)
            };
            // An item that stays or comes counts by its new value.
            let edit = |[old, new]: lists::Pair| match new {
                Some(index) => [None, Some(news[index])],
                None => [old.map(|index| olds[index]), None],
            };
            let mut edits = Vec::from_iter(pairs.into_iter().map(edit));
            if is_unordered {
                edits.sort_unstable();
            }
            edits
        };
        if edits(&items[0], &items[1]) == edits(&items[2], &items[3]) {
            return Continue(());
        }
        self.walk.compare(Some(ours), Some(theirs))
    }

    /// Frames decide when events are freed, so only those count that the system has sent. They can be
    /// told from the others if it frees none itself.
    fn queues(&mut self, all: [Node<'a>; 4]) -> ControlFlow<()> {
        let [ours_before, ours, theirs_before, theirs] = all.map(Node::items);
        let sent = ours.strip_prefix(&ours_before[..]).zip(theirs.strip_prefix(&theirs_before[..]));
        let Some((ours, theirs)) = sent.filter(|_| self.walk.is_at(self.sends_to)) else {
            return Continue(());
        };
        (0..ours.len().max(theirs.len())).try_for_each(|index| {
            self.walk.steps.push(Step::Index(ours_before.len() + index));
            let flow = self.walk.compare(ours.get(index).copied(), theirs.get(index).copied());
            self.walk.steps.pop();
            flow
        })
    }
}
