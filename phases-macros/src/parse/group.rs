//! The input of `group!`.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Token};

use super::entries::Lists;
use super::{brackets, first_span, name, place};
use crate::errors::{Errors, refuse};
use crate::model::{Group, Listing};

const SHAPE: &str = "pub all: [a, b]";

/// `None` if not even the group's name could be read.
pub fn group(tokens: TokenStream, errors: &mut Errors) -> Option<Group> {
    let header = |input: ParseStream<'_>| {
        let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let name = name(input, "the group's name", &format!("write `{SHAPE}`"))?;
        Ok((
            Group { attrs, vis, name, members: Vec::new(), list: TokenStream::new() },
            input.parse()?,
        ))
    };
    let (mut group, rest) = errors.check(header.parse2(tokens))?;
    let body = |input: ParseStream<'_>| {
        if input.parse::<Option<Token![:]>>()?.is_none() {
            return refuse(
                group.name.span(),
                "expected `:` after the group's name",
                format!("write `{SHAPE}`"),
            );
        }
        let list = brackets(input, SHAPE)?;
        input.parse::<Option<Token![,]>>()?;
        if !input.is_empty() {
            return refuse(
                input.span(),
                "unexpected tokens after the list",
                "one `group!` declares one group",
            );
        }
        Ok(list)
    };
    group.list = errors.check(body.parse2(rest)).unwrap_or_default();
    group.members = members(group.list.clone(), errors);
    Some(group)
}

pub fn members(list: TokenStream, errors: &mut Errors) -> Vec<Listing> {
    let mut lists = Lists::default();
    lists.read(list, errors);
    if let Some(span) = lists.blocks.first().map(|block| block.span).or(lists.first_parallel) {
        let help = "a group does not know the game's state; put the block around the group, in `schedule!`";
        errors.at(span, "a group cannot hold blocks", help);
    }
    for member in &lists.listings {
        if !member.turbofish.is_empty() {
            let help = "let the fields decide them, or wrap the system in one that names them";
            errors.at(
                first_span(&member.turbofish),
                "a group cannot give a system's type arguments",
                help,
            );
        }
        for binding in &member.bindings {
            errors.check(place::require_fixed(&binding.segments));
        }
    }
    lists.listings
}
