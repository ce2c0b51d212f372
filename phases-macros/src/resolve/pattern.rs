//! Takes a block's pattern apart: which names it binds, where they lie, and what it tests.

use std::collections::BTreeSet;
use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::punctuated::Punctuated;
use syn::{Member, Pat, PatIdent, Path, Token};

use super::pattern_tokens::{self, is_rest};
use super::scope::Scope;
use super::serde_path;
use super::subject::Matched;
use crate::effects::overlap;
use crate::effects::syntax::{Items, is_unit_variant, is_variable, is_variant};
use crate::errors::{Errors, Mistake};
use crate::ir::{Arm, Binding, Iteration, Location, Ownership, Part, Pattern, Step};
use crate::model::Name;
use crate::parse::pattern_syntax;
use crate::text;

/// Where a pattern stands.
pub(super) struct Site<'a> {
    pub arm: Arm,
    /// The arms around the block.
    pub outer: &'a [Arm],
    pub matched: &'a Matched,
    /// `Some` if the pattern is for each element of the subject.
    pub iteration: Option<Iteration>,
    pub scope: &'a Scope<'a>,
    /// The variants that any pattern of the block takes apart.
    pub with_data: &'a [&'a Path],
}

pub(super) fn resolve(tokens: &TokenStream, site: &Site<'_>, errors: &mut Errors) -> Pattern {
    let mut syntax = pattern_syntax(tokens);
    let is_place = site.matched.subject.as_place().is_some();
    let mut walker = Walker {
        arm: site.arm,
        with_data: site.with_data,
        is_place,
        errors,
        found: Found::default(),
    };
    let start = site.iteration.map(|_| step(Part::Each, None));
    walker.walk(&syntax, start.as_slice(), &site.matched.items);
    let Found { names, tests, rest, .. } = walker.found;

    let path = leading_path(&syntax);
    let label = match path {
        Some(path) if !tests_a_part(&syntax) => text::of(&path.to_token_stream()),
        _ => text::of(tokens),
    };
    let variant = variant(&syntax, site.with_data);
    let tests: Vec<Location> =
        tests.iter().map(|steps| extended(&site.matched.location, steps)).collect();
    let is_tested = |name: &FoundName| {
        let location = extended(&site.matched.location, &name.steps);
        name.has_several_ways && tests.iter().any(|test| overlap(test, &location))
    };
    let tests_its_names = names.iter().any(is_tested);

    // A map gives a tuple, whose key may be a value.
    let is_reference = is_place && !(site.iteration.is_some() && matches!(syntax, Pat::Tuple(_)));
    let idents: Vec<(Name, Ident)> =
        names.iter().map(|found| (found.name.clone(), site.ident(&found.name))).collect();
    let written = pattern_syntax(tokens);
    site.scope.qualify(&mut syntax);
    pattern_tokens::prepare(&mut syntax, &idents, is_place);
    let whole = pattern_tokens::whole(&syntax);
    let all: Vec<&Ident> = idents.iter().map(|(_, ident)| ident).collect();
    let rebinding_pattern =
        if tests_its_names { whole.clone() } else { pattern_tokens::route(&syntax, &all) };

    let binding = |(found, (_, ident)): (&FoundName, &(Name, Ident))| {
        let is_owned = found.ownership == Ownership::Owned;
        let subject = &site.matched.subject;
        let sources = || subject.places().filter(|_| !is_owned);
        let outer = site
            .outer
            .iter()
            .copied()
            .filter(|&arm| sources().all(|place| place.is_in_element(arm)));
        let start = if is_owned { &site.matched.owned_location } else { &site.matched.location };
        Rc::new(Binding {
            arm: site.arm,
            name: found.name.clone(),
            ident: ident.clone(),
            subject: subject.clone(),
            iteration: site.iteration,
            is_reference,
            ownership: found.ownership,
            location: extended(start, &found.steps),
            serde_path: serde_path::path_to(&found.name, &written, site.iteration.is_some()),
            ancestors: sources().flat_map(|place| place.bindings()).cloned().collect(),
            element_of: outer.chain([site.arm]).collect(),
            route: pattern_tokens::route(&syntax, &[ident]),
            rebinding_pattern: rebinding_pattern.clone(),
        })
    };
    let names = names.iter().zip(&idents).map(binding).collect();
    Pattern {
        tokens: whole,
        text: text::of(tokens),
        label,
        variant,
        names,
        tests,
        tests_its_names,
        rest,
    }
}

impl Site<'_> {
    /// A name that hides an outer one gets another variable, so that code can still reach both.
    fn ident(&self, name: &Name) -> Ident {
        if !self.scope.has_variable(name) {
            return name.ident.clone();
        }
        format_ident!(
            "{}_{}",
            name.text,
            self.outer.len(),
            span = Span::mixed_site().located_at(name.span())
        )
    }
}

#[derive(Default)]
struct Found {
    names: Vec<FoundName>,
    tests: BTreeSet<Vec<Step>>,
    rest: Option<Span>,
    unknown_parts: usize,
}

struct FoundName {
    name: Name,
    steps: Vec<Step>,
    ownership: Ownership,
    /// The cases of a `|` find the name in different parts, and not only in different variants.
    has_several_ways: bool,
}

struct Walker<'a> {
    arm: Arm,
    with_data: &'a [&'a Path],
    /// The pattern will be matched against a reference that the macro takes.
    is_place: bool,
    errors: &'a mut Errors,
    found: Found,
}

impl Walker<'_> {
    fn walk(&mut self, pattern: &Pat, steps: &[Step], items: &Items) {
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => {}
            Pat::Ident(name) if is_variable(&name.ident) => self.name(name, steps, items),
            Pat::Paren(inner) => self.walk(&inner.pat, steps, items),
            Pat::Type(typed) => self.walk(&typed.pat, steps, items),
            Pat::Or(choice) => choice.cases.iter().for_each(|case| self.walk(case, steps, items)),
            Pat::Reference(reference) => {
                self.refuse_on_place(reference.and_token.span, "&");
                self.walk(&reference.pat, steps, &Items::OWNED);
            }
            Pat::Tuple(tuple) => {
                self.parts(&tuple.elems, steps, items, |index| step(position(index), None))
            }
            Pat::TupleStruct(variant) => {
                self.test(steps, Part::Discriminant);
                let name = last_name(&variant.path);
                match variant.elems.first() {
                    // `for` reaches the content of an `Option` too.
                    Some(content) if name.as_ref().is_some_and(|name| name.text == "Some") => {
                        self.walk(content, &longer(steps, step(Part::Each, None)), items);
                    }
                    _ => {
                        let items = Items::All(items.ownership());
                        self.parts(&variant.elems, steps, &items, |index| {
                            step(position(index), name.as_ref())
                        });
                    }
                }
            }
            Pat::Slice(slice) => {
                self.test(steps, Part::Length);
                let items = Items::All(items.ownership());
                self.parts(&slice.elems, steps, &items, |index| step(Part::Element(index), None));
            }
            Pat::Struct(variant) => {
                self.test(steps, Part::Discriminant);
                self.found.rest =
                    variant.rest.as_ref().map(|rest| rest.dot2_token.spans[0]).or(self.found.rest);
                for field in &variant.fields {
                    let part = match &field.member {
                        Member::Named(name) => Part::Field(Name::new(name.clone())),
                        Member::Unnamed(number) => Part::Position(number.index),
                    };
                    self.walk(
                        &field.pat,
                        &longer(steps, step(part, last_name(&variant.path).as_ref())),
                        items,
                    );
                }
            }
            _ if variant(pattern, self.with_data).is_some() => self.test(steps, Part::Discriminant),
            // A literal, a range or a constant depends on all of the value.
            _ => _ = self.found.tests.insert(steps.to_vec()),
        }
    }

    fn test(&mut self, steps: &[Step], part: Part) {
        self.found.tests.insert(longer(steps, step(part, None)));
    }

    fn unknown_part(&mut self, skipped: usize) -> Part {
        self.found.unknown_parts += 1;
        Part::Somewhere { arm: self.arm, number: self.found.unknown_parts, skipped }
    }

    fn parts(
        &mut self,
        parts: &Punctuated<Pat, Token![,]>,
        steps: &[Step],
        items: &Items,
        step_to: impl Fn(usize) -> Step,
    ) {
        let rest = parts.iter().position(is_rest).unwrap_or(parts.len());
        for (index, part) in parts.iter().enumerate() {
            if index < rest {
                self.walk(part, &longer(steps, step_to(index)), &items.part(index));
            } else {
                let step = Step { part: self.unknown_part(rest), ..step_to(index) };
                self.walk(part, &longer(steps, step), &Items::All(items.ownership()));
            }
        }
    }

    fn name(&mut self, pattern: &PatIdent, steps: &[Step], items: &Items) {
        let name = Name::new(pattern.ident.clone());
        if let Some(keyword) = pattern.mutability.as_ref().filter(|_| pattern.by_ref.is_none()) {
            self.refuse_on_place(keyword.span, "mut");
        }
        if let Some((_, inner)) = &pattern.subpat {
            if let Some(part) = bound_names(inner).first() {
                let problem = format!("`{part}` is a part of `{name}`, so both cannot be borrowed");
                let help = format!("bind only `{name}`, and rebind a parameter to a field of it");
                self.errors.add(Mistake::new(part.span(), problem, help));
            }
            self.walk(inner, steps, items);
        }
        // A `ref` may reach through a `&` of the pattern.
        let is_ref = pattern.by_ref.is_some() && !self.is_place;
        let ownership = if is_ref { Ownership::Unknown } else { items.ownership() };
        let found = FoundName { name, steps: steps.to_vec(), ownership, has_several_ways: false };
        match self.found.names.iter().position(|known| known.name == found.name) {
            Some(position) => self.merge(position, found),
            None => self.found.names.push(found),
        }
    }

    /// Gives a name that several cases of a `|` bind one location that covers them all.
    fn merge(&mut self, position: usize, other: FoundName) {
        let unknown = self.unknown_part(0);
        let known = &mut self.found.names[position];
        let pairs = known.steps.iter_mut().zip(&other.steps);
        let mut common = 0;
        for (ours, theirs) in pairs.take_while(|(ours, theirs)| ours.part == theirs.part) {
            ours.variants.extend(theirs.variants.iter().cloned());
            common += 1;
        }
        if common < known.steps.len().max(other.steps.len()) {
            let may_be_whole = common == known.steps.len().min(other.steps.len());
            known.steps.truncate(common);
            known.steps.extend((!may_be_whole).then(|| step(unknown, None)));
            known.has_several_ways = true;
        }
        if known.ownership != other.ownership {
            known.ownership = Ownership::Unknown;
        }
    }

    fn refuse_on_place(&mut self, span: Span, word: &str) {
        if self.is_place {
            let help = "remove it; each system borrows or copies the name as its parameter says";
            self.errors.at(span, format!("the pattern of a place cannot have `{word}`"), help);
        }
    }
}

fn step(part: Part, variant: Option<&Name>) -> Step {
    Step { part, variants: variant.into_iter().cloned().collect() }
}

fn position(index: usize) -> Part {
    Part::Position(u32::try_from(index).unwrap_or(u32::MAX))
}

fn longer(steps: &[Step], step: Step) -> Vec<Step> {
    [steps, &[step]].concat()
}

fn extended(start: &Location, steps: &[Step]) -> Location {
    Location { origin: start.origin.clone(), steps: [&start.steps, steps].concat() }
}

fn last_name(path: &Path) -> Option<Name> {
    Some(Name::new(path.segments.last()?.ident.clone()))
}

fn leading_path(pattern: &Pat) -> Option<&Path> {
    match pattern {
        Pat::Path(unit) => Some(&unit.path),
        Pat::TupleStruct(variant) => Some(&variant.path),
        Pat::Struct(variant) => Some(&variant.path),
        _ => None,
    }
}

/// The variant that the pattern is, unless it may be a constant.
fn variant(pattern: &Pat, with_data: &[&Path]) -> Option<Name> {
    match pattern {
        Pat::Ident(unit) => is_variant(&unit.ident).then(|| Name::new(unit.ident.clone())),
        Pat::Path(unit) => last_name(&unit.path).filter(|_| is_unit_variant(&unit.path, with_data)),
        _ => leading_path(pattern).and_then(last_name),
    }
}

/// Whether a variant's pattern looks like it could fail on that variant.
fn tests_a_part(pattern: &Pat) -> bool {
    let could_fail = |part: &Pat| match part {
        Pat::Wild(_) | Pat::Rest(_) => false,
        Pat::Ident(name) => name.subpat.is_some() || !is_variable(&name.ident),
        Pat::Tuple(_) => tests_a_part(part),
        Pat::Struct(inner) => inner.path.segments.len() > 1 || tests_a_part(part),
        _ => true,
    };
    match pattern {
        Pat::Tuple(tuple) => tuple.elems.iter().any(could_fail),
        Pat::TupleStruct(variant) => variant.elems.iter().any(could_fail),
        Pat::Struct(variant) => variant.fields.iter().any(|field| could_fail(&field.pat)),
        _ => false,
    }
}

/// The pattern and all the patterns in it, outer ones first.
fn subpatterns(pattern: &Pat) -> Vec<&Pat> {
    let inner: Vec<&Pat> = match pattern {
        Pat::Ident(name) => name.subpat.iter().map(|(_, inner)| &**inner).collect(),
        Pat::Guard(syn::PatGuard { pat, .. })
        | Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Reference(syn::PatReference { pat, .. })
        | Pat::Type(syn::PatType { pat, .. }) => vec![pat],
        Pat::Slice(syn::PatSlice { elems, .. })
        | Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => elems.iter().collect(),
        Pat::Or(choice) => choice.cases.iter().collect(),
        Pat::Struct(variant) => variant.fields.iter().map(|field| &*field.pat).collect(),
        _ => Vec::new(),
    };
    [pattern].into_iter().chain(inner.into_iter().flat_map(subpatterns)).collect()
}

pub(super) fn bound_names(pattern: &Pat) -> Vec<Name> {
    let name = |part: &Pat| match part {
        Pat::Ident(name) if is_variable(&name.ident) => Some(Name::new(name.ident.clone())),
        _ => None,
    };
    subpatterns(pattern).into_iter().filter_map(name).collect()
}

/// The variants and structs that the pattern takes apart.
pub(super) fn paths_with_data(pattern: &Pat) -> impl Iterator<Item = &Path> {
    subpatterns(pattern)
        .into_iter()
        .filter(|part| !matches!(part, Pat::Path(_)))
        .filter_map(leading_path)
}

/// Whether the pattern has a `ref`, a `mut` or a `&`.
pub(super) fn has_binding_modes(pattern: &Pat) -> bool {
    subpatterns(pattern).into_iter().any(|part| match part {
        Pat::Ident(name) => name.by_ref.is_some() || name.mutability.is_some(),
        other => matches!(other, Pat::Reference(_)),
    })
}
