//! Local time: what `#[scale]` does to a delta.

use crate::time::{Exact, Time, exact, secs};

/// The factor of a `#[scale]`. It is not negative, and in a step it is more than zero.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Scale(f32);

impl Scale {
    /// For an `exit` that runs because a block around its scale has turned off.
    pub const ONE: Self = Self(1.0);

    /// A negative factor and NaN count as zero.
    #[inline(always)]
    pub fn new(factor: f32) -> Self {
        Self(if factor > 0.0 { factor } else { 0.0 })
    }

    /// `None` if time stands, so that the entry has no step.
    #[inline(always)]
    pub fn of_step(factor: f32) -> Option<Self> {
        (factor > 0.0).then_some(Self(factor))
    }

    /// Takes the factor if the entry is on, and returns whether it is.
    #[inline(always)]
    pub fn set(&mut self, new: Option<Self>) -> bool {
        *self = new.unwrap_or(Self::ONE);
        new.is_some()
    }

    /// Unless it or the factor is zero, the delta stays between a nanosecond and 584 years.
    #[inline]
    pub fn of(self, time: Time) -> Time {
        if time.delta_secs == 0.0 || self.0 == 0.0 {
            return time.with_delta(0, 0.0);
        }
        let length = self.times(time.exact_delta()).clamp(exact(1), exact(u64::MAX));
        let delta_secs = (time.delta_secs * f64::from(self.0)).clamp(secs(1), secs(u64::MAX));
        time.with_delta(length, delta_secs)
    }

    /// The product, rounded up. An `f32` is a whole number times a power of two, so this is exact.
    #[inline]
    fn times(self, length: Exact) -> Exact {
        const DIGITS: u32 = f32::MANTISSA_DIGITS;
        const LEADING_ONE: u32 = 1 << (DIGITS - 1);
        let bits = self.0.to_bits();
        let whole = u128::from(bits % LEADING_ONE + LEADING_ONE);
        let power = (bits / LEADING_ONE) as i32 - (f32::MAX_EXP - 1) - (DIGITS as i32 - 1);
        match length.checked_mul(whole) {
            Some(product) => shifted(product, power),
            None => shifted((length >> DIGITS) * whole, power + DIGITS as i32),
        }
    }
}

/// `value` times two to the `power`, rounded up and saturating.
#[inline]
fn shifted(value: u128, power: i32) -> u128 {
    let factor = 1_u128.checked_shl(power.unsigned_abs()).unwrap_or(u128::MAX);
    if power >= 0 { value.saturating_mul(factor) } else { value.div_ceil(factor) }
}
