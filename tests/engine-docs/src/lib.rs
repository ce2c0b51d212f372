//! The recipes that need a window or a browser are only compiled here. `scripts/platforms.sh` runs them.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/engines.md")]
mod engines {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/physics.md")]
mod physics {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/web.md")]
mod web {}
