//! The count of a `repeat` that the state gives.

/// A larger count counts as this, so that a damaged setting cannot stall a frame.
const MOST_REPEATS: u32 = 1000;

#[diagnostic::on_unimplemented(
    message = "the count of a `repeat` must be a whole number, not `{Self}`",
    label = "says how many times the phases run"
)]
#[doc(hidden)]
pub trait Count {
    /// From 0 to the limit.
    fn limited(self) -> u32;
}

macro_rules! counts {
    ($($number:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Count for $number {
            #[inline]
            fn limited(self) -> u32 {
                u32::try_from(self.max(0)).map_or(MOST_REPEATS, |count| count.min(MOST_REPEATS))
            }
        }
    )*};
}

counts!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
