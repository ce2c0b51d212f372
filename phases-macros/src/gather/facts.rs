//! The facts that a companion holds. They have no paths, so they mean the same in every crate.
//!
//! ```text
//! (system "package crate 3" id name (order) (after (a b) before_optional (c)) (field_mut name each_ref name (place)))
//! (fallible …the same…)
//! (group "package crate 3" id name ([lint] [lint]) [entries as written])
//! (methods "package crate 3" id name [(system …) (fallible …)] (names of those that are off))
//! (broken)  (unknown)  (absent)  (present)  (missing)
//! ```
//!
//! rustc copies all facts so far at each call of a companion, so they have as few tokens as they
//! can. A plugin may have been built with another version of this crate, so the string ends in the
//! number of the format. Raise [`FORMAT`] with any change to the facts, or to what they mean.

use proc_macro2::{Delimiter, Group as Brackets, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::companion::this_crate;
use crate::model::{
    Constraint, Group, Hazard, Item, ItemId, Lints, Name, NamePath, Package, Param, Passing, Role,
    Side, System,
};
use crate::parse;
use crate::tokens::{inside, respan};
use crate::words::words;

words! {
    /// The first word of the facts.
    pub enum Kind {
        System = "system",
        Fallible = "fallible",
        Group = "group",
        /// The systems of an `impl`.
        Methods = "methods",
        /// A system whose mistake has been reported.
        Broken = "broken",
        /// A group or an `impl` whose mistake has been reported.
        Unknown = "unknown",
        /// An entry whose `#[cfg]` is off.
        Absent = "absent",
        /// A closure or a marker whose `#[cfg]` is on.
        Present = "present",
        /// Nothing but the fallback answered to the path.
        Missing = "missing",
    }
}

const FORMAT: u32 = 3;
const OPTIONAL: &str = "optional";
const TRUSTED: &str = "trusted";

impl Kind {
    /// The facts that are nothing but this word.
    pub fn facts(self) -> TokenStream {
        parenthesized([word(&[self.word()])]).into()
    }

    pub fn of(facts: &TokenStream) -> Option<Self> {
        Self::from_word(&facts.clone().into_iter().next()?.to_string())
    }
}

pub(super) enum Facts {
    System { item: Item, system: System },
    Group { item: Item, lints: Lints, source: TokenTree },
    Methods(Methods),
    Only(Kind),
}

pub(super) struct Methods {
    pub item: Item,
    pub systems: Vec<(Item, System)>,
    /// The methods whose `#[cfg]` is off.
    pub absent: Vec<Name>,
}

/// The crate being compiled and the format, as one token.
pub(super) fn origin() -> Literal {
    Literal::string(&format!("{} {FORMAT}", this_crate()))
}

/// Several words as one token.
fn word(parts: &[&str]) -> TokenTree {
    Ident::new(&parts.join("_"), Span::call_site()).into()
}

fn parenthesized(tokens: impl IntoIterator<Item = TokenTree>) -> TokenTree {
    Brackets::new(Delimiter::Parenthesis, tokens.into_iter().collect()).into()
}

fn token(name: &Name) -> TokenTree {
    name.ident.clone().into()
}

pub fn system_facts(id: &Ident, system: &System) -> TokenStream {
    let kind = if system.is_fallible { Kind::Fallible } else { Kind::System };
    let facts = [
        word(&[kind.word()]),
        origin().into(),
        id.clone().into(),
        token(&system.name),
        parenthesized(system.order.iter().map(token)),
        parenthesized(system.constraints.iter().flat_map(constraint_facts)),
        parenthesized(system.params.iter().flat_map(param_facts)),
    ];
    parenthesized(facts).into()
}

fn constraint_facts(constraint: &Constraint) -> [TokenTree; 2] {
    let mut words = vec![constraint.side.word()];
    if constraint.is_optional {
        words.push(OPTIONAL);
    }
    [word(&words), parenthesized(constraint.other.0.iter().map(token))]
}

/// The place is left out when it is simply the parameter's name.
fn param_facts(param: &Param) -> Vec<TokenTree> {
    let mut words = vec![param.role.word(), param.passing.word()];
    words.extend(param.hazard.map(Hazard::word));
    if param.is_trusted {
        words.push(TRUSTED);
    }
    let mut facts = vec![word(&words), token(&param.name)];
    let segments = &param.segments[..];
    let is_its_name = matches!(segments, [only] if only.as_field() == Some(&param.name));
    if param.role != Role::Field || !is_its_name {
        facts.push(parenthesized(segments.iter().map(|segment| segment.token.clone())));
    }
    facts
}

pub fn group_facts(id: &Ident, group: &Group) -> TokenStream {
    let krate = origin();
    let name = &group.name.ident;
    let source = &group.source;
    let lints = &group.lints.0;
    quote!((group #krate #id #name (#([#lints])*) #source))
}

pub fn methods_facts(id: &Ident, name: &Name, systems: &[&System], absent: &[Name]) -> TokenStream {
    let krate = origin();
    let name = &name.ident;
    let facts =
        |system: &&System| system_facts(&format_ident!("{id}_{}", system.name.text), system);
    let systems = systems.iter().map(facts);
    let absent = absent.iter().map(token);
    quote!((methods #krate #id #name [#(#systems)*] (#(#absent)*)))
}

/// One token stream for each listing, with chunks undone.
pub fn flatten(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<TokenStream> {
    let mut facts = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = token else { continue };
        if group.delimiter() == Delimiter::Parenthesis {
            facts.push(group.stream());
        } else {
            facts.extend(flatten(group.stream()));
        }
    }
    facts
}

/// The system that the facts are of, if they are of a function.
pub fn system_of(facts: TokenStream) -> Option<System> {
    match decode(facts, Span::call_site(), &origin().to_string())? {
        Facts::System { system, .. } => Some(system),
        _ => None,
    }
}

/// Reads the facts that answer the entry at `entry`. `local_crate` is [`origin`] as text.
/// `None` if the facts are in another format.
pub(super) fn decode(facts: TokenStream, entry: Span, local_crate: &str) -> Option<Facts> {
    let mut tokens = facts.into_iter();
    let kind = Kind::from_word(&tokens.next()?.to_string())?;
    if !matches!(kind, Kind::System | Kind::Fallible | Kind::Group | Kind::Methods) {
        return Some(Facts::Only(kind));
    }
    let krate = tokens.next()?.to_string();
    if krate.rsplit(' ').next() != local_crate.rsplit(' ').next() {
        return None;
    }
    let decoder = Decoder { entry, is_local: krate == local_crate };
    let id = ItemId(decoder.name(tokens.next()?)?);
    let name = tokens.next()?;
    let (file, name) = (name.span().file(), decoder.name(name)?);
    let item = Item { id, name, owner: None, package: package(&krate, local_crate), file };
    if kind == Kind::Methods {
        let mut systems = Vec::new();
        for facts in flatten(inside(tokens.next()?)?) {
            if let Facts::System { item: method, system } = decode(facts, entry, local_crate)? {
                systems.push((Item { owner: Some(item.name.clone()), ..method }, system));
            }
        }
        let absent = decoder.names(tokens.next()?)?;
        return Some(Facts::Methods(Methods { item, systems, absent }));
    }
    if kind == Kind::Group {
        let lints = Lints(inside(tokens.next()?)?.into_iter().filter_map(inside).collect());
        let source =
            respan(tokens.next()?.into(), &|token| decoder.span(token)).into_iter().next()?;
        return Some(Facts::Group { item, lints, source });
    }
    let system = System {
        name: item.name.clone(),
        order: decoder.names(tokens.next()?)?.pop(),
        constraints: decoder.constraints(inside(tokens.next()?)?)?,
        params: decoder.params(inside(tokens.next()?)?)?,
        is_fallible: kind == Kind::Fallible,
    };
    Some(Facts::System { item, system })
}

fn package(krate: &str, local_crate: &str) -> Package {
    let name = krate.split(' ').next().unwrap_or_default();
    if local_crate.split(' ').next() == Some(name) {
        Package::Local
    } else {
        Package::Other(name.into())
    }
}

/// Gives tokens spans that errors can use. Those of this crate stay where they were written, and
/// those of another crate move to the entry.
struct Decoder {
    entry: Span,
    is_local: bool,
}

impl Decoder {
    fn span(&self, token: &TokenTree) -> Span {
        if self.is_local { self.entry.located_at(token.span()) } else { self.entry }
    }

    fn moved(&self, mut token: TokenTree) -> TokenTree {
        token.set_span(self.span(&token));
        token
    }

    fn name(&self, token: TokenTree) -> Option<Name> {
        match self.moved(token) {
            TokenTree::Ident(ident) => Some(Name::new(ident)),
            _ => None,
        }
    }

    fn names(&self, list: TokenTree) -> Option<Vec<Name>> {
        inside(list)?.into_iter().map(|token| self.name(token)).collect()
    }

    fn constraints(&self, facts: TokenStream) -> Option<Vec<Constraint>> {
        let mut tokens = facts.into_iter();
        let mut constraints = Vec::new();
        while let Some(words) = tokens.next() {
            let words = words.to_string();
            let path = self.names(tokens.next()?).filter(|path| !path.is_empty())?;
            constraints.push(Constraint {
                side: words.split('_').find_map(Side::from_word)?,
                other: NamePath(path),
                is_optional: words.ends_with(OPTIONAL),
            });
        }
        Some(constraints)
    }

    fn params(&self, facts: TokenStream) -> Option<Vec<Param>> {
        let mut tokens = facts.into_iter().peekable();
        let mut params = Vec::new();
        while let Some(words) = tokens.next() {
            let name = self.name(tokens.next()?)?;
            let path = tokens.next_if(|token| matches!(token, TokenTree::Group(_)));
            params.push(self.param(&words.to_string(), name, path)?);
        }
        Some(params)
    }

    fn param(&self, words: &str, name: Name, path: Option<TokenTree>) -> Option<Param> {
        let segments = match path {
            Some(path) => {
                let tokens = inside(path)?.into_iter();
                tokens.map(|token| parse::segment(self.moved(token))).collect::<Option<_>>()?
            }
            None => vec![parse::field_named_by(&name)?],
        };
        let is_trusted = words.ends_with(TRUSTED);
        let mut words = words.split('_');
        let role = Role::from_word(words.next()?)?;
        Some(Param {
            segments,
            name,
            role,
            passing: Passing::from_word(words.next()?)?,
            hazard: words.find_map(Hazard::from_word),
            is_trusted,
        })
    }
}
