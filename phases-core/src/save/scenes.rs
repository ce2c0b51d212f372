//! The scenes in a save, and how they find their arms again.
//!
//! Loading cannot see the state, so it cannot tell which arm a scene will match. It marks each arm that
//! may be the saved one as *presumed*, and the first update keeps the one that the state is in.

use core::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};

use super::patterns::are_disjoint;
use super::schedule::Flag;
use super::values::{Name, read_text};
use crate::name::hash;

/// One arm of a `#[next]` match.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Scene {
    /// The matched place, with each name of a pattern replaced by the way to it.
    pub place: &'static str,
    pub pattern: &'static str,
    /// A hash of the other arms, and of those around the match. While it is the same, so is this arm.
    pub context: u32,
    pub is_nested: bool,
    pub enter: Routine,
    pub exit: Routine,
}

/// `Startup`, an `enter { }` or an `exit { }`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Routine {
    pub sequence: usize,
    /// In running order.
    pub systems: &'static [&'static str],
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
pub(super) struct SavedScene<N, P> {
    pub(super) place: N,
    pattern: P,
    context: u32,
}

impl Scene {
    pub(super) fn saved(self) -> SavedScene<&'static str, &'static str> {
        SavedScene { place: self.place, pattern: self.pattern, context: self.context }
    }
}

/// The text of a saved pattern. One that is too long to keep is taken to match anything.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    name: Name,
    bytes: [u8; 256],
    len: usize,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let mut bytes = [0; 256];
        let kept = if text.len() <= bytes.len() { text } else { "_" };
        bytes[..kept.len()].copy_from_slice(kept.as_bytes());
        Self { name: Name(hash(text)), bytes, len: kept.len() }
    }

    fn text(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.len]).unwrap_or("_")
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_text(from, |text| Some(Self::new(text)))
    }
}

/// A saved scene of any version.
pub(super) struct LoadedScene {
    /// `None` if version 2 has only a name of an outer pattern for it.
    place: Option<Name>,
    pattern: Pattern,
    context: Option<u32>,
}

impl From<SavedScene<Name, Pattern>> for LoadedScene {
    fn from(SavedScene { place, pattern, context }: SavedScene<Name, Pattern>) -> Self {
        Self { place: Some(place), pattern, context: Some(context) }
    }
}

/// Version 2 has one text, such as `state.scene is Scene::Level / mode is Mode::Paused`.
impl<'de> Deserialize<'de> for LoadedScene {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_text(from, |text| {
            let own = text.rsplit(" / ").next().unwrap_or(text);
            let (place, pattern) = own.split_once(" is ").unwrap_or((own, "_"));
            let place = place.trim_start_matches("&mut ").trim_start_matches(['&', '*']);
            let is_whole =
                place == "state" || place.starts_with("state.") || place.starts_with("state[");
            let place = is_whole.then(|| Name(hash(place)));
            Some(Self { place, pattern: Pattern::new(pattern), context: None })
        })
    }
}

impl LoadedScene {
    /// The arms that the saved scene may be in, each with its flag.
    pub(super) fn arms(
        &self,
        flags: &'static [Flag],
    ) -> impl Iterator<Item = (usize, Scene)> + Clone {
        let is_at_place =
            |scene: &Scene| self.place.map_or(scene.is_nested, |place| place.is(scene.place));
        let at_place = scenes(flags).filter(move |(_, scene)| is_at_place(scene));
        let is_unchanged = |scene: &Scene| {
            self.context == Some(scene.context) && self.pattern.name.is(scene.pattern)
        };
        let is_known = at_place.clone().any(|(_, scene)| is_unchanged(&scene));
        at_place.filter(move |(_, scene)| {
            if is_known {
                is_unchanged(scene)
            } else {
                !are_disjoint(self.pattern.text(), scene.pattern)
            }
        })
    }
}

pub(super) fn scenes(flags: &'static [Flag]) -> impl Iterator<Item = (usize, Scene)> + Clone {
    flags.iter().enumerate().filter_map(|(number, flag)| match flag {
        Flag::Scene(scene) => Some((number, *scene)),
        _ => None,
    })
}

/// The flags of the arms of one match.
pub(super) fn arms_of(flags: &'static [Flag], sequence: usize) -> Range<usize> {
    let mut own = scenes(flags).filter(|(_, scene)| scene.enter.sequence == sequence);
    own.next().map_or(0..0, |(first, _)| first..first + 1 + own.count())
}
