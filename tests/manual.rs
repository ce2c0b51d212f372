//! The doctests of the manual's pages. `engine-docs` has those of the pages that need an engine.

macro_rules! pages {
    ($($(#[$cfg:meta])* $page:ident,)*) => {$(
        #[cfg(doctest)]
        $(#[$cfg])*
        #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
        mod $page {}
    )*};
}

pages! {
    architecture,
    benchmarks,
    #[cfg(feature = "serde")]
    debugging,
    errors,
    events,
    input,
    inspecting,
    #[cfg(feature = "simd")]
    loops,
    ordering,
    parallel,
    plugins,
    #[cfg(feature = "hecs")]
    rendering,
    scenes,
    schedules,
    servers,
    #[cfg(feature = "serde")]
    shipping,
    #[cfg(feature = "serde")]
    snapshots,
    systems,
    testing,
    time,
    tutorial,
}
