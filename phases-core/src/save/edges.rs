//! The flags of `enter` and `exit` blocks, and how saved ones find their blocks again.
//!
//! A block is the same if its condition or its systems are. It has a flag in each phase, and several
//! blocks may fit, so the most alike are paired first, one to one.

use serde::{Deserialize, Deserializer, Serialize};

use super::schedule::Flag;
use super::values::{Name, each_item, read_text};
use crate::name::hash;

/// One `enter condition` or `exit condition`, in one phase.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Edge {
    pub block: &'static str,
    /// The blocks around it.
    pub within: &'static str,
    pub phase: &'static str,
    pub systems: &'static [&'static str],
    /// How many earlier edges have all of the above in common with it.
    pub repeat: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "Edge", deny_unknown_fields)]
pub(super) struct SavedEdge<B, N, L> {
    block: B,
    within: N,
    phase: N,
    systems: L,
    repeat: u32,
    was_true: bool,
}

pub(super) type LoadedEdge = SavedEdge<Header, Name, SystemSet>;

/// The keyword and the condition of a saved block.
#[derive(Clone, Copy)]
pub(super) struct Header {
    text: Name,
    is_exit: bool,
}

impl<'de> Deserialize<'de> for Header {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_text(from, |text| Some(Self { text: Name(hash(text)), is_exit: is_exit(text) }))
    }
}

fn is_exit(block: &str) -> bool {
    block.starts_with("exit")
}

/// What a saved edge has in common with one of this schedule. The first fields count most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    condition_and_a_system: bool,
    all_systems: bool,
    within: bool,
    phase: bool,
    repeat: bool,
}

impl Edge {
    pub(super) fn saved(self, was_true: bool) -> impl Serialize {
        let Self { block, within, phase, systems, repeat } = self;
        SavedEdge { block, within, phase, systems, repeat, was_true }
    }

    /// The edge's systems that the saved one had too.
    fn shared_systems(&self, saved: &LoadedEdge) -> impl Iterator<Item = &'static str> {
        self.systems.iter().copied().filter(|system| saved.systems.contains(hash(system)))
    }

    /// `None` if the saved one is another block.
    fn likeness(&self, saved: &LoadedEdge) -> Option<Likeness> {
        let condition = saved.block.text.is(self.block);
        let sum = self.systems.iter().map(|system| hash(system)).fold(0, u64::wrapping_add);
        let all_systems = saved.systems.sum == sum && saved.block.is_exit == is_exit(self.block);
        (condition || all_systems).then(|| Likeness {
            condition_and_a_system: condition && self.shared_systems(saved).next().is_some(),
            all_systems,
            within: saved.within.is(self.within),
            phase: saved.phase.is(self.phase),
            repeat: saved.repeat == self.repeat,
        })
    }

    /// Of two values, the one with which the block does not fire.
    fn quieter(&self, first: bool, second: bool) -> bool {
        if is_exit(self.block) { first && second } else { first || second }
    }
}

/// Pairs the saved edges with those of this schedule, as they are read. Both arrays are by flag.
pub(super) struct Pairing<const FLAGS: usize> {
    flags: &'static [Flag],
    partners: [Option<(Likeness, LoadedEdge)>; FLAGS],
    /// The greatest likeness of any saved edge, and the quietest value of those that have it.
    closest: [Option<(Likeness, bool)>; FLAGS],
}

impl<const FLAGS: usize> Pairing<FLAGS> {
    pub(super) fn new(flags: &'static [Flag]) -> Self {
        Self { flags, partners: [None; FLAGS], closest: [None; FLAGS] }
    }

    fn edges(&self) -> impl Iterator<Item = (usize, &'static Edge)> + use<FLAGS> {
        self.flags.iter().enumerate().filter_map(|(number, flag)| match flag {
            Flag::Edge(edge) => Some((number, edge)),
            _ => None,
        })
    }

    pub(super) fn add(&mut self, saved: LoadedEdge) {
        for (flag, edge) in self.edges() {
            let Some(likeness) = edge.likeness(&saved) else { continue };
            self.closest[flag] = Some(match self.closest[flag] {
                Some((best, value)) if best == likeness => {
                    (best, edge.quieter(value, saved.was_true))
                }
                Some(known) if known.0 > likeness => known,
                _ => (likeness, saved.was_true),
            });
        }
        // A saved edge that loses its partner to a closer one looks for the next best.
        let mut unpaired = Some(saved);
        while let Some(saved) = unpaired.take() {
            let offers =
                self.edges().filter_map(|(flag, edge)| Some((edge.likeness(&saved)?, flag)));
            let is_closer = |&(likeness, flag): &(Likeness, usize)| {
                self.partners[flag].is_none_or(|(known, _)| likeness > known)
            };
            if let Some((likeness, flag)) = offers.filter(is_closer).max() {
                unpaired = self.partners[flag].replace((likeness, saved)).map(|(_, old)| old);
            }
        }
    }

    pub(super) fn set_flags(&self, flags: &mut [bool; FLAGS]) {
        for (flag, edge) in self.edges() {
            flags[flag] = match (self.partners[flag], self.closest[flag]) {
                (Some((likeness, _)), Some((best, value))) if likeness == best => value,
                (Some((_, saved)), _) => saved.was_true,
                (None, _) => self.inherited(edge).unwrap_or(false),
            };
        }
    }

    /// The value of an edge without a partner. It is no new block if it is as close to a saved edge as
    /// that one's partner is, or if it has a system which has moved out of that edge.
    fn inherited(&self, edge: &Edge) -> Option<bool> {
        let values = self.edges().filter_map(|(flag, partner)| {
            let (theirs, saved) = self.partners[flag].as_ref()?;
            let is_as_close = edge.likeness(saved)? >= *theirs;
            let mut shared = edge.shared_systems(saved);
            let has_moved = shared.any(|system| !partner.systems.contains(&system));
            (is_as_close || has_moved).then_some(saved.was_true)
        });
        values.reduce(|first, second| edge.quieter(first, second))
    }
}

/// Any number of names in a fixed space: a Bloom filter. With 20 names in it, it takes another for
/// one of them once in a million times.
#[derive(Clone, Copy)]
pub(super) struct SystemSet {
    bits: [u64; 16],
    sum: u64,
}

impl SystemSet {
    /// The word and the bit of each of a name's six places.
    fn places(hash: u64) -> impl Iterator<Item = (usize, u64)> {
        let mixed = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let numbers = (0..6).map(move |place| (mixed >> (54 - 10 * place)) % 1024);
        numbers.map(|number| (number as usize / 64, 1 << (number % 64)))
    }

    fn contains(&self, hash: u64) -> bool {
        Self::places(hash).all(|(word, bit)| self.bits[word] & bit != 0)
    }
}

impl<'de> Deserialize<'de> for SystemSet {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut set = Self { bits: [0; 16], sum: 0 };
        each_item(from, |Name(hash)| {
            Self::places(hash).for_each(|(word, bit)| set.bits[word] |= bit);
            set.sum = set.sum.wrapping_add(hash);
            true
        })?;
        Ok(set)
    }
}
