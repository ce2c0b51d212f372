//! Functions for a schedule's `simd` key.

#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => work())
}

#[inline(always)]
pub fn widest_by_pulp<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}
