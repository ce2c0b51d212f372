//! The input of `group!`.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Token};

use super::entries::ListParser;
use super::{brackets, lints, name, place};
use crate::errors::{Errors, refuse};
use crate::model::{ConditionKind, Entry, Group, Header, Listing, Name};
use crate::tokens::first_span;

const EXAMPLE: &str = "pub all: [a, b]";

/// `None` if not even the group's name could be read.
pub fn group(tokens: TokenStream, errors: &mut Errors) -> Option<Group> {
    let (mut group, rest) = errors.check(header.parse2(tokens))?;
    let read_list = |input: ParseStream<'_>| list(input, &group.name);
    group.list = errors.check(read_list.parse2(rest)).unwrap_or_default();
    group.members = members(group.list.clone(), errors);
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
        members: Vec::new(),
        list: TokenStream::new(),
    };
    Ok((group, input.parse()?))
}

fn list(input: ParseStream<'_>, group: &Name) -> syn::Result<TokenStream> {
    if input.parse::<Option<Token![:]>>()?.is_none() {
        let help = format!("write `{EXAMPLE}`");
        return refuse(group.span(), "expected `:` after the group's name", help);
    }
    let list = brackets(input, EXAMPLE)?;
    input.parse::<Option<Token![,]>>()?;
    if !input.is_empty() {
        let help = "one `group!` declares one group";
        return refuse(input.span(), "unexpected tokens after the list", help);
    }
    Ok(list)
}

pub fn members(list: TokenStream, errors: &mut Errors) -> Vec<Listing> {
    let mut parser = ListParser::default();
    let entries = parser.read(list, errors);
    let around =
        "a group does not know the game's state; put the block around the group, in `schedule!`";
    let first_block = entries.iter().find_map(|entry| match entry {
        Entry::Block(block) => Some((block.span, Some(&block.header))),
        Entry::Parallel(span, _) => Some((*span, None)),
        Entry::Listing(_) | Entry::Transition(..) => None,
    });
    match first_block {
        Some((span, Some(Header::Condition { kind: ConditionKind::Scale, .. }))) => {
            let help =
                "a group does not know the game's state; put it on the group, in `schedule!`";
            errors.at(span, "a member of a group cannot have `#[scale]`", help);
        }
        Some((span, _)) => errors.at(span, "a group cannot hold blocks", around),
        None => {}
    }
    for member in parser.listings.iter() {
        let type_arguments = member.type_arguments();
        if !type_arguments.is_empty() {
            let problem = "a group cannot give a system's type arguments";
            let help = "let the fields decide them, or wrap the system in one that names them";
            errors.at(first_span(&type_arguments), problem, help);
        }
        for rebinding in &member.rebindings {
            errors.check(place::require_fixed(&rebinding.segments));
        }
    }
    parser.listings.into_iter().collect()
}
