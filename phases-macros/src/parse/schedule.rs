//! The input of `schedule!`: a struct whose fields are keys.

use proc_macro2::{Span, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Generics, Token, braced, token};

use super::entries::ListParser;
use super::keys::{self, Key};
use super::{brackets, lints, list, name};
use crate::errors::{Errors, Part, refuse};
use crate::model::{Listing, Options, Schedule};
use crate::suggest;

const HELP: &str = "write `struct GameLoop { state: Game, systems: [a, b] }`";

/// The struct before its keys have been read.
struct Outline {
    schedule: Schedule,
    keys: TokenStream,
    after_struct: TokenStream,
}

/// The schedule and its listings, or `None` if not even the struct's name could be read.
pub fn schedule(tokens: TokenStream, errors: &mut Errors) -> Option<(Schedule, Vec<Listing>)> {
    let Outline { mut schedule, keys, after_struct } = errors.check(outline.parse2(tokens))?;
    if let Some(extra) = after_struct.into_iter().next() {
        let help = "one `schedule!` declares one struct";
        errors.at(extra.span(), "unexpected tokens after the struct", help);
    }
    remove_derives(&mut schedule.attrs, errors);

    let mut parser = ListParser::default();
    let mut given: Vec<Key> = Vec::new();
    list::each_item(keys, Part::Key, errors, &mut |input, errors| {
        let (key, span) = key(input, &given, errors)?;
        given.push(key);
        let colon: Option<Token![:]> = input.parse()?;
        if colon.is_none() || input.is_empty() || input.peek(Token![,]) {
            let problem = format!("expected `:` and a value after `{key}`");
            return refuse(span, problem, format!("write `{key}: …`"));
        }
        if key == Key::Systems {
            schedule.entries = parser.read(brackets(input, "systems: [a, b]")?, errors);
            return Ok(());
        }
        keys::read_value(key, span, input, &mut schedule.options, errors)
    });

    if !errors.may_have_lost(Part::Key) {
        check_required(&schedule, &given, errors);
    }
    // rustc can take very long over the levels that are within the limit.
    if parser.is_too_deep {
        schedule.entries.clear();
    }
    Some((schedule, parser.listings.into_iter().collect()))
}

fn outline(input: ParseStream<'_>) -> syn::Result<Outline> {
    let mut attrs = input.call(Attribute::parse_outer)?;
    lints::relax_expectations(&mut attrs);
    let vis = input.parse()?;
    if input.parse::<Option<Token![struct]>>()?.is_none() {
        return refuse(input.span(), "expected `struct`", HELP);
    }
    let name = name(input, "the schedule's name", HELP)?;
    let mut generics: Generics = input.parse()?;
    generics.where_clause = input.parse()?;
    if !input.peek(token::Brace) {
        return refuse(name.span(), "expected braces after the schedule's name", HELP);
    }
    let keys;
    braced!(keys in input);
    let schedule = Schedule {
        lints: lints::among(&attrs),
        attrs,
        vis,
        name,
        generics,
        options: Options::default(),
        entries: Vec::new(),
    };
    Ok(Outline { schedule, keys: keys.parse()?, after_struct: input.parse()? })
}

fn remove_derives(attrs: &mut Vec<Attribute>, errors: &mut Errors) {
    for derive in attrs.extract_if(.., |attr| attr.path().is_ident("derive")) {
        let help = "it is `Clone`, `Debug`, `Default`, `Eq` and `Hash` already; the `serde` feature adds the rest";
        let span = derive.path().segments[0].ident.span();
        errors.at(span, "a schedule cannot derive traits", help);
    }
}

/// Reads a key. A typo is reported and then taken for the key that was probably meant.
fn key(input: ParseStream<'_>, given: &[Key], errors: &mut Errors) -> syn::Result<(Key, Span)> {
    let written = name(input, "a key", HELP)?;
    let span = written.span();
    if let Some(key) = Key::from_word(&written.text) {
        if given.contains(&key) {
            return refuse(span, format!("`{key}` is given twice"), "remove one");
        }
        return Ok((key, span));
    }
    let problem = format!("unknown key `{written}`");
    let help = suggest::choose(&written.text, "keys", Key::WORDS);
    let is_free = |word: &&str| given.iter().all(|key| key.word() != *word);
    let nearest = suggest::nearest(&written.text, Key::WORDS.iter().copied().filter(is_free));
    let Some(meant) = nearest.and_then(Key::from_word) else {
        return refuse(span, problem, help);
    };
    errors.at(span, problem, help);
    Ok((meant, span))
}

fn check_required(schedule: &Schedule, given: &[Key], errors: &mut Errors) {
    for (key, example) in [(Key::State, "Game"), (Key::Systems, "[a, b]")] {
        if !given.contains(&key) {
            let problem = format!("this schedule has no `{key}`");
            errors.at(schedule.name.span(), problem, format!("add `{key}: {example},`"));
        }
    }
}
