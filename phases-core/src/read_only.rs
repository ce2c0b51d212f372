//! The compile-time checks on what render systems and parallel systems read. None of this runs.
//!
//! For each place, the schedule writes a chain of method calls, called a *probe*:
//!
//! ```text
//! (&state.enemies).__read_only().peel().peel().peel().find_lock().judge()
//! ```
//!
//! `__read_only` refuses cells. Each `peel` looks through one pointer or collection, so that
//! `Probe<Vec<Arc<Mutex<u8>>>>` becomes `Probe<Mutex<u8>>`. `find_lock` turns that into a [`Lock`],
//! on which `judge` does not compile.
//!
//! Rust has no way to say "for all other types", but it looks for a method in a fixed order: the
//! type's own methods, then those of traits that take `self`, then those that take `&self`. So
//! [`ProbeFallback`] serves every type that the others do not know.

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
/// Every such type has this trait. Name it only to bound a schedule's type parameter that a
/// render system reads.
///
/// ```
/// use phases::{ReadOnly, schedule, system};
///
/// struct Game<T> {
///     shapes: Vec<T>,
/// }
///
/// #[system(order = Render)]
/// fn draw<T>(_shapes: &[T]) {}
///
/// schedule! { struct GameLoop<T: ReadOnly> { state: Game<T>, systems: [draw] } }
/// ```
///
/// # What the checks of rendering cannot see
///
/// The checks for cells work at any depth. Those for locks follow only the standard pointers and
/// collections, so they cannot see a lock, an atomic or a channel in these places, unless the parameter's type
/// names it:
///
/// | Where | Example |
/// |---|---|
/// | behind a pointer or collection inside a type of yours | `struct Stats(Arc<Mutex<u32>>)` |
/// | behind a pointer inside a tuple, or more than three deep | `type Pair = (u8, Arc<Mutex<u32>>)` |
/// | in any other pointer or collection, of the standard library or of another crate | `LinkedList`, the keys of a set, `IndexMap`, `SlotMap` |
/// | inside another crate's channel or handle | crossbeam's `Sender` |
/// | inside an unsized type of yours | `Box<Labelled<[u8]>>`, where `Labelled` has a `Mutex` |
/// | inside a type of yours, if the schedule has type or const parameters, or its state is written with `impl` or `dyn` | `struct Stats(Mutex<u32>)` under `struct Loop<T>` |
/// | in what a type parameter turns out to be | `T = Mutex<u32>` |
/// | behind the pointers of `alloc` or `std`, if `phases` is built without that feature | `Arc<AtomicU32>` |
/// | in a hecs component | |
///
/// They also cannot see:
///
/// - a `hecs::World` inside a type of yours under such a generic schedule, or one in any of the places above. A world that
///   a type of yours holds inline is refused only because it contains an atomic
/// - statics, thread-locals and I/O
/// - a type that implements `RefUnwindSafe` by hand in spite of a cell, for that is the trait the check asks
/// - what the target reaches by its own means, and what a macro in a condition reaches without naming it, as
///   `format!("{state:?}")` does
#[diagnostic::on_unimplemented(
    message = "rendering is read-only, but `{Self}` may be changed through a `&`",
    label = "holds a cell, or a `dyn Trait` or type parameter that could",
    note = "read a part without the cell, or bound a type parameter by `phases::ReadOnly`",
    note = "if rendering changes nothing that the game depends on, mark this `#[trusted]`"
)]
pub trait ReadOnly: RefUnwindSafe {}

#[diagnostic::do_not_recommend]
impl<T: RefUnwindSafe + ?Sized> ReadOnly for T {}

#[diagnostic::on_unimplemented(
    message = "`#[fused]` changes the order in which this is read, but `{Self}` may be changed through a `&`",
    label = "holds a cell, or a `dyn Trait` or type parameter that could",
    note = "if the order cannot matter, mark each use `#[trusted]`"
)]
#[doc(hidden)]
pub trait Reorderable {}

#[diagnostic::do_not_recommend]
impl<T: RefUnwindSafe + ?Sized> Reorderable for T {}

#[derive(Debug)]
#[doc(hidden)]
pub struct Probe<T: ?Sized>(PhantomData<T>);

/// The probes are methods because rustc says no more about a method of a place that does not exist.
#[doc(hidden)]
pub trait Probed {
    fn __shared(&self) -> Probe<Self> {
        Probe(PhantomData)
    }

    fn __iterated(&self) -> Iterated<'_, Self> {
        Iterated(PhantomData)
    }

    fn __reordered(&self) -> Probe<Self>
    where
        Self: Reorderable,
    {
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
pub trait ProbeFallback<T: ?Sized> {
    fn peel(&self) -> Probe<T> {
        Probe(PhantomData)
    }

    fn find_lock(&self) -> Probe<T> {
        Probe(PhantomData)
    }

    fn find_copy(&self) -> Probe<()> {
        Probe(PhantomData)
    }

    /// The check for inline locks needs a value, which an unsized type cannot have.
    fn judge(&self) -> Probe<()> {
        Probe(PhantomData)
    }
}

impl<T: ?Sized> ProbeFallback<T> for Probe<T> {}

impl<T> Probe<T> {
    pub fn judge(self) -> Self {
        self
    }
}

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

/// Looks through a pointer to an unsized type that is no slice, such as `Mutex<dyn Entity>`.
#[doc(hidden)]
pub trait PeelUnsized<T: ?Sized>: Sized {
    fn peel(self) -> Probe<T> {
        Probe(PhantomData)
    }
}

impl<T: ?Sized> PeelUnsized<T> for Probe<&T> {}
impl<T: ?Sized> PeelUnsized<T> for Probe<&mut T> {}
#[cfg(feature = "alloc")]
impl<T: ?Sized> PeelUnsized<T> for Probe<Box<T>> {}
#[cfg(feature = "alloc")]
impl<T: ?Sized> PeelUnsized<T> for Probe<Rc<T>> {}
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl<T: ?Sized> PeelUnsized<T> for Probe<alloc::sync::Arc<T>> {}
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl<T: ?Sized> PeelUnsized<T> for Probe<alloc::sync::Weak<T>> {}

#[diagnostic::on_unimplemented(
    message = "`{T}` can be changed through a `&`, but this must be read-only",
    label = "shared with rendering, or with a system that runs at the same time or in a fused loop",
    note = "if nothing that the game depends on is changed through it, mark this `#[trusted]`; for a hecs world, take a `WorldView`"
)]
#[doc(hidden)]
pub trait Unchanging<T: ?Sized> {}

#[derive(Debug)]
#[doc(hidden)]
pub struct Lock<T: ?Sized>(PhantomData<T>);

/// Nothing meets the bound, which is there for its message.
impl<T: ?Sized> Lock<T>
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
    #[cfg(target_has_atomic = "ptr")] [T] atomic::AtomicPtr<T>,
    #[cfg(feature = "std")] [T: ?Sized] std::sync::Mutex<T>,
    #[cfg(feature = "std")] [T: ?Sized] std::sync::RwLock<T>,
    #[cfg(feature = "std")] [T] std::sync::OnceLock<T>,
    #[cfg(feature = "std")] [T] std::sync::mpsc::Sender<T>,
    #[cfg(feature = "std")] [T] std::sync::mpsc::SyncSender<T>,
    #[cfg(feature = "std")] [T] std::sync::mpsc::Receiver<T>,
    #[cfg(feature = "hecs")] [] hecs::World,
}

/// A collection that rendering loops over.
#[derive(Debug)]
#[doc(hidden)]
pub struct Iterated<'a, C: ?Sized>(PhantomData<&'a C>);

/// An item that only refers to an element. The systems that take it have probes of their own.
#[doc(hidden)]
pub trait Lent {}

impl<T: ?Sized> Lent for &T {}
impl<K, V: Lent> Lent for (K, V) {}

impl<'a, C: ?Sized> Iterated<'a, C>
where
    &'a C: IntoIterator<Item: Lent>,
{
    pub fn unless_lending(self) -> Probe<()> {
        Probe(PhantomData)
    }
}

/// An iterator that gives values may be taking them out of the collection.
#[doc(hidden)]
pub trait IteratedFallback<C: ?Sized> {
    fn unless_lending(&self) -> Probe<C>
    where
        C: ReadOnly,
    {
        Probe(PhantomData)
    }
}

impl<C: ?Sized> IteratedFallback<C> for Iterated<'_, C> {}

#[diagnostic::on_unimplemented(
    message = "a system changes this `{T}`, but the loop may give a copy, which would not keep the change",
    label = "systems of another phase, or after a constraint has split the loop, get the item anew",
    note = "loop over `&mut` references, or keep these systems together in one phase"
)]
#[doc(hidden)]
pub trait Lasting<T> {}

/// An item that can be cloned. A `&mut`, and a guard that acts as one, cannot.
#[derive(Debug)]
#[doc(hidden)]
pub struct Cloneable<T>(PhantomData<T>);

impl<T: Clone> Probe<T> {
    pub fn find_copy(self) -> Cloneable<T> {
        Cloneable(PhantomData)
    }
}

/// Nothing meets the bound, which is there for its message.
impl<T> Cloneable<T>
where
    Self: Lasting<T>,
{
    pub fn judge(self) {}
}

/// Borrows fields at once, which fails if one is reached through `Deref`.
#[doc(hidden)]
#[macro_export]
macro_rules! __a_fused_loop_must_know_its_fields_apart_so_name_them_without_deref {
    ($parent:expr, [$($changed:tt)*] [$($read:tt)*]) => {
        let parent = $parent;
        let _fields = ($(&mut parent.$changed,)* $(&parent.$read,)*);
    };
}

/// What a probe gives where its place does not exist. Unlike a panic, it leaves later code reachable.
#[doc(hidden)]
pub fn any_probe<T>() -> Probe<T> {
    Probe(PhantomData)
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
