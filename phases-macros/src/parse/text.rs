//! Tokens as one line of text, for plans and messages. The compiler's own printing differs
//! between versions and editors, and puts spaces into paths.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

pub fn of(tokens: &TokenStream) -> String {
    let mut text = String::new();
    // Whether the last token ends a value, and whether a space may follow it.
    let (mut after_value, mut spaced) = (false, false);
    let mut generics = 0_usize;
    let mut tokens = tokens.clone().into_iter();
    while let Some(token) = tokens.next() {
        let (piece, space_before, is_value, space_after) = match token {
            TokenTree::Ident(ident) => {
                let word = ident.to_string();
                let is_value =
                    !matches!(&*word, "if" | "let" | "as" | "mut" | "in" | "match" | "else");
                (word, true, is_value, true)
            }
            TokenTree::Literal(literal) => (one_line(&literal.to_string()), true, true, true),
            TokenTree::Group(group) => {
                let inner = of(&group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => (format!("({inner})"), !after_value, true, true),
                    Delimiter::Bracket => (format!("[{inner}]"), !after_value, true, true),
                    Delimiter::Brace => (format!("{{ {inner} }}"), true, true, true),
                    Delimiter::None => (inner, true, true, true),
                }
            }
            TokenTree::Punct(mut punct) => {
                let mut operator = punct.to_string();
                while punct.spacing() == Spacing::Joint && generics == 0 && operator != "::" {
                    match tokens.clone().next() {
                        Some(TokenTree::Punct(next)) if joins(&operator, next.as_char()) => {
                            punct = next
                        }
                        _ => break,
                    }
                    tokens.next();
                    operator.push(punct.as_char());
                }
                match &*operator {
                    "<" if generics > 0 || text.ends_with("::") => {
                        generics += 1;
                        (operator, false, false, false)
                    }
                    ">" if generics > 0 => {
                        generics -= 1;
                        (operator, false, true, true)
                    }
                    ":" if generics > 0 => (operator, false, false, false),
                    "." | "::" | ".." | "..=" => (operator, false, false, false),
                    "," | ";" | ":" => (operator, false, false, true),
                    "?" | "!" if after_value => (operator, false, true, true),
                    _ => (operator, true, false, after_value),
                }
            }
        };
        if spaced && space_before {
            text.push(' ');
        }
        text.push_str(&piece);
        (after_value, spaced) = (is_value, space_after);
    }
    text
}

fn joins(operator: &str, next: char) -> bool {
    const OPERATORS: [&str; 13] =
        ["::", "..", "..=", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "=>", "->"];
    OPERATORS.contains(&&*format!("{operator}{next}"))
}

/// A string literal may hold tabs and line breaks, which would break a plan's rows.
fn one_line(literal: &str) -> String {
    let escape = |letter: char| {
        if letter.is_control() { letter.escape_default().to_string() } else { letter.into() }
    };
    literal.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn prints_as_rustfmt_would() {
        for source in [
            "state.mode == Mode::Playing && !state.keys[0].is_down(Key::A, -1)",
            "matches!(state.mode, Mode::A | Mode::B)",
            "let Some(x) = &state.a.0",
            "size_of::<Vec<u8>>() * 2 < *state.limit",
        ] {
            assert_eq!(super::of(&source.parse().unwrap()), source);
        }
        assert_eq!(super::of(&"a == \"x\ty\n\"".parse().unwrap()), r#"a == "x\ty\n""#);
    }
}
