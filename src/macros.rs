//! The macros that need `$crate`, which lets users rename the dependency or re-export it.

#[doc = include_str!("../docs/schedules.md")]
#[macro_export]
macro_rules! schedule {
    ($($input:tt)*) => { $crate::__private::schedule! { $crate $($input)* } };
}

#[doc = include_str!("../docs/plugins.md")]
#[macro_export]
macro_rules! group {
    ($($input:tt)*) => { $crate::__private::group! { $crate $($input)* } };
}

/// The companion of an entry whose `#[cfg]` is off.
#[doc(hidden)]
#[macro_export]
macro_rules! __absent {
    ([$next:tt $($rest:tt)*] $($facts:tt)*) => { $next! { [$($rest)*] $($facts)* (absent) } };
}

/// The companion of a function without `#[system]`.
#[doc(hidden)]
#[macro_export]
macro_rules! __missing {
    ([$next:tt $($rest:tt)*] $($facts:tt)*) => { $next! { [$($rest)*] $($facts)* (missing) } };
}

/// Lets one `#[cfg]` cover several items.
#[doc(hidden)]
#[macro_export]
macro_rules! __items {
    ($($item:tt)*) => { $($item)* };
}
