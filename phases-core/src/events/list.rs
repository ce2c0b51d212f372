//! The lists in which each kind of queue keeps what it knows of its readers.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

/// A `Vec`, or an array that is partly in use.
pub trait List: Clone + DerefMut<Target = [Self::Item]> {
    type Item;
    const EMPTY: Self;
    const CAPACITY: usize;

    /// Returns whether there was room.
    fn try_push(&mut self, item: Self::Item) -> bool;
    fn truncate(&mut self, len: usize);
}

#[cfg(feature = "alloc")]
impl<T: Clone> List for Vec<T> {
    type Item = T;
    const EMPTY: Self = Self::new();
    const CAPACITY: usize = usize::MAX;

    fn try_push(&mut self, item: T) -> bool {
        self.push(item);
        true
    }

    fn truncate(&mut self, len: usize) {
        self.truncate(len);
    }
}

/// What fills the unused part of a [`FixedList`].
pub trait Blank {
    const BLANK: Self;
}

#[derive(Clone, Debug)]
pub struct FixedList<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T, const N: usize> Deref for FixedList<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T, const N: usize> DerefMut for FixedList<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

impl<T: Blank + Clone, const N: usize> List for FixedList<T, N> {
    type Item = T;
    const EMPTY: Self = Self { items: [const { T::BLANK }; N], len: 0 };
    const CAPACITY: usize = N;

    fn try_push(&mut self, item: T) -> bool {
        let Some(free) = self.items.get_mut(self.len) else { return false };
        *free = item;
        self.len += 1;
        true
    }

    fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}
