//! The keys of a schedule, and the values of all but `systems`.

use phases_core::__private::MAX_RATE;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Expr, LitBool, Token, Type, token};

use super::phases::{check_count, constant, own_phases};
use super::{brackets, list, name, place, tokens_of};
use crate::errors::{Errors, Part, refuse};
use crate::model::{Constant, Keyed, Options};
use crate::suggest;
use crate::tokens::keep_precedence;
use crate::words::words;

words! {
    pub(super) enum Key {
        State = "state",
        Systems = "systems",
        Host = "host",
        Target = "target",
        Error = "error",
        Rate = "rate",
        MaxSteps = "max_steps",
        ExplicitOrder = "explicit_order",
        Outputs = "outputs",
        Join = "join",
        Simd = "simd",
        Phases = "phases",
        Profile = "profile",
        Observe = "observe",
    }
}

words! {
    enum Profiler {
        Timings = "timings",
        Scopes = "scopes",
    }
}

/// Reads the value of `key`, which the user wrote at `span`, into `options`.
pub(super) fn read_value(
    key: Key,
    span: Span,
    input: ParseStream<'_>,
    options: &mut Options,
    errors: &mut Errors,
) -> syn::Result<()> {
    let keyed = |value: TokenStream| Some(Keyed { key: Ident::new(key.word(), span), value });
    match key {
        Key::State => options.state = keyed(borrowed_type(key, input)?),
        Key::Host => options.host = keyed(borrowed_type(key, input)?),
        Key::Target => options.target = keyed(borrowed_type(key, input)?),
        Key::Error => options.error = keyed(tokens_of::<Type>(input)?),
        Key::Join => options.join = keyed(keep_precedence(tokens_of::<Expr>(input)?)),
        Key::Simd => options.simd = keyed(keep_precedence(tokens_of::<Expr>(input)?)),
        Key::Rate => {
            let help = "it is the number of steps a second, such as 60";
            options.rate = count(key, MAX_RATE, help, input, errors)?;
        }
        Key::MaxSteps => {
            let help = "it is the most steps that one frame may run";
            options.max_steps = count(key, u32::MAX, help, input, errors)?;
        }
        Key::ExplicitOrder => options.explicit_order = boolean(key, input)?,
        Key::Observe => options.observe = boolean(key, input)?,
        Key::Outputs => {
            let queues = brackets(input, "outputs: [sounds]")?;
            options.outputs = list::items(queues, Part::Key, errors, place::segments);
        }
        Key::Phases => options.phases = own_phases(input, errors)?,
        Key::Profile => profilers(input, options, errors)?,
        // `ListParser` reads the entries.
        Key::Systems => {}
    }
    Ok(())
}

fn borrowed_type(key: Key, input: ParseStream<'_>) -> syn::Result<TokenStream> {
    if input.peek(Token![&]) {
        let help = format!("the methods borrow the {key}; give the type without the reference");
        return refuse(input.span(), format!("`{key}` cannot be a reference"), help);
    }
    tokens_of::<Type>(input)
}

/// `None` if the number is out of range. No later check needs it, so that is not a lost key.
fn count(
    key: Key,
    most: u32,
    help: &str,
    input: ParseStream<'_>,
    errors: &mut Errors,
) -> syn::Result<Option<Constant>> {
    let constant = constant(input)?;
    Ok(errors.check(check_count(constant, key.word(), most, help)))
}

fn boolean(key: Key, input: ParseStream<'_>) -> syn::Result<bool> {
    if !input.peek(LitBool) {
        return refuse(input.span(), "expected `true` or `false`", format!("write `{key}: true`"));
    }
    Ok(input.parse::<LitBool>()?.value)
}

fn profilers(
    input: ParseStream<'_>,
    options: &mut Options,
    errors: &mut Errors,
) -> syn::Result<()> {
    let words = if input.peek(token::Bracket) {
        brackets(input, "profile: [timings, scopes]")?
    } else {
        input.parse::<TokenTree>()?.into()
    };
    list::each_item(words, Part::Key, errors, &mut |input, _| {
        let help = "write `profile: timings`, `scopes` or `[timings, scopes]`";
        let word = name(input, "a profiler", help)?;
        let setting = match Profiler::from_word(&word.text) {
            Some(Profiler::Timings) => &mut options.timings,
            Some(Profiler::Scopes) => &mut options.scopes,
            None => {
                let help = suggest::choose(&word.text, "profilers", Profiler::WORDS);
                return refuse(word.span(), format!("unknown profiler `{word}`"), help);
            }
        };
        if setting.is_some() {
            return refuse(word.span(), format!("`{word}` is given twice"), "remove one");
        }
        *setting = Some(word.span());
        Ok(())
    });
    Ok(())
}
