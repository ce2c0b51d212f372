//! Moves a schedule's entries into nested groups, and mounts some. The interpreter still runs the flat
//! schedule.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::layout::{Arm, Header, Layout};
use crate::source;
use crate::spec::{Elements, Entry, Module, Mount, ParamKind, Place, Spec, Subject};

pub fn split(flat: &Spec, rng: &mut Rng) -> Spec {
    let mut spec = flat.clone();
    for number in 1..rng.usize(2..9) {
        let mut changed = spec.clone();
        let module = Module { number, has_free_names: rng.bool(), ..Module::default() };
        wrap(&mut changed.entries, module, rng);
        // In a group, a constraint means the group's own listing of a system first.
        if running_order(&changed) == running_order(flat) {
            spec = changed;
        }
    }
    let layout = Layout::new(&spec, None).unwrap();
    mount_on_units(&mut spec.entries, &layout, &mut 0);
    let is_mounted = rng.bool() && !fields(&layout, |_| true).is_empty();
    let whole = Module {
        number: 0,
        has_free_names: rng.bool(),
        has_phases: is_mounted || rng.bool(),
        mount: is_mounted.then_some(Mount::Game),
    };
    Spec { entries: vec![Entry::Module(whole, spec.entries)], ..spec }
}

fn running_order(spec: &Spec) -> Option<Vec<Vec<usize>>> {
    Some(Layout::new(spec, None)?.phases.into_iter().map(|phase| phase.calls).collect())
}

/// Puts some neighbouring entries of any list into the module, or often the whole body of a loop.
fn wrap(list: &mut Vec<Entry>, module: Module, rng: &mut Rng) {
    let blocks = list.iter_mut().filter(|entry| !matches!(entry, Entry::Listing(_)));
    if let Some(block) = rng.choice(Vec::from_iter(blocks)).filter(|_| rng.u8(..4) > 0) {
        return match block {
            Entry::For(_, body) if rng.bool() => {
                *body = vec![Entry::Module(module, std::mem::take(body))];
            }
            _ => wrap(rng.choice(block.lists()).unwrap(), module, rng),
        };
    }
    let start = rng.usize(..=list.len());
    let body = list.drain(start..rng.usize(start..=list.len())).collect();
    list.insert(start, Entry::Module(module, body));
}

/// Mounts each module that is the whole body of a loop over the units. `blocks` counts as `Layout` does.
fn mount_on_units(list: &mut [Entry], layout: &Layout, blocks: &mut usize) {
    for entry in list {
        let block = *blocks;
        *blocks += usize::from(matches!(
            entry,
            Entry::Block { .. } | Entry::Match { .. } | Entry::For(..)
        ));
        if let Entry::For(header, body) = entry
            && let (Elements::Units(_), [Entry::Module(module, _)]) = (header.over, &mut body[..])
        {
            let (of_unit, of_game): (Vec<String>, Vec<String>) =
                fields(layout, |other| other == Some(block))
                    .into_iter()
                    .partition(|name| ["u", "v", "mail", "parts"].contains(&&**name));
            module.mount = (!of_unit.is_empty()).then_some(Mount::Unit(of_game));
        }
        entry.lists().into_iter().for_each(|inner| mount_on_units(inner, layout, blocks));
    }
}

/// The fields of the game and of a unit that are used inside a block that `is_meant` accepts. `None`
/// stands for the schedule.
fn fields(layout: &Layout, is_meant: impl Fn(Option<usize>) -> bool) -> BTreeSet<String> {
    let is_inside =
        |arms: &[Arm]| is_meant(None) || arms.iter().any(|arm| is_meant(Some(arm.number)));
    let mut names = BTreeSet::new();
    let mut places = Vec::new();
    let calls = layout.calls.iter().filter(|call| is_inside(&call.arms));
    for param in calls.flat_map(|call| &call.params) {
        places.extend(param.place);
        names.extend((param.kind == ParamKind::NextScene).then(|| "next".to_owned()));
    }
    let blocks = layout.blocks.iter().filter_map(|arms| arms.split_last());
    for (own, _) in blocks.filter(|(_, outer)| is_inside(outer)) {
        places.extend(own.header.operand());
        match own.header {
            Header::For(header) if header.over == Elements::Parts => {
                names.insert("parts".into());
            }
            Header::Match(choice) => {
                places.extend(
                    choice.subject.borrowed().first().copied().into_iter().chain(choice.guard),
                );
                if matches!(choice.subject, Subject::Scene | Subject::AnyRoom) {
                    names.insert("scene".into());
                }
            }
            _ => {}
        }
    }
    for place in places {
        if let Place::ListAt(field) = place {
            names.insert(source::place(Place::Field(field)));
        }
        if matches!(place, Place::Unit(_) | Place::Mail) || !place.is_name() && place != Place::Time
        {
            names.extend(source::place(place).split(['.', '[']).next().map(String::from));
        }
    }
    names
}
