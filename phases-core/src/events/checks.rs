//! The checks on queues that only rustc can make.

use super::Queue;

/// Whether two constant indices differ.
#[derive(Debug)]
#[doc(hidden)]
pub struct Indices<const DIFFER: bool>;

#[diagnostic::on_unimplemented(
    message = "another system reads this queue, by another spelling of its index",
    label = "the two would count as different queues",
    note = "write both indices the same way"
)]
#[doc(hidden)]
pub trait DifferentQueues {}

#[diagnostic::do_not_recommend]
impl DifferentQueues for Indices<true> {}

#[doc(hidden)]
pub const fn require_different_queues<const DIFFER: bool>()
where
    Indices<DIFFER>: DifferentQueues,
{
}

/// A place that a system takes by `&`, and that nothing empties. Its `require_emptied` does not compile if the
/// place is a queue. For any other type, Rust goes on to the method of [`NotAQueue`].
#[derive(Debug)]
#[doc(hidden)]
pub struct Unemptied<'a, T: ?Sized>(pub &'a T);

impl<T: Queue> Unemptied<'_, T> {
    pub fn require_emptied(self)
    where
        T: IsEmptied,
    {
    }
}

#[diagnostic::on_unimplemented(
    message = "this system takes an event queue by `&`, and nothing empties that queue",
    label = "it would see the same events for ever",
    note = "take it as an `EventReader<_>`; if the caller drains it, name it in `outputs`"
)]
#[doc(hidden)]
pub trait IsEmptied {}

#[doc(hidden)]
pub trait NotAQueue: Sized {
    fn require_emptied(self) {}
}

impl<T: ?Sized> NotAQueue for Unemptied<'_, T> {}
