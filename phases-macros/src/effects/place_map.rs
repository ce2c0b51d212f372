//! A map from locations to values, which can list all that overlap a given one.

use std::collections::{BTreeMap, BTreeSet};

use super::overlap;
use crate::ir::{Location, Origin, Part, Step};

/// The time of a search depends on the number of results, not on the size of the map.
pub struct PlaceMap<T> {
    entries: Vec<(Location, T)>,
    positions: BTreeMap<Location, usize>,
    /// Each entry is filed under every location in a variable that it may be a part of.
    origins: BTreeMap<Origin, Branch>,
}

/// A node of a trie. An entry is filed under its steps before the first that could be any part.
#[derive(Default)]
struct Branch {
    /// Positions in `entries`.
    filed: Vec<usize>,
    /// Fields, numbered fields and elements. Only within one of those kinds do two parts differ.
    children: [BTreeMap<Part, Branch>; 3],
}

fn kind_of(part: &Part) -> Option<usize> {
    match part {
        Part::Field(_) => Some(0),
        Part::Position(_) => Some(1),
        Part::Element(_) => Some(2),
        _ => None,
    }
}

/// The locations that stand for `location` in the trie.
fn keys(location: &Location) -> Vec<&Location> {
    let in_variables = location.in_variables();
    if in_variables.is_empty() { vec![location] } else { in_variables }
}

impl<T> Default for PlaceMap<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: BTreeMap::new(), origins: BTreeMap::new() }
    }
}

impl<T: Default> PlaceMap<T> {
    /// The value of exactly this location, which is added if it is new.
    pub fn entry(&mut self, location: &Location) -> &mut T {
        let position = match self.positions.get(location) {
            Some(&position) => position,
            None => self.add(location),
        };
        &mut self.entries[position].1
    }

    fn add(&mut self, location: &Location) -> usize {
        let position = self.entries.len();
        self.entries.push((location.clone(), T::default()));
        self.positions.insert(location.clone(), position);
        for key in keys(location) {
            let mut branch = self.origins.entry(key.origin.clone()).or_default();
            for Step { part, .. } in &key.steps {
                let Some(kind) = kind_of(part) else { break };
                branch = branch.children[kind].entry(part.clone()).or_default();
            }
            branch.filed.push(position);
        }
        position
    }

    /// The entries that overlap `location`, in the order in which they were added.
    pub fn overlapping(&self, location: &Location) -> impl Iterator<Item = (&Location, &T)> {
        let mut found = BTreeSet::new();
        for key in keys(location) {
            if let Some(root) = self.origins.get(&key.origin) {
                root.find(&key.steps, &mut found);
            }
        }
        let entries = found.into_iter().map(|position| &self.entries[position]);
        entries.filter(|(other, _)| overlap(other, location)).map(|(other, value)| (other, value))
    }
}

impl Branch {
    /// Adds what is filed along `steps`, and below wherever they could lead.
    fn find(&self, steps: &[Step], found: &mut BTreeSet<usize>) {
        found.extend(&self.filed);
        for (kind, children) in self.children.iter().enumerate() {
            match steps.split_first() {
                Some((step, rest)) if kind_of(&step.part) == Some(kind) => {
                    children.get(&step.part).inspect(|child| child.find(rest, found));
                }
                _ => children.values().for_each(|child| child.find(&[], found)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use proc_macro2::Span;

    use super::*;
    use crate::ir::Value;
    use crate::model::{Name, Variable};

    fn random_location(rng: &mut fastrand::Rng, origins: &[Origin]) -> Location {
        let name = |text| Name::of(text, Span::call_site());
        let parts = [
            Part::Field(name("a")),
            Part::Field(name("b")),
            Part::Position(0),
            Part::Element(0),
            Part::Element(1),
            Part::Each,
            Part::Discriminant,
            Part::Length,
        ];
        let variants = [None, None, Some(name("Left")), Some(name("Right"))];
        let mut location = Location::at(rng.choice(origins).unwrap().clone());
        for _ in 0..rng.usize(..4) {
            let part = rng.choice(&parts).unwrap().clone();
            location = location.with(part, rng.choice(&variants).unwrap().as_ref());
        }
        location
    }

    #[test]
    fn it_finds_what_a_comparison_with_every_location_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut origins = vec![Origin::Variable(Variable::State), Origin::Variable(Variable::Host)];
        for number in 0..6 {
            let sources: Vec<_> =
                (0..number % 3).map(|_| random_location(&mut rng, &origins)).collect();
            origins.push(Origin::Value(Rc::new(Value::new(number, sources))));
        }
        let all: BTreeSet<Location> =
            (0..300).map(|_| random_location(&mut rng, &origins)).collect();
        let mut map = PlaceMap::<()>::default();
        all.iter().for_each(|location| *map.entry(location) = ());
        for wanted in (0..300).map(|_| random_location(&mut rng, &origins)) {
            let found: BTreeSet<&Location> =
                map.overlapping(&wanted).map(|(one, ())| one).collect();
            let expected = all.iter().filter(|location| overlap(location, &wanted)).collect();
            assert_eq!(found, expected, "{wanted:?}");
        }
    }
}
