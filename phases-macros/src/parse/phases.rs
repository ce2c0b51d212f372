//! One item of `phases: [...]`.

use syn::parse::ParseStream;
use syn::{Ident, Lit};

use super::{constant, count, name, phase_name};
use crate::errors::refuse;
use crate::model::{OwnPhase, Side};
use crate::suggest;

pub(super) fn own_phase(input: ParseStream<'_>) -> syn::Result<OwnPhase> {
    let own = phase_name(input)?;
    let side = input.parse::<Option<Ident>>()?.and_then(|word| Side::named(&word.to_string()));
    let Some(side) = side.filter(|_| !input.is_empty()) else {
        let help = format!("write `{own} after Update`, or `before`, with any other phase");
        return refuse(
            own.span(),
            format!("the phase `{own}` needs a place among the others"),
            help,
        );
    };
    let mut phase =
        OwnPhase { name: own, side, anchor: phase_name(input)?, repeat: None, every: None };
    // A word with `before` or `after` behind it is the next phase, with the comma missing.
    while input.peek(Ident) && !is_next_phase(input) {
        let word = name(input, "`repeat` or `every`", "")?;
        let earlier = match &*word.text {
            "repeat" => {
                let help = "it is how many times the phase runs in a row";
                phase.repeat.replace(count(input, "repeat", u32::MAX, help)?)
            }
            "every" if input.peek(Lit) => {
                return refuse(
                    input.span(),
                    "`every` takes a `Duration`",
                    "write `every Duration::from_millis(100)`",
                );
            }
            "every" => phase.every.replace(constant(input)?),
            other => {
                let help = suggest::choose(other, "options of a phase", &["repeat", "every"]);
                return refuse(word.span(), format!("unknown option `{word}`"), help);
            }
        };
        if earlier.is_some() {
            return refuse(word.span(), format!("`{word}` is given twice"), "remove one");
        }
    }
    Ok(phase)
}

fn is_next_phase(input: ParseStream<'_>) -> bool {
    let second = input.cursor().ident().and_then(|(_, rest)| rest.ident());
    second.is_some_and(|(word, _)| Side::named(&word.to_string()).is_some())
}
