//! Whether two places are the same memory.

use std::collections::BTreeSet;

use crate::ir::{Location, Origin, Part, Place, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    /// In a loop, the two are the same for each element.
    Same,
    Disjoint,
    /// The two may be the same, or one may hold the other.
    Maybe,
}

pub fn compare(first: &Location, second: &Location) -> Alias {
    if first.origin == second.origin {
        compare_steps(&first.steps, &second.steps)
    } else if sources_overlap(first, second, &mut BTreeSet::new()) {
        Alias::Maybe
    } else {
        Alias::Disjoint
    }
}

/// Whether the two may share memory: `a` and `a.b` do, and so do `list[0]` and `list[i]`.
pub fn overlap(first: &Location, second: &Location) -> bool {
    compare(first, second) != Alias::Disjoint
}

/// A value may be any part of its sources. Replacing the later value first keeps the two locations
/// exact until they meet at a value that both come from.
fn sources_overlap(
    first: &Location,
    second: &Location,
    compared: &mut BTreeSet<[*const Location; 2]>,
) -> bool {
    if first.origin == second.origin {
        return compare_steps(&first.steps, &second.steps) != Alias::Disjoint;
    }
    let (earlier, later) =
        if first.origin < second.origin { (first, second) } else { (second, first) };
    let Origin::Value(value) = &later.origin else { return false };
    compared.insert([earlier, later])
        && value.sources.iter().any(|source| sources_overlap(source, earlier, compared))
}

fn compare_steps(first: &[Step], second: &[Step]) -> Alias {
    let mut is_same = first.len() == second.len();
    for (ours, theirs) in first.iter().zip(second) {
        if !ours.variants.is_empty() && !theirs.variants.is_empty() {
            if ours.variants.is_disjoint(&theirs.variants) {
                return Alias::Disjoint;
            }
            is_same &= ours.variants == theirs.variants;
        }
        match compare_parts(&ours.part, &theirs.part) {
            Alias::Same => {}
            other => return other,
        }
    }
    if is_same { Alias::Same } else { Alias::Maybe }
}

fn compare_parts(first: &Part, second: &Part) -> Alias {
    use Part::{Computed, Discriminant, Element, Field, Length, Position, Somewhere};
    let disjoint_if = |condition: bool| if condition { Alias::Disjoint } else { Alias::Maybe };
    match (first.min(second), first.max(second)) {
        // The same text may give another index the next time.
        (Computed(ours), Computed(theirs)) if ours != theirs || !ours.is_constant() => Alias::Maybe,
        _ if first == second => Alias::Same,
        (Field(_), Field(_)) | (Position(_), Position(_)) | (Element(_), Element(_)) => {
            Alias::Disjoint
        }
        (Somewhere { arm, .. }, Somewhere { arm: other, .. }) => disjoint_if(arm == other),
        (&Position(index), &Somewhere { skipped, .. }) => disjoint_if((index as usize) < skipped),
        (&Element(index), &Somewhere { skipped, .. }) => disjoint_if(index < skipped),
        // `for` may go through a field of the value, and an `Option` is both matched and iterated.
        (Field(_) | Position(_) | Discriminant, Length) => Alias::Maybe,
        (_, Discriminant | Length) => Alias::Disjoint,
        _ => Alias::Maybe,
    }
}

/// If the two differ only in constant indices, as `keys[0]` and `keys[LEFT]` do: those indices.
pub fn differing_indices(first: &Location, second: &Location) -> Option<Vec<[Part; 2]>> {
    let is_constant = |part: &Part| match part {
        Part::Computed(index) => index.is_constant(),
        other => matches!(other, Part::Element(_)),
    };
    if first.origin != second.origin || first.steps.len() != second.steps.len() {
        return None;
    }
    let pairs = first.steps.iter().zip(&second.steps);
    let differing = pairs.filter(|(ours, theirs)| ours.part != theirs.part);
    let indices: Vec<[Part; 2]> =
        differing.map(|(ours, theirs)| [ours.part.clone(), theirs.part.clone()]).collect();
    (!indices.is_empty() && indices.iter().flatten().all(is_constant)).then_some(indices)
}

/// Whether the borrow checker takes the two to share memory. To it all indices are alike, and a name
/// keeps all of the matched place borrowed. What an expression's value borrows is left for it to say.
pub fn borrows_overlap(first: &Place, second: &Place) -> bool {
    if first.root == second.root {
        let mut members = first.leading_members().iter().zip(second.leading_members());
        return members.all(|(ours, theirs)| ours == theirs);
    }
    // Outer blocks have lower ids.
    let (outer, inner) = if first.arm() < second.arm() { (first, second) } else { (second, first) };
    outer.arm() != inner.arm()
        && inner.matched_place().is_some_and(|wider| borrows_overlap(wider, outer))
}
