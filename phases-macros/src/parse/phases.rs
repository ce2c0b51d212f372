//! The value of `phases:`, and the constants that it and the other keys take.

use syn::parse::ParseStream;
use syn::{Expr, Ident, Lit, Token, bracketed, token};

use super::{brackets, list, name, phase_name, tokens_of};
use crate::errors::{Errors, Part, refuse};
use crate::model::{Constant, OwnPhases, Period, PhaseForm, PhaseItem, Side};
use crate::tokens::{first_span, keep_precedence};
use crate::words::words;
use crate::{limits, suggest, text};

words! {
    enum PhaseOption {
        Repeat = "repeat",
        Every = "every",
    }
}

pub(super) fn own_phases(
    input: ParseStream<'_>,
    errors: &mut Errors,
) -> syn::Result<Vec<OwnPhases>> {
    let tokens = brackets(input, "phases: [Shadows before Render]")?;
    Ok(list::items(tokens, Part::Key, errors, placed_phases))
}

fn placed_phases(input: ParseStream<'_>) -> syn::Result<OwnPhases> {
    let mut item = bare_item(input, 0)?;
    let word: Option<Ident> = input.parse()?;
    let side = match word.and_then(|word| Side::from_word(&word.to_string())) {
        Some(side) if !input.is_empty() => side,
        _ => {
            let name = item.first_name();
            let written = match item.form {
                PhaseForm::One(_) => name.to_string(),
                PhaseForm::Brackets(_) => format!("[{name}, …]"),
            };
            let problem = format!("the phase `{name}` needs a place among the others");
            let help = format!("write `{written} after Update`, or `before`, with any other phase");
            return refuse(name.span(), problem, help);
        }
    };
    let anchor = phase_name(input)?;
    read_options(input, &mut item)?;
    Ok(OwnPhases { item, side, anchor })
}

/// A phase or a pair of brackets, without its options. `depth` counts the brackets around it.
fn bare_item(input: ParseStream<'_>, depth: usize) -> syn::Result<PhaseItem> {
    if !input.peek(token::Bracket) {
        return Ok(PhaseItem {
            form: PhaseForm::One(phase_name(input)?),
            repeat: None,
            every: None,
        });
    }
    let content;
    let span = bracketed!(content in input).span.join();
    if depth == limits::BRACKET_DEPTH {
        let problem = format!("brackets nest more than {depth} deep here");
        return refuse(span, problem, "list these phases in the brackets around them");
    }
    let mut items = Vec::new();
    while !content.is_empty() {
        let mut item = bare_item(&content, depth + 1)?;
        read_options(&content, &mut item)?;
        items.push(item);
        if !content.is_empty() && content.parse::<Option<Token![,]>>()?.is_none() {
            return refuse(content.span(), "expected `,`", "put a comma before this");
        }
    }
    if items.is_empty() {
        return refuse(span, "these brackets hold no phase", "write `[Integrate, Solve]`");
    }
    Ok(PhaseItem { form: PhaseForm::Brackets(items), repeat: None, every: None })
}

fn read_options(input: ParseStream<'_>, item: &mut PhaseItem) -> syn::Result<()> {
    while input.peek(Ident) && !is_next_phase(input) {
        read_option(input, item)?;
    }
    Ok(())
}

/// A word with `before` or `after` behind it is the next phase, with the comma missing.
fn is_next_phase(input: ParseStream<'_>) -> bool {
    let second = input.cursor().ident().and_then(|(_, rest)| rest.ident());
    second.is_some_and(|(word, _)| Side::from_word(&word.to_string()).is_some())
}

fn read_option(input: ParseStream<'_>, phase: &mut PhaseItem) -> syn::Result<()> {
    let word = name(input, "`repeat` or `every`", "")?;
    let is_repeated = match PhaseOption::from_word(&word.text) {
        Some(PhaseOption::Repeat) => {
            let help = "it is how many times the phase runs in a row";
            let count = check_count(constant(input)?, &word.text, u32::MAX, help)?;
            phase.repeat.replace(count).is_some()
        }
        Some(PhaseOption::Every) => phase.every.replace(period(input)?).is_some(),
        None if Side::from_word(&word.text).is_some() => {
            let problem = format!("`{}` has its place already", phase.first_name());
            let help =
                "phases in brackets run in turn; write one anchor, after the outermost brackets";
            return refuse(word.span(), problem, help);
        }
        None => {
            let help = suggest::choose(&word.text, "options of a phase", PhaseOption::WORDS);
            return refuse(word.span(), format!("unknown option `{word}`"), help);
        }
    };
    if is_repeated {
        return refuse(word.span(), format!("`{word}` is given twice"), "remove one");
    }
    Ok(())
}

fn period(input: ParseStream<'_>) -> syn::Result<Period> {
    let starts_with_literal = input.peek(Lit);
    let length = constant(input)?;
    let is_in_steps =
        input.cursor().ident().is_some_and(|(unit, _)| unit == "steps" || unit == "step");
    if is_in_steps {
        input.parse::<Ident>()?;
        let help = "it is the number of steps from one run to the next";
        return Ok(Period { length: check_count(length, "every", u32::MAX, help)?, is_in_steps });
    }
    if starts_with_literal {
        let help = "write `every Duration::from_millis(100)`, or `every 3 steps`";
        return refuse(length.span, "`every` takes a `Duration` or a number of steps", help);
    }
    Ok(Period { length, is_in_steps })
}

pub(super) fn constant(input: ParseStream<'_>) -> syn::Result<Constant> {
    let tokens = tokens_of::<Expr>(input)?;
    let (text, span) = (text::of(&tokens), first_span(&tokens));
    Ok(Constant { tokens: keep_precedence(tokens), text, span, is_checked: false })
}

/// Checks that a literal is from 1 to `most`. Any other expression is left for rustc to check.
pub(super) fn check_count(
    constant: Constant,
    key: &str,
    most: u32,
    help: &str,
) -> syn::Result<Constant> {
    let Ok(literal) = syn::parse2::<Lit>(constant.tokens.clone()) else { return Ok(constant) };
    if let Lit::Int(number) = literal
        && matches!(number.suffix(), "" | "u32")
        && number.base10_parse::<u32>().is_ok_and(|value| (1..=most).contains(&value))
    {
        return Ok(Constant { is_checked: true, ..constant });
    }
    let range = if most == u32::MAX { "of at least 1".into() } else { format!("from 1 to {most}") };
    refuse(constant.span, format!("`{key}` must be a whole number {range}"), help)
}
