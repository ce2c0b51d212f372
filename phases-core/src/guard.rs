//! The compile-time checks on what render systems and parallel systems read. None of this runs.
//!
//! For each place, the schedule writes `(&place).__read_only().peel()….find_lock().judge()`. An
//! inherent method wins over one of [`ProbeFallback`], which is how a probe treats the types that
//! it knows differently from all others.

#[cfg(feature = "alloc")]
use alloc::{
    boxed::Box,
    collections::{BTreeMap, VecDeque},
    rc::Rc,
    vec::Vec,
};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::panic::RefUnwindSafe;
use core::sync::atomic;

/// Types that hold no `Cell`, `RefCell` or other cell, at any depth.
///
/// It is implemented for all of them. Name it only to bound a schedule's type parameter that a
/// render system reads.
#[diagnostic::on_unimplemented(
    message = "rendering is read-only, but `{Self}` may be changed through a `&`",
    label = "holds a cell, or a `dyn Trait` or type parameter that could",
    note = "read a part without the cell, or bound a type parameter by `phases::ReadOnly`",
    note = "if rendering changes nothing that the game depends on, mark this `#[trusted]`"
)]
pub trait ReadOnly: RefUnwindSafe {}

#[diagnostic::do_not_recommend]
impl<T: RefUnwindSafe + ?Sized> ReadOnly for T {}

#[derive(Debug)]
#[doc(hidden)]
pub struct Probe<T: ?Sized>(PhantomData<T>);

/// These are methods because rustc says no more about a method of a place that does not exist.
#[doc(hidden)]
pub trait Probed {
    fn __shared(&self) -> Probe<Self> {
        Probe(PhantomData)
    }

    fn __read_only(&self) -> Probe<Self>
    where
        Self: ReadOnly,
    {
        Probe(PhantomData)
    }
}

impl<T: ?Sized> Probed for T {}

#[doc(hidden)]
pub trait ProbeFallback: Sized {
    /// Looks through one pointer or collection.
    fn peel(self) -> Self {
        self
    }

    /// Gives a [`Lock`] for a lock or an atomic.
    fn find_lock(self) -> Self {
        self
    }

    fn judge(self) -> Self {
        self
    }
}

impl<T: ?Sized> ProbeFallback for Probe<T> {}

macro_rules! peel {
    ($([$($generics:tt)*] $outer:ty),* $(,)?) => {$(
        impl<T, $($generics)*> Probe<$outer> {
            pub fn peel(self) -> Probe<T> {
                Probe(PhantomData)
            }
        }
    )*};
}

peel!([] &T, [] &[T], [] &mut T, [] &mut [T], [] Option<T>, [] [T], [const N: usize] [T; N]);
#[cfg(feature = "alloc")]
peel!([] Box<T>, [] Box<[T]>, [] Rc<T>, [] Rc<[T]>, [] Vec<T>, [] VecDeque<T>, [K] BTreeMap<K, T>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
peel!([] alloc::sync::Arc<T>, [] alloc::sync::Arc<[T]>, [] alloc::sync::Weak<T>);
#[cfg(feature = "std")]
peel!([K, S] std::collections::HashMap<K, T, S>);

impl Probe<str> {
    pub fn peel(self) -> Probe<u8> {
        Probe(PhantomData)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{T}` can be changed through a `&`, but this must be read-only",
    label = "shared with rendering, or with a system that runs at the same time",
    note = "if nothing that the game depends on is changed through it, mark this `#[trusted]`; for a hecs world, take a `WorldView`"
)]
#[doc(hidden)]
pub trait Unchanging<T> {}

#[derive(Debug)]
#[doc(hidden)]
pub struct Lock<T>(PhantomData<T>);

/// Nothing meets the bound, which is there for its message.
impl<T> Lock<T>
where
    Self: Unchanging<T>,
{
    pub fn judge(self) {}
}

macro_rules! locks {
    ($($(#[$cfg:meta])* [$($generics:tt)*] $lock:ty),* $(,)?) => {$(
        $(#[$cfg])*
        impl<$($generics)*> Probe<$lock> {
            pub fn find_lock(self) -> Lock<$lock> {
                Lock(PhantomData)
            }
        }
    )*};
}

locks! {
    #[cfg(target_has_atomic = "8")] [] atomic::AtomicBool,
    #[cfg(target_has_atomic = "8")] [] atomic::AtomicU8,
    #[cfg(target_has_atomic = "8")] [] atomic::AtomicI8,
    #[cfg(target_has_atomic = "16")] [] atomic::AtomicU16,
    #[cfg(target_has_atomic = "16")] [] atomic::AtomicI16,
    #[cfg(target_has_atomic = "32")] [] atomic::AtomicU32,
    #[cfg(target_has_atomic = "32")] [] atomic::AtomicI32,
    #[cfg(target_has_atomic = "64")] [] atomic::AtomicU64,
    #[cfg(target_has_atomic = "64")] [] atomic::AtomicI64,
    #[cfg(target_has_atomic = "ptr")] [] atomic::AtomicUsize,
    #[cfg(target_has_atomic = "ptr")] [] atomic::AtomicIsize,
    #[cfg(feature = "std")] [T] std::sync::Mutex<T>,
    #[cfg(feature = "std")] [T] std::sync::RwLock<T>,
    #[cfg(feature = "std")] [T] std::sync::OnceLock<T>,
    #[cfg(feature = "std")] [T] std::sync::mpsc::Sender<T>,
    #[cfg(feature = "std")] [T] std::sync::mpsc::SyncSender<T>,
    #[cfg(feature = "std")] [T] std::sync::mpsc::Receiver<T>,
    #[cfg(feature = "hecs")] [] hecs::World,
}

/// A stand-in for the probed type. A constant may not borrow it if the type has a lock or an
/// atomic inline, which is the only way to ask that on stable Rust.
#[doc(hidden)]
pub const fn probe<S: ?Sized + 'static, T>(_: fn(&'static S) -> Probe<T>) -> MaybeUninit<T> {
    MaybeUninit::uninit()
}

/// rustc's text for that failure cannot be changed, but it prints this macro's name below.
#[doc(hidden)]
#[macro_export]
macro_rules! __this_holds_a_lock_or_atomic_but_must_be_read_only_so_read_less_or_mark_it_trusted {
    ($probe:expr) => {
        const _: &dyn $crate::__private::Any0 = &$crate::__private::probe($probe);
    };
}

/// Lets that constant be declared without naming the type.
#[doc(hidden)]
pub trait Any0 {}

impl<T> Any0 for T {}

/// A field that a `WorldView` parameter can bind to.
#[diagnostic::on_unimplemented(
    message = "a `WorldView` shows a `hecs::World`, and this field is a `{Self}`",
    note = "`WorldView` needs the `hecs` feature of phases, and the same version of hecs"
)]
#[doc(hidden)]
pub trait View {
    type View<'w>
    where
        Self: 'w;

    fn view(&self) -> Self::View<'_>;
}
