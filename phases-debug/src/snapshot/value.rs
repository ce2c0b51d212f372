//! A part of the state, as users get it.

use std::fmt;

use rmpv::ValueRef;

use super::node::{DEEPEST, Shape};
use super::path::{Step, text_of};
use super::{Node, Pattern};

/// A recorded state, or a part of one. It prints much as `Debug` would, without the names of types.
///
/// ```
/// # use phases::schedule;
/// # schedule! { struct GameLoop { state: Vec<(f32, bool)>, observe: true, systems: [] } }
/// # let mut recorder = phases_debug::Recorder::new();
/// # GameLoop::new().tick_with(&mut vec![(1.5, true)], &mut recorder);
/// # let recording = recorder.finish();
/// let state = recording.first_state();
/// assert_eq!(state.to_string(), "[[1.5, true]]");
/// assert_eq!(state.get("[0][0]").and_then(|x| x.as_f64()), Some(1.5));
/// ```
#[derive(Clone)]
pub struct Value(Box<[u8]>);

impl Value {
    pub(crate) fn of(node: Node<'_>) -> Self {
        Self(node.bytes.into())
    }

    fn node(&self) -> Node<'_> {
        Node::new(&self.0)
    }

    /// The part at a [path](crate#paths) that has no `*`.
    #[must_use]
    pub fn get(&self, path: &str) -> Option<Self> {
        let pattern = Pattern::new(path);
        self.node().find_prefix(&pattern).filter(|_| pattern.is_literal()).map(Self::of)
    }

    /// Any number, and 0 or 1 for a `bool`.
    #[must_use]
    pub fn as_f64(&self) -> Option<f64> {
        match self.node().leaf()? {
            ValueRef::Boolean(value) => Some(u8::from(value).into()),
            ValueRef::Integer(number) => number.as_f64(),
            ValueRef::F32(number) => Some(number.into()),
            ValueRef::F64(number) => Some(number),
            ValueRef::Ext(..) => self.node().wide_digits()?.parse().ok(),
            _ => None,
        }
    }

    /// A string, a `char`, or the name of a variant that has no data.
    #[must_use]
    pub fn as_str(&self) -> Option<&str> {
        self.node().text()
    }

    /// Each number, text and empty list at or below a [path](crate#paths), with its own path.
    #[must_use]
    pub fn leaves(&self, path: &str) -> Vec<(String, Self)> {
        let mut leaves = Vec::new();
        add_leaves(self.node(), &Pattern::new(path), &mut Vec::new(), &mut leaves);
        leaves
    }

    /// As `Display`, but cut to fit in a line.
    pub(crate) fn short(&self) -> String {
        const LONGEST: usize = 120;
        let mut text = self.to_string();
        if let Some((end, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(end.., "…");
        }
        text
    }
}

fn add_leaves<'a>(
    node: Node<'a>,
    only: &Pattern,
    steps: &mut Vec<Step<'a>>,
    leaves: &mut Vec<(String, Value)>,
) {
    let depth = steps.len();
    let is_leaf =
        node.shape() == Shape::Leaf || depth >= DEEPEST || node.children().next().is_none();
    if is_leaf {
        return leaves.extend((depth >= only.len()).then(|| (text_of(steps), Value::of(node))));
    }
    for (step, child) in node.children().filter(|(step, _)| only.allows(depth, *step)) {
        steps.push(step);
        add_leaves(child, only, steps, leaves);
        steps.pop();
    }
}

/// Floats compare by their bits, and maps regardless of their order.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        super::diff::Filter::default().first(&self.0, &other.0).is_none()
    }
}

impl Eq for Value {}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node().fmt(f)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
