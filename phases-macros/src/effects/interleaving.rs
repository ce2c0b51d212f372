//! Whether code can be reordered.
//!
//! Several loops over the same elements, called *passes*, give the same result as one loop with all
//! their bodies, if [`Interleaving`] accepts them. Fusing relies on that in one direction, and
//! splitting a loop for an observer in the other.

use super::{Access, Cause, Effects, PlaceMap, overlap};
use crate::ir::{Arm, Ownership};

/// Why the order of two pieces of code matters.
pub enum Hindrance {
    Conflict {
        earlier: Access,
        later: Access,
    },
    /// An earlier pass changes what decides whether the iterator gives an element.
    Filtered(Access),
    /// An earlier pass changes an item that each pass would get anew.
    OwnedItem {
        earlier: Access,
        later: Access,
    },
}

/// A case in which the order does not matter unless the types say otherwise.
pub enum Doubt {
    /// Both read a place, and `reader` could write if the place holds a cell or a lock.
    InteriorMutability { reader: Access, other: Access },
    /// An earlier pass changes an item, which may be a copy.
    ChangedItem(Access),
}

/// Accesses that have happened, for later ones to be compared with.
#[derive(Default)]
pub struct History(PlaceMap<Vec<Access>>);

impl History {
    pub fn add(&mut self, access: &Access) {
        let known = self.0.entry(&access.place.location);
        // Of equal accesses one is enough, which keeps a long list from taking quadratic time.
        if !known.iter().any(|one| one.kind == access.kind && one.is_trusted == access.is_trusted) {
            known.push(access.clone());
        }
    }

    fn overlapping<'a>(&'a self, access: &'a Access) -> impl Iterator<Item = &'a Access> {
        self.0.overlapping(&access.place.location).flat_map(|(_, accesses)| accesses)
    }

    /// Checks that `later` could have run before all of these.
    pub fn allows_ahead(
        &self,
        later: &Access,
        doubts: &mut Vec<Doubt>,
    ) -> Result<(), Box<Hindrance>> {
        for earlier in self.overlapping(later) {
            if !earlier.commutes_with(later) {
                return Err(
                    Hindrance::Conflict { earlier: earlier.clone(), later: later.clone() }.into()
                );
            }
            for (reader, other) in [(later, earlier), (earlier, later)] {
                if reader.needs_interior_mutability_probe() && other.sees_contents() {
                    doubts.push(Doubt::InteriorMutability {
                        reader: reader.clone(),
                        other: other.clone(),
                    });
                }
            }
        }
        Ok(())
    }
}

/// The passes of one loop so far.
pub struct Interleaving<'a> {
    effects: &'a Effects<'a>,
    arm: Arm,
    /// The accesses to the element, and those of the header, which gives the elements.
    own: History,
    /// The accesses to anything else.
    shared: History,
    /// A write to a part of the element that the iterator looks at.
    filtered: Option<Access>,
    pub doubts: Vec<Doubt>,
}

impl<'a> Interleaving<'a> {
    pub fn new(effects: &'a Effects<'a>, arm: Arm) -> Self {
        let (own, shared) = Default::default();
        Self { effects, arm, own, shared, filtered: None, doubts: Vec::new() }
    }

    /// Adds the next pass, which is to handle the first element before the earlier passes handle
    /// the second. Each element still meets the passes in their order.
    pub fn add_pass(&mut self, accesses: &[Access]) -> Result<(), Box<Hindrance>> {
        if let Some(write) = self.filtered.take() {
            return Err(Hindrance::Filtered(write).into());
        }
        for access in accesses {
            self.shared.allows_ahead(access, &mut self.doubts)?;
            if self.is_own(access) {
                self.check_item(access)?;
            } else {
                self.own.allows_ahead(access, &mut self.doubts)?;
            }
        }
        let loop_block = self.effects.blocks[self.arm.block].as_loop();
        for access in accesses {
            let mut filtered = loop_block.into_iter().flat_map(|one| &one.filtered);
            if (access.writes() || access.receives())
                && filtered.any(|part| overlap(part, &access.place.location))
            {
                self.filtered = Some(access.clone());
            }
            if self.is_own(access) { self.own.add(access) } else { self.shared.add(access) }
        }
        Ok(())
    }

    fn is_own(&self, access: &Access) -> bool {
        access.place.is_in_element(self.arm) || access.cause == Cause::Header(self.arm.block)
    }

    /// One loop keeps an earlier change to an item, where separate passes keep it only if the item
    /// refers to something.
    fn check_item(&mut self, later: &Access) -> Result<(), Box<Hindrance>> {
        if later.cause == Cause::Header(self.arm.block)
            || !later.sees_contents() && later.cause.block().is_none()
        {
            return Ok(());
        }
        for earlier in self.own.overlapping(later).filter(|earlier| earlier.writes()) {
            match earlier
                .place
                .bindings()
                .find(|name| name.arm == self.arm)
                .map(|name| name.ownership)
            {
                Some(Ownership::Owned) => {
                    return Err(Hindrance::OwnedItem {
                        earlier: earlier.clone(),
                        later: later.clone(),
                    }
                    .into());
                }
                Some(Ownership::Unknown) => self.doubts.push(Doubt::ChangedItem(earlier.clone())),
                Some(Ownership::Borrowed) | None => {}
            }
        }
        Ok(())
    }
}
