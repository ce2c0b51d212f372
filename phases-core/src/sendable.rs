//! Checks the borrows of a fork one by one, at compile time:
//!
//! ```text
//! let state = check_borrows(|| Borrows.with(&mut a).send().with(&b).send().end()).pass(state);
//! ```
//!
//! After a borrow that is not `Send`, the next method does not resolve. That makes the type of the
//! whole chain an error, where an unmet bound would leave it known.

use core::marker::PhantomData;
use core::ops::Deref;

#[derive(Debug)]
#[doc(hidden)]
pub struct Borrows;

impl Borrows {
    pub fn with<B>(self, _: B) -> Borrow<B> {
        Borrow(PhantomData)
    }

    pub fn end(self) {}
}

/// The closure is never called, because an index may be valid only by the time its system runs.
#[doc(hidden)]
#[inline(always)]
pub fn check_borrows<R>(_: impl FnOnce() -> R) -> Checked<R> {
    Checked(PhantomData)
}

/// The outcome of a check. If that failed, `R` is an error, and so is whatever passes through.
#[derive(Debug)]
pub struct Checked<R>(PhantomData<R>);

impl<R> Checked<R> {
    #[inline(always)]
    pub fn pass<V>(&self, variables: V) -> V {
        variables
    }
}

#[derive(Debug)]
pub struct Borrow<B>(PhantomData<B>);

impl<B: Send> Borrow<B> {
    pub fn send(self) -> Borrows {
        Borrows
    }
}

/// Where `send` is found when `B` is not `Send`. It leaves the reference out, because rustc passes
/// over the message below for a type with a lifetime.
impl<B: Deref> Deref for Borrow<B> {
    type Target = NotSend<B::Target>;

    fn deref(&self) -> &Self::Target {
        &NotSend(PhantomData)
    }
}

#[derive(Debug)]
pub struct NotSend<B: ?Sized>(PhantomData<B>);

impl<B: ?Sized> NotSend<B> {
    pub fn send(&self) -> Self {
        Self(PhantomData)
    }
}

#[diagnostic::on_unimplemented(
    message = "this is taken in a `parallel` block, but `{B}` cannot go to another thread",
    label = "must be `Send` to be changed, and `Sync` to be read",
    note = "move the system out of the block, or use thread-safe types such as `Arc`"
)]
pub trait Sendable<B: ?Sized> {}

/// Nothing meets the bound, which is there for its message.
impl<B: ?Sized> NotSend<B>
where
    Self: Sendable<B>,
{
    pub fn with(self) {}

    pub fn end(self) {}
}
