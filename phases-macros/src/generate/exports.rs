//! Finds all that a group must re-export for the paths in it.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use crate::gather::paths::{self, Export, HasPaths};
use crate::ids::Id;
use crate::model::{BlockTemplate, Entry, Group, Header, Listing, Name, PhaseForm, PhaseItem};
use crate::parse::{expression_syntax, pattern_syntax};

/// Each export once, with the `#[cfg]` under which something needs it.
pub(super) fn of_group(group: &Group) -> Vec<(Export, Option<TokenStream>)> {
    let mut collector = Collector { members: &group.members, found: BTreeMap::new() };
    collector.entries(&group.body.entries);
    group.members.iter().for_each(|member| collector.member(member));
    group.body.phases.iter().for_each(|phases| collector.phases(&phases.item));
    let with_cfg = |(export, uses): (Export, Uses<'_>)| {
        let is_always_used = uses.iter().any(|cfgs| cfgs.is_empty());
        let uses = uses.iter().map(|cfgs| quote!(all(#(#cfgs),*)));
        (export, (!is_always_used).then(|| quote!(#[cfg(any(#(#uses),*))])))
    };
    collector.found.into_values().map(with_cfg).collect()
}

/// The `cfg` predicates of each use.
type Uses<'a> = Vec<&'a [TokenStream]>;

struct Collector<'a> {
    members: &'a [Listing],
    /// By module and name.
    found: BTreeMap<(Ident, Name), (Export, Uses<'a>)>,
}

impl<'a> Collector<'a> {
    fn add(&mut self, mut syntax: impl HasPaths, cfgs: &'a [TokenStream]) {
        for export in paths::exports(&mut syntax) {
            let key = (export.module(), export.name().clone());
            self.found.entry(key).or_insert((export, Vec::new())).1.push(cfgs);
        }
    }

    fn member(&mut self, member: &'a Listing) {
        self.add(member.clone(), &member.cfgs);
        for segment in member.rebindings.iter().flat_map(|rebinding| &rebinding.segments) {
            if let TokenTree::Group(index) = &segment.token {
                self.add(expression_syntax(&index.stream()), &member.cfgs);
            }
        }
    }

    fn phases(&mut self, item: &PhaseItem) {
        for constant in item.repeat.iter().chain(item.every.iter().map(|period| &period.length)) {
            self.add(expression_syntax(&constant.tokens), &[]);
        }
        if let PhaseForm::Brackets(items) = &item.form {
            items.iter().for_each(|inner| self.phases(inner));
        }
    }

    fn entries(&mut self, entries: &'a [Entry]) {
        for entry in entries {
            match entry {
                Entry::Listing(_) => {}
                Entry::Parallel(_, body) | Entry::Transition(_, _, body) => self.entries(body),
                Entry::Block(block) => {
                    self.header(block);
                    block.arms.iter().for_each(|body| self.entries(body));
                }
            }
        }
    }

    fn header(&mut self, BlockTemplate { header, cfgs, .. }: &'a BlockTemplate) {
        match header {
            Header::Condition { expression, .. } => self.add(expression_syntax(expression), cfgs),
            Header::Loop { pattern, subject, .. } => {
                self.add(pattern_syntax(pattern), cfgs);
                self.add(expression_syntax(subject), cfgs);
            }
            Header::Match { subject, next, arms } => {
                next.iter().chain([subject]).for_each(|one| self.add(expression_syntax(one), cfgs));
                for arm in arms {
                    let cfgs = arm.marker.map_or(cfgs, |marker| &self.members[marker.index()].cfgs);
                    self.add(pattern_syntax(&arm.pattern), cfgs);
                    arm.guard.iter().for_each(|guard| self.add(expression_syntax(guard), cfgs));
                }
            }
        }
    }
}
