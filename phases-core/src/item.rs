//! Borrows a name that was bound in an expression's value, whether it is a reference or not.
//!
//! In `match state.current() { Some(level) => … }`, a macro cannot tell whether `level` is a `Level`,
//! a `&Level` or a `&mut Level`. `Item(&level).get()` is a `&Level` for each of them: Rust tries a
//! type's own methods first, and then those of traits.

use core::marker::PhantomData;
use core::ops::Index;

#[derive(Debug)]
#[doc(hidden)]
pub struct Item<R>(pub R);

impl<'a, T: ?Sized> Item<&'a &T> {
    #[inline(always)]
    pub fn get(self) -> &'a T {
        self.0
    }
}

impl<'a, T: ?Sized> Item<&'a &mut T> {
    #[inline(always)]
    pub fn get(self) -> &'a T {
        self.0
    }
}

impl<'a, T: ?Sized> Item<&'a mut &mut T> {
    #[inline(always)]
    pub fn get(self) -> &'a mut T {
        self.0
    }
}

impl<'a, T> Item<&'a &T> {
    /// As `get`, for an operator that needs the value. A `str` or a slice stays behind its reference.
    #[inline(always)]
    pub fn operand(self) -> &'a T {
        self.0
    }
}

impl<'a, T> Item<&'a &mut T> {
    #[inline(always)]
    pub fn operand(self) -> &'a T {
        self.0
    }
}

/// Serves values and smart pointers.
#[doc(hidden)]
pub trait PlainItem<R> {
    fn get(self) -> R;
    fn operand(self) -> R;
}

impl<R> PlainItem<R> for Item<R> {
    #[inline(always)]
    fn get(self) -> R {
        self.0
    }

    #[inline(always)]
    fn operand(self) -> R {
        self.0
    }
}

/// A name as an index of the collection `C`. A map takes a reference to it, and a `Vec` its value.
#[derive(Debug)]
#[doc(hidden)]
pub struct Key<'k, C: ?Sized, K>(PhantomData<C>, &'k K);

impl<'k, C: ?Sized, K> Key<'k, C, K> {
    #[inline(always)]
    pub fn of(_: &C, key: &'k K) -> Self {
        Self(PhantomData, key)
    }
}

impl<'k, C: Index<&'k K> + ?Sized, K> Key<'k, C, K> {
    #[inline(always)]
    pub fn key(self) -> &'k K {
        self.1
    }
}

#[doc(hidden)]
pub trait ValueKey<K> {
    fn key(self) -> K;
}

impl<C: ?Sized, K: Copy> ValueKey<K> for Key<'_, C, K> {
    #[inline(always)]
    fn key(self) -> K {
        *self.1
    }
}

#[doc(hidden)]
#[inline(always)]
pub fn copy<T: Copy>(value: &T) -> T {
    *value
}
