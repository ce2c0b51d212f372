//! The input of `schedule!`.

use phases_core::__private::MAX_RATE;
use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, Generics, LitBool, Token, Type, braced, token};

use super::entries::Lists;
use super::phases::own_phase;
use super::{brackets, count, list, name, place, verbatim};
use crate::errors::{Errors, refuse};
use crate::model::{Keyed, Listing, Name, Options, Place, Root, Schedule};
use crate::{limits, suggest};

const KEYS: [&str; 12] = [
    "state",
    "systems",
    "host",
    "target",
    "error",
    "rate",
    "max_steps",
    "explicit_order",
    "outputs",
    "join",
    "phases",
    "profile",
];
const SHAPE: &str = "write `struct GameLoop { state: Game, systems: [a, b] }`";

/// The schedule and its listings, or `None` if not even the struct's name could be read.
pub fn schedule(tokens: TokenStream, errors: &mut Errors) -> Option<(Schedule, Vec<Listing>)> {
    let (mut schedule, body, rest) = errors.check(header.parse2(tokens))?;
    if let Some(extra) = rest.into_iter().next() {
        errors.at(
            extra.span(),
            "unexpected tokens after the struct",
            "one `schedule!` declares one struct",
        );
    }
    schedule.attrs.retain(|attr| {
        let derive = attr.path().get_ident().filter(|word| *word == "derive");
        if let Some(word) = derive {
            let help = "it is `Clone`, `Debug`, `Default`, `Eq` and `Hash` already; the `serde` feature adds the rest";
            errors.at(word.span(), "a schedule cannot derive traits", help);
        }
        derive.is_none()
    });

    let mut lists = Lists::default();
    let mut seen: Vec<&str> = Vec::new();
    let whole = list(body, errors, |input, errors| {
        let written = name(input, "a key", SHAPE)?;
        let unused = KEYS.into_iter().filter(|key| !seen.contains(key));
        let key = match KEYS.into_iter().find(|key| *key == written.text) {
            Some(key) if seen.contains(&key) => {
                return refuse(written.span(), format!("`{key}` is given twice"), "remove one");
            }
            Some(key) => key,
            None => {
                let (problem, help) = (
                    format!("unknown key `{written}`"),
                    suggest::choose(&written.text, "keys", &KEYS),
                );
                let Some(meant) = suggest::nearest(&written.text, unused) else {
                    return refuse(written.span(), problem, help);
                };
                errors.at(written.span(), problem, help);
                meant
            }
        };
        seen.push(key);
        if input.parse::<Option<Token![:]>>()?.is_none()
            || input.is_empty()
            || input.peek(Token![,])
        {
            return refuse(
                written.span(),
                format!("expected `:` and a value after `{key}`"),
                format!("write `{key}: …`"),
            );
        }
        if key == "systems" {
            schedule.entries = lists.read(brackets(input, "systems: [a, b]")?, errors);
            return Ok(());
        }
        let result = option(key, written.span(), input, &mut schedule.options, errors);
        // A bad number hides nothing that the later stages would miss.
        if matches!(key, "rate" | "max_steps")
            && result.is_err()
            && (input.is_empty() || input.peek(Token![,]))
        {
            errors.check(result);
            return Ok(());
        }
        result
    });

    let (options, span) = (&mut schedule.options, schedule.name.span());
    if whole {
        for (key, example) in [("state", "Game"), ("systems", "[a, b]")] {
            if !seen.contains(&key) {
                errors.at(
                    span,
                    format!("this schedule has no `{key}`"),
                    format!("add `{key}: {example},`"),
                );
            }
        }
        match (&options.join, lists.first_parallel) {
            (None, Some(span)) => {
                errors.at(
                    span,
                    "`parallel` needs something to fork with",
                    "add `join: rayon::join,` to the schedule",
                );
            }
            (Some(join), None) if !lists.incomplete => {
                let help = "put systems in `parallel { a, b }`, or remove `join`";
                errors.at(join.key.span(), "`join` does nothing without a `parallel` block", help);
            }
            _ => {}
        }
    }
    options.incomplete |= !whole || lists.incomplete;
    schedule.blocks = lists.blocks;
    Some((schedule, lists.listings))
}

/// The struct with nothing in it yet, what is between its braces, and what follows.
fn header(input: ParseStream<'_>) -> syn::Result<(Schedule, TokenStream, TokenStream)> {
    let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
    if input.parse::<Option<Token![struct]>>()?.is_none() {
        return refuse(input.span(), "expected `struct`", SHAPE);
    }
    let name = name(input, "the schedule's name", SHAPE)?;
    let mut generics: Generics = input.parse()?;
    generics.where_clause = input.parse()?;
    if !input.peek(token::Brace) {
        return refuse(name.span(), "expected braces after the schedule's name", SHAPE);
    }
    let body;
    braced!(body in input);
    let (options, entries, blocks) = Default::default();
    Ok((
        Schedule { attrs, vis, name, generics, options, entries, blocks },
        body.parse()?,
        input.parse()?,
    ))
}

fn option(
    key: &str,
    span: Span,
    input: ParseStream<'_>,
    options: &mut Options,
    errors: &mut Errors,
) -> syn::Result<()> {
    let keyed = |value: TokenStream| Some(Keyed { key: syn::Ident::new(key, span), value });
    let borrowed_type = || {
        if input.peek(Token![&]) {
            let help = format!("the methods borrow the {key}; give the type without the reference");
            return refuse(input.span(), format!("`{key}` cannot be a reference"), help);
        }
        verbatim(input, |input| input.parse::<Type>()).map(keyed)
    };
    match key {
        "state" => options.state = borrowed_type()?,
        "host" => options.host = borrowed_type()?,
        "target" => options.target = borrowed_type()?,
        "error" => options.error = keyed(verbatim(input, |input| input.parse::<Type>())?),
        "join" => options.join = keyed(verbatim(input, |input| input.parse::<Expr>())?),
        "rate" => {
            options.rate =
                Some(count(input, key, MAX_RATE, "it is the number of steps a second, such as 60")?)
        }
        "max_steps" => {
            options.max_steps =
                Some(count(input, key, u32::MAX, "it is the most steps that one frame may run")?);
        }
        "explicit_order" if input.peek(LitBool) => {
            options.explicit_order = input.parse::<LitBool>()?.value
        }
        "explicit_order" => {
            return refuse(
                input.span(),
                "expected `true` or `false`",
                "write `explicit_order: true`",
            );
        }
        "outputs" => {
            options.incomplete |=
                !list(brackets(input, "outputs: [sounds]")?, errors, |input, _| {
                    let (span, segments) = (input.span(), place::segments(input)?);
                    options.outputs.push(Place { root: Root::State, segments, span });
                    Ok(())
                });
        }
        "phases" => {
            options.incomplete |=
                !list(brackets(input, "phases: [Shadows before Render]")?, errors, |input, _| {
                    own_phase(input).map(|phase| options.phases.push(phase))
                });
            if let Some(extra) = options.phases.get(limits::OWN_PHASES) {
                let problem =
                    format!("a schedule can declare at most {} phases", limits::OWN_PHASES);
                errors.at(
                    extra.name.span(),
                    problem,
                    "order systems within a phase with `before` and `after`",
                );
                options.phases.truncate(limits::OWN_PHASES);
                options.incomplete = true;
            }
        }
        _ => {
            let words = if input.peek(token::Bracket) {
                brackets(input, "")?
            } else {
                input.parse::<TokenTree>()?.into()
            };
            list(words, errors, |input, _| {
                profiler(
                    &name(
                        input,
                        "a profiler",
                        "write `profile: timings`, `scopes` or `[timings, scopes]`",
                    )?,
                    options,
                )
            });
        }
    }
    Ok(())
}

fn profiler(word: &Name, options: &mut Options) -> syn::Result<()> {
    let chosen = match &*word.text {
        "timings" => &mut options.timings,
        "scopes" => &mut options.scopes,
        other => {
            let help = suggest::choose(other, "profilers", &["timings", "scopes"]);
            return refuse(word.span(), format!("unknown profiler `{word}`"), help);
        }
    };
    match chosen.replace(word.span()) {
        Some(_) => refuse(word.span(), format!("`{word}` is given twice"), "remove one"),
        None => Ok(()),
    }
}
