//! Names as numbers, for what must remember them without an allocator.
//!
//! The hash and the layout of [`ReaderName`] are part of the format of saves, and must not change.

/// FNV-1a.
#[doc(hidden)]
#[must_use]
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3)
    })
}

/// The hash, folded into fewer bits. It is never 0.
fn short_hash(text: &str, bits: u32) -> u128 {
    u128::from(hash(text) % ((1 << bits) - 1) + 1)
}

/// What a reader of a queue is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct ReaderName<'a> {
    /// The system's own name, with its type arguments and the places that it is rebound to.
    pub system: &'a str,
    /// The last module of its path, if it is listed with one.
    pub module: Option<&'a str>,
    pub listing: &'a str,
    pub phase: &'a str,
    pub blocks: &'a str,
    /// How many earlier readers have all of the above in common with it.
    pub repeat: u16,
}

impl ReaderName<'_> {
    /// 32 bits for the system, and 16 for each other field, from high to low.
    #[must_use]
    pub fn packed(self) -> u128 {
        let module = self.module.map_or(0, |module| short_hash(module, 16));
        let details = [self.listing, self.phase, self.blocks].map(|text| short_hash(text, 16));
        let fields = [module].into_iter().chain(details).chain([self.repeat.into()]);
        fields.fold(short_hash(self.system, 32), |packed, field| packed << 16 | field)
    }
}

/// A packed [`ReaderName`], in the form that a queue keeps: from the lowest bits to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ReaderId([u16; 8]);

/// Which parts of two names agree, the most telling first.
pub(crate) type Likeness = [bool; 6];

impl ReaderId {
    /// No name packs to this.
    pub(crate) const UNKNOWN: Self = Self([0; 8]);

    pub(crate) fn new(packed: u128) -> Self {
        Self(core::array::from_fn(|part| (packed >> (16 * part)) as u16))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn packed(self) -> u128 {
        self.0.iter().rfold(0, |packed, &part| packed << 16 | u128::from(part))
    }

    pub(crate) fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }

    pub(crate) fn likeness(self, other: Self) -> Likeness {
        let [repeat, blocks, phase, listing, module, system @ ..] =
            core::array::from_fn::<bool, 8, _>(|part| self.0[part] == other.0[part]);
        [system == [true; 3], module, listing, phase, blocks, repeat]
    }
}
