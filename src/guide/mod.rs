//! The manual.
//!
#![doc = include_str!("contents.md")]
//!
//! This module holds only text, and exists only in the documentation.

// The pages are the files in `docs/`. A link in one is written `[text][page#heading]`, and the page's end
// defines that label as a relative path. Markdown uses the first definition of a label, so `links.md`
// comes before the page and leads the label to a module here. `tests/compiled/guide.rs` writes the
// Markdown files of this folder, and `tests/manual.rs` runs the code of the pages.

macro_rules! pages {
    ($($(#[$attribute:meta])* $page:ident,)*) => {$(
        #[doc = include_str!("links.md")]
        $(#[$attribute])*
        #[doc = include_str!(concat!("../../docs/", stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

pages! {
    architecture,
    #[doc = include_str!("pictures.md")]
    benchmarks,
    #[doc = include_str!("pictures.md")]
    debugging,
    engines,
    errors,
    events,
    input,
    inspecting,
    loops,
    ordering,
    parallel,
    physics,
    plugins,
    rendering,
    scenes,
    schedules,
    servers,
    shipping,
    snapshots,
    systems,
    testing,
    time,
    tutorial,
    web,
}
