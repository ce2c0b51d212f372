//! Matches the facts gathered so far with the listings that they answer.

use std::collections::VecDeque;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::companion::member_names;
use super::facts::{Facts, Kind, Methods, decode, origin};
use super::paths::{self, path_as_module};
use crate::errors::{Errors, Mistake, Part};
use crate::ids::{Id, NodeId};
use crate::model::{
    Entry, Found, GroupBody, Item, ItemId, Lints, Listing, ListingKind, Name, Node, Nodes, Package,
    System,
};
use crate::{limits, parse, suggest};

pub enum Gathered {
    Done(Nodes),
    /// The listings that need another round.
    Waiting(Vec<Listing>),
}

/// A node whose facts have not been read yet.
#[derive(Clone, Copy)]
struct Question {
    node: NodeId,
    /// The listing looked like a method, but its type turned out to have no companion.
    is_second_try: bool,
}

struct Tree<'a> {
    /// A node is [`Found::Unknown`] until its question is answered.
    nodes: Nodes,
    /// In the order of the facts.
    questions: VecDeque<Question>,
    errors: &'a mut Errors,
}

pub fn tree(listings: Vec<Listing>, facts: Vec<TokenStream>, errors: &mut Errors) -> Gathered {
    let local_crate = origin().to_string();
    let mut tree = Tree { nodes: Nodes::default(), questions: VecDeque::new(), errors };
    for listing in listings {
        tree.ask(listing, None);
    }
    let mut facts = facts.into_iter();
    while tree.fits_limit()
        && let Some(&question) = tree.questions.front()
    {
        let Some(answer) = facts.next() else { return Gathered::Waiting(tree.waiting()) };
        tree.questions.pop_front();
        let span = tree.nodes[question.node].listing.span();
        tree.answer(question, decode(answer, span, &local_crate));
    }
    Gathered::Done(tree.nodes)
}

impl Tree<'_> {
    fn ask(&mut self, listing: Listing, parent: Option<NodeId>) -> NodeId {
        let node = self.nodes.push(Node { listing, parent, found: Found::Unknown });
        self.questions.push_back(Question { node, is_second_try: false });
        node
    }

    fn waiting(&self) -> Vec<Listing> {
        let listing = |question: &Question| {
            let mut listing = self.nodes[question.node].listing.clone();
            if question.is_second_try {
                listing.kind = ListingKind::Item;
            }
            listing
        };
        self.questions.iter().map(listing).collect()
    }

    fn fits_limit(&mut self) -> bool {
        let Some(extra) = self.nodes.iter().nth(limits::ENTRIES) else { return true };
        let problem = format!("a schedule can hold at most {} systems and groups", limits::ENTRIES);
        self.errors.at(
            extra.listing.span(),
            problem,
            "split it into schedules that call each other",
        );
        self.errors.lose(Part::Entry);
        false
    }

    fn answer(&mut self, Question { node, is_second_try }: Question, facts: Option<Facts>) {
        let listing = &self.nodes[node].listing;
        let wants_method = matches!(listing.kind, ListingKind::Method) && !is_second_try;
        let found = match facts {
            None => Err(other_format(listing)),
            Some(Facts::Only(Kind::Unknown)) => Ok(Found::Unknown),
            Some(Facts::Only(Kind::Absent)) => Ok(Found::Absent),
            Some(Facts::Methods(methods)) if wants_method => pick_method(listing, methods),
            _ if wants_method => {
                return self.questions.push_back(Question { node, is_second_try: true });
            }
            Some(Facts::System { item, system }) => Ok(Found::System { item, system }),
            Some(Facts::Group { item, lints, source }) => self.add_group(node, item, lints, source),
            Some(Facts::Methods(methods)) => self.add_methods(node, methods),
            Some(Facts::Only(Kind::Present)) => Ok(self.in_place(node)),
            Some(Facts::Only(Kind::Missing)) if is_second_try => Err(unmarked_impl(listing)),
            Some(Facts::Only(Kind::Missing)) => Ok(Found::Unmarked),
            Some(Facts::Only(_)) => Ok(Found::Broken),
        };
        let found = self.errors.check(found).unwrap_or(Found::Unknown);
        match found {
            Found::Unknown => self.errors.lose(Part::Entry),
            Found::Unmarked | Found::Broken => self.errors.lose(Part::Call),
            Found::System { .. } | Found::Group { .. } | Found::Absent | Found::Present => {}
        }
        self.nodes[node].found = found;
    }

    /// A closure or a marker.
    fn in_place(&self, node: NodeId) -> Found {
        let Node { listing, parent, .. } = &self.nodes[node];
        let ListingKind::Closure(function) = &listing.kind else { return Found::Present };
        let name = function.system.name.clone();
        let group = parent.and_then(|group| self.nodes[group].item());
        let id = match group {
            Some(group) => format_ident!("{}_{}", group.id.0.ident, listing.name_in_module),
            None => format_ident!("closure_{}", quote!(#node).to_string()),
        };
        let package = group.map_or(Package::Local, |group| group.package.clone());
        let file = group.map_or_else(|| name.span().file(), |group| group.file.clone());
        let item = Item { id: ItemId(Name::new(id)), name, owner: None, package, file };
        Found::System { item, system: function.system.clone() }
    }

    fn check_group(&self, group: NodeId, item: &Item) -> Result<(), Mistake> {
        let span = self.nodes[group].listing.span();
        let name = &item.name;
        let outer: Vec<NodeId> = self.nodes.groups_around(group).collect();
        if outer.iter().filter_map(|&outer| self.nodes[outer].item()).any(|one| one.id == item.id) {
            let problem = format!("the group `{name}` contains itself");
            return Err(Mistake::new(span, problem, "remove it from this list"));
        }
        if outer.len() >= limits::GROUP_DEPTH {
            let problem = format!("groups nest more than {} deep here", limits::GROUP_DEPTH);
            return Err(Mistake::new(span, problem, "list the inner groups side by side"));
        }
        Ok(())
    }

    fn add_group(
        &mut self,
        group: NodeId,
        item: Item,
        lints: Lints,
        source: TokenTree,
    ) -> Result<Found, Mistake> {
        self.check_group(group, &item)?;
        let listing = &self.nodes[group].listing;
        if !listing.turbofish.is_empty() {
            let problem = format!("the group `{}` takes no type arguments", item.name);
            return Err(Mistake::new(listing.span(), problem, "remove them"));
        }
        // A group with a mistake has no list, so there is nothing to report.
        let (body, listings) = parse::group_body(source, &mut Errors::default());
        let mut members = Vec::new();
        for (name, mut member) in member_names(&listings).into_iter().zip(listings) {
            let outer = &self.nodes[group].listing;
            let module = path_as_module(outer, member.span());
            paths::qualify(&mut member, outer);
            reach_through_group(&mut member, module, name);
            member.label = format!("{}::{}", outer.label, member.label);
            members.push(self.ask(member, Some(group)));
        }
        Ok(Found::Group { item, members, body, lints })
    }

    /// A type that is listed by itself is the group of its systems.
    fn add_methods(&mut self, group: NodeId, methods: Methods) -> Result<Found, Mistake> {
        self.check_group(group, &methods.item)?;
        let system =
            |(item, system): (Item, System)| (item.name.clone(), Found::System { item, system });
        let absent = methods.absent.into_iter().map(|name| (name, Found::Absent));
        let mut members = Vec::new();
        for (name, found) in methods.systems.into_iter().map(system).chain(absent) {
            let outer = &self.nodes[group].listing;
            let mut listing = Listing::new(ListingKind::Method, name);
            listing.module = path_as_module(outer, listing.span());
            listing.owner_arguments = Listing::as_owner_arguments(&outer.turbofish);
            listing.written_arguments = Listing::as_owner_arguments(&outer.written_arguments);
            listing.label = format!("{}::{}", outer.label, listing.label);
            members.push(self.nodes.push(Node { listing, parent: Some(group), found }));
        }
        let entries = (0..members.len()).map(NodeId::from_index).map(Entry::Listing).collect();
        let body = GroupBody { entries, phases: Vec::new() };
        Ok(Found::Group { item: methods.item, members, body, lints: Lints::default() })
    }
}

/// Makes a group's member go by the `name` that it has in the group's `module`.
pub fn reach_through_group(member: &mut Listing, module: TokenStream, name: Ident) {
    // The group's crate has already evaluated these `cfg`s.
    member.cfgs.clear();
    match member.path.qualifiers().last() {
        // `name` is a module that shows the type.
        Some(owner) if matches!(member.kind, ListingKind::Method) => {
            let owner = &owner.ident;
            member.module = quote_spanned!(owner.span()=> #module #name::#owner::);
        }
        _ => {
            member.module = module;
            member.name_in_module = name;
        }
    }
}

fn pick_method(listing: &Listing, methods: Methods) -> Result<Found, Mistake> {
    let Methods { mut systems, absent, .. } = methods;
    let wanted = listing.path.last();
    if let Some(position) = systems.iter().position(|(item, _)| item.name == *wanted) {
        let (item, system) = systems.swap_remove(position);
        return Ok(Found::System { item, system });
    }
    let help = match suggest::nearest(&wanted.text, systems.iter().map(|(one, _)| &*one.name.text))
    {
        _ if absent.contains(wanted) => "its `#[cfg]` is off; put the same on this entry".into(),
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("add `#[system]` above `fn {wanted}`"),
    };
    Err(Mistake::new(wanted.span(), format!("`{}` is not a system", listing.path), help))
}

fn other_format(listing: &Listing) -> Mistake {
    let problem = format!("`{}` was compiled with another version of `phases`", listing.label);
    let help = "make its crate and this one depend on the same version; `cargo tree --duplicates` shows both";
    Mistake::new(listing.span(), problem, help)
}

fn unmarked_impl(listing: &Listing) -> Mistake {
    let name = listing.path.last();
    let help = format!("put `#[system]` above `fn {name}`, and above the `impl` that it is in");
    Mistake::new(name.span(), format!("`{}` is not a system", listing.path), help)
}
