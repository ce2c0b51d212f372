//! Numbers that cannot be mixed up, and the collections that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub trait Id: Copy + Ord {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(usize);

        impl Id for $name {
            fn from_index(index: usize) -> Self {
                Self(index)
            }

            fn index(self) -> usize {
                self.0
            }
        }

        impl quote::ToTokens for $name {
            fn to_tokens(&self, tokens: &mut proc_macro2::TokenStream) {
                proc_macro2::Literal::usize_unsuffixed(self.0).to_tokens(tokens);
            }
        }
    )*};
}

ids! {
    /// An entry that names a system or group: first the schedule's own, then the groups' members.
    NodeId,
    /// An `if`, `enter`, `exit`, `#[scale]`, `match` or `for`, in the order written.
    BlockId,
    /// A `parallel` block.
    ParallelId,
    /// A phase, in running order.
    PhaseId,
    /// A `repeat` or an `every`, of one phase or of several in brackets.
    PhaseLoopId,
    /// One listing of a system, in running order.
    CallId,
    /// A `bool` that the schedule remembers.
    FlagId,
    /// What the schedule remembers of an `every`.
    TimerId,
    /// The routines of which only one can be under way: those of one `#[next]` match, or one phase's.
    SequenceId,
    /// A queue that systems read.
    QueueId,
    /// A reader's cursor in its queue.
    SlotId,
}

/// A `Vec` that is indexed by one kind of id.
#[derive(Clone, Debug)]
pub struct IdVec<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I: Id, T> IdVec<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::from_index(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn with_ids(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    /// A value for each of these items.
    pub fn map<U>(&self, value: impl FnMut(&T) -> U) -> IdVec<I, U> {
        self.items.iter().map(value).collect()
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), id: PhantomData }
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self { items: items.into_iter().collect(), id: PhantomData }
    }
}

impl<I, T> IntoIterator for IdVec<I, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}
