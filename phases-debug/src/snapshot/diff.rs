//! The paths at which two snapshots differ.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::encode::{BUFFERED, SET};
use super::node::{DEEPEST, Shape};
use super::path::{Step, text_of};
use super::{Node, Pattern, Value, lists};

/// A path with two values. `None` if it does not exist on that side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unequal {
    pub path: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
    /// A list around the path that has the same items in both runs, in another order.
    pub reordered: Option<String>,
}

/// Which differences count.
#[derive(Clone, Default)]
pub(crate) struct Filter {
    pub only: Pattern,
    pub ignored: Vec<Pattern>,
    /// The lists whose order means nothing.
    pub unordered: Vec<Pattern>,
    /// The two states are from different runs, in which a hash table has different orders.
    pub is_across_runs: bool,
    pub ignores_queues: bool,
}

impl Filter {
    /// In the order of the state's fields.
    pub fn up_to(&self, most: usize, old: &[u8], new: &[u8]) -> Vec<Unequal> {
        let mut walk = Walk::new(self, most);
        let _ = walk.compare(Some(Node::new(old)), Some(Node::new(new)));
        walk.found
    }

    pub fn first(&self, old: &[u8], new: &[u8]) -> Option<Unequal> {
        self.up_to(1, old, new).pop()
    }

    /// The same filter for one part of the state.
    pub fn at(&self, only: Pattern) -> Self {
        Self { only, ..self.clone() }
    }
}

pub(super) struct Walk<'f, 'a> {
    filter: &'f Filter,
    pub steps: Vec<Step<'a>>,
    pub found: Vec<Unequal>,
    most: usize,
}

impl<'f, 'a> Walk<'f, 'a> {
    pub fn new(filter: &'f Filter, most: usize) -> Self {
        Self { filter, steps: Vec::new(), found: Vec::new(), most }
    }

    pub fn is_at(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|pattern| pattern.matches(&self.steps))
    }

    pub fn is_ignored(&self) -> bool {
        self.is_at(&self.filter.ignored)
    }

    /// Whether the order of two lists at the current path means nothing.
    pub fn is_unordered(&self, lists: [Node<'_>; 2]) -> bool {
        lists.iter().any(|list| list.is(SET) || self.filter.is_across_runs && list.is(BUFFERED))
            || self.is_at(&self.filter.unordered)
    }

    /// Whether `compare` would find anything.
    pub fn differ(&self, old: Option<Node<'a>>, new: Option<Node<'a>>) -> bool {
        let mut trial = Self { steps: self.steps.clone(), ..Self::new(self.filter, 1) };
        trial.compare(old, new).is_break()
    }

    /// Breaks when it has found the most that was asked for.
    pub fn compare(&mut self, old: Option<Node<'a>>, new: Option<Node<'a>>) -> ControlFlow<()> {
        let Filter { only, ignores_queues, .. } = self.filter;
        let is_queue = old.or(new).is_some_and(|node| node.is_queue);
        if old == new || is_queue && *ignores_queues || self.is_ignored() {
            return Continue(());
        }
        let depth = self.steps.len();
        let both_are =
            |shape: Shape| [old, new].map(|node| node.map(Node::shape)) == [Some(shape); 2];
        match (old, new) {
            _ if depth >= DEEPEST => self.report(old, new),
            (Some(old), Some(new)) if both_are(Shape::List) && only.allows_any(depth) => {
                self.lists(old, new)
            }
            _ if depth < only.len() => self.by_step(old, new),
            (Some(old), Some(new)) if both_are(Shape::Map) && !are_other_variants(old, new) => {
                self.by_step(Some(old), Some(new))
            }
            (Some(old), Some(new)) if is_digits_of(old, new) || is_digits_of(new, old) => {
                Continue(())
            }
            _ => self.report(old, new),
        }
    }

    pub fn report(&mut self, old: Option<Node<'a>>, new: Option<Node<'a>>) -> ControlFlow<()> {
        let (path, old, new) = (text_of(&self.steps), old.map(Value::of), new.map(Value::of));
        self.found.push(Unequal { path, old, new, reordered: None });
        if self.found.len() < self.most { Continue(()) } else { Break(()) }
    }

    fn child(
        &mut self,
        step: Step<'a>,
        old: Option<Node<'a>>,
        new: Option<Node<'a>>,
    ) -> ControlFlow<()> {
        self.steps.push(step);
        let flow = self.compare(old, new);
        self.steps.pop();
        flow
    }

    /// Pairs the children that have the same key or index.
    fn by_step(&mut self, old: Option<Node<'a>>, new: Option<Node<'a>>) -> ControlFlow<()> {
        let only = &self.filter.only;
        let depth = self.steps.len();
        let children = |node: Option<Node<'a>>| {
            node.into_iter().flat_map(Node::children).filter(|(step, _)| only.allows(depth, *step))
        };
        let mut olds = children(old).peekable();
        let mut news = children(new).peekable();
        // Mostly both have the same steps in the same order.
        while let Some((step, old)) =
            olds.next_if(|old| news.peek().is_some_and(|new| new.0 == old.0))
        {
            self.child(step, Some(old), news.next().map(|(_, new)| new))?;
        }
        let mut news: BTreeMap<Step<'a>, Node<'a>> = news.collect();
        for (step, old) in olds {
            self.child(step, Some(old), news.remove(&step))?;
        }
        news.into_iter().try_for_each(|(step, new)| self.child(step, None, Some(new)))
    }

    /// A removed item has its old index, and any other its new one.
    fn lists(&mut self, old: Node<'a>, new: Node<'a>) -> ControlFlow<()> {
        if old.is(SET) && new.is(SET) {
            return self.by_step(Some(old), Some(new));
        }
        let (olds, news) = (old.items(), new.items());
        let pairs = if self.is_unordered([old, new]) {
            lists::in_any_order(&olds, &news)
        } else {
            lists::in_order(&olds, &news)
        };
        let earlier = self.found.len();
        let flow = pairs.into_iter().try_for_each(|[old, new]| {
            let step = Step::Index(new.or(old).unwrap_or_default());
            self.child(step, old.map(|at| olds[at]), new.map(|at| news[at]))
        });
        let has_found = self.found.len() > earlier;
        if has_found && self.filter.is_across_runs && lists::is_permutation(&olds, &news) {
            let path = text_of(&self.steps);
            self.found[earlier..].iter_mut().for_each(|found| found.reordered = Some(path.clone()));
        }
        flow
    }
}

/// A recording of format version 1 has a 128-bit number as its digits.
fn is_digits_of(text: Node<'_>, number: Node<'_>) -> bool {
    number.wide_digits().is_some_and(|digits| text.text() == Some(&digits))
}

/// A variant with data is a map of one entry. Going to another is one change, of the whole enum.
fn are_other_variants(old: Node<'_>, new: Node<'_>) -> bool {
    fn variant(node: Node<'_>) -> Option<&str> {
        let mut children = node.children();
        let name = children.next()?.0.name().filter(|name| name.starts_with(char::is_uppercase))?;
        children.next().is_none().then_some(name)
    }
    variant(old).zip(variant(new)).is_some_and(|(old, new)| old != new)
}
