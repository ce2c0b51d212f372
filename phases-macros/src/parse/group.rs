//! The input of `group!`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Token, token};

use super::entries::ListParser;
use super::phases::own_phases;
use super::{brackets, lints, list, name};
use crate::errors::{Errors, Part, refuse};
use crate::model::{Group, GroupBody, Listing, Name};
use crate::suggest;
use crate::words::words;

const EXAMPLE: &str = "pub all: [a, b]";

words! {
    enum Key {
        Phases = "phases",
        Systems = "systems",
    }
}

/// `None` if not even the group's name could be read.
pub fn group(tokens: TokenStream, errors: &mut Errors) -> Option<Group> {
    let (mut group, rest) = errors.check(header.parse2(tokens))?;
    let read_source = |input: ParseStream<'_>| source(input, &group.name);
    if let Some(source) = errors.check(read_source.parse2(rest)) {
        (group.body, group.members) = group_body(source.clone(), errors);
        group.source = source;
    }
    Some(group)
}

/// The group with no members yet, and the tokens after its name.
fn header(input: ParseStream<'_>) -> syn::Result<(Group, TokenStream)> {
    let mut attrs = input.call(Attribute::parse_outer)?;
    lints::relax_expectations(&mut attrs);
    let group = Group {
        lints: lints::unconditional(&attrs),
        attrs,
        vis: input.parse()?,
        name: name(input, "the group's name", &format!("write `{EXAMPLE}`"))?,
        body: GroupBody::default(),
        members: Vec::new(),
        source: proc_macro2::Group::new(Delimiter::Bracket, TokenStream::new()).into(),
    };
    Ok((group, input.parse()?))
}

fn source(input: ParseStream<'_>, group: &Name) -> syn::Result<TokenTree> {
    let help = format!("write `{EXAMPLE}`");
    if input.parse::<Option<Token![:]>>()?.is_none() {
        return refuse(group.span(), "expected `:` after the group's name", help);
    }
    if !input.peek(token::Bracket) && !input.peek(token::Brace) {
        return refuse(input.span(), "expected a list in square brackets", help);
    }
    let source = input.step(|cursor| {
        let (inside, delimiter, span, rest) = cursor.any_group().ok_or(cursor.error(""))?;
        let mut source = proc_macro2::Group::new(delimiter, inside.token_stream());
        source.set_span(span.join());
        Ok((source.into(), rest))
    })?;
    input.parse::<Option<Token![,]>>()?;
    if !input.is_empty() {
        let help = "one `group!` declares one group";
        return refuse(input.span(), "unexpected tokens after the list", help);
    }
    Ok(source)
}

/// Reads `[entries]` or `{ phases: […], systems: [entries] }`. Returns the members too.
pub fn group_body(source: TokenTree, errors: &mut Errors) -> (GroupBody, Vec<Listing>) {
    let mut parser = ListParser::default();
    let mut body = GroupBody::default();
    match source {
        TokenTree::Group(keys) if keys.delimiter() == Delimiter::Brace => {
            let mut given = Vec::new();
            list::each_item(keys.stream(), Part::Key, errors, &mut |input, errors| {
                match key(input, &mut given)? {
                    Key::Phases => body.phases = own_phases(input, errors)?,
                    Key::Systems => {
                        body.entries =
                            parser.read_group(brackets(input, "systems: [a, b]")?, errors)
                    }
                }
                Ok(())
            });
            if !given.contains(&Key::Systems) && !errors.may_have_lost(Part::Key) {
                errors.at(keys.span(), "this group has no `systems`", "add `systems: [a, b],`");
            }
        }
        TokenTree::Group(list) => body.entries = parser.read_group(list.stream(), errors),
        _ => {}
    }
    (body, parser.listings.into_iter().collect())
}

/// Reads a key and its colon.
fn key(input: ParseStream<'_>, given: &mut Vec<Key>) -> syn::Result<Key> {
    let help = "write `{ phases: […], systems: [a, b] }`, or only the systems in square brackets";
    let word = name(input, "`phases` or `systems`", help)?;
    if input.parse::<Option<Token![:]>>()?.is_none() {
        return refuse(word.span(), format!("expected `:` and a list after `{word}`"), help);
    }
    let Some(key) = Key::from_word(&word.text) else {
        let help = suggest::choose(&word.text, "keys of a group", Key::WORDS);
        return refuse(word.span(), format!("unknown key `{word}`"), help);
    };
    if given.contains(&key) {
        return refuse(word.span(), format!("`{key}` is given twice"), "remove one");
    }
    given.push(key);
    Ok(key)
}
