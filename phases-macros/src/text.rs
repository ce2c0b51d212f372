//! Tokens as one line of text, for plans and messages. The compiler's own printing differs
//! between versions and editors, and puts spaces into paths.

use std::iter::Peekable;

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree, token_stream};

type Tokens = Peekable<token_stream::IntoIter>;

pub fn of(tokens: &TokenStream) -> String {
    let mut line = Line::default();
    let mut tokens = tokens.clone().into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Ident(word) => line.add_word(&word.to_string()),
            TokenTree::Literal(literal) => line.add_word(&escape_controls(&literal.to_string())),
            TokenTree::Group(group) => line.add_group(&group),
            TokenTree::Punct(punct) => {
                let operator = line.read_operator(punct, &mut tokens);
                line.add_operator(&operator);
            }
        }
    }
    line.text
}

#[derive(Default)]
struct Line {
    text: String,
    /// The last piece ends a value, so a `-` after it subtracts and a `(` calls.
    ends_in_value: bool,
    /// The last piece may have a space after it.
    allows_space: bool,
    /// How many `::<` have not been closed yet.
    open_generics: usize,
}

/// On which sides a piece has a space, if its neighbour on that side agrees.
#[derive(Clone, Copy)]
enum Spaces {
    None,
    Before,
    After,
    Around,
}

impl Line {
    fn add(&mut self, piece: &str, spaces: Spaces, is_value: bool) {
        if self.allows_space && matches!(spaces, Spaces::Before | Spaces::Around) {
            self.text.push(' ');
        }
        self.text.push_str(piece);
        self.allows_space = matches!(spaces, Spaces::After | Spaces::Around);
        self.ends_in_value = is_value;
    }

    fn add_word(&mut self, word: &str) {
        let is_keyword = matches!(word, "if" | "let" | "as" | "mut" | "in" | "match" | "else");
        self.add(word, Spaces::Around, !is_keyword);
    }

    fn add_group(&mut self, group: &Group) {
        let inner = of(&group.stream());
        let like_call = if self.ends_in_value { Spaces::After } else { Spaces::Around };
        match group.delimiter() {
            Delimiter::Parenthesis => self.add(&format!("({inner})"), like_call, true),
            Delimiter::Bracket => self.add(&format!("[{inner}]"), like_call, true),
            Delimiter::Brace => self.add(&format!("{{ {inner} }}"), Spaces::Around, true),
            Delimiter::None => self.add(&inner, Spaces::Around, true),
        }
    }

    /// Joins `first` with the punctuation after it that belongs to the same operator.
    fn read_operator(&self, first: Punct, tokens: &mut Tokens) -> String {
        const OPERATORS: [&str; 13] =
            ["::", "..", "..=", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "=>", "->"];
        let mut operator = first.to_string();
        let mut spacing = first.spacing();
        while spacing == Spacing::Joint
            && self.open_generics == 0
            && let Some(TokenTree::Punct(next)) = tokens.peek()
            && OPERATORS.contains(&format!("{operator}{next}").as_str())
        {
            operator.push(next.as_char());
            spacing = next.spacing();
            tokens.next();
        }
        operator
    }

    fn add_operator(&mut self, operator: &str) {
        let in_generics = self.open_generics > 0;
        match operator {
            "<" if in_generics || self.text.ends_with("::") => {
                self.open_generics += 1;
                self.add(operator, Spaces::None, false);
            }
            ">" if in_generics => {
                self.open_generics -= 1;
                self.add(operator, Spaces::After, true);
            }
            ":" if in_generics => self.add(operator, Spaces::None, false),
            "." | "::" | ".." | "..=" => self.add(operator, Spaces::None, false),
            "," | ";" | ":" => self.add(operator, Spaces::After, false),
            "?" | "!" if self.ends_in_value => self.add(operator, Spaces::After, true),
            _ if self.ends_in_value => self.add(operator, Spaces::Around, false),
            _ => self.add(operator, Spaces::Before, false),
        }
    }
}

/// A string literal may hold tabs and line breaks, which would break a plan's rows.
fn escape_controls(literal: &str) -> String {
    let mut escaped = String::new();
    for letter in literal.chars() {
        if letter.is_control() {
            escaped.extend(letter.escape_default());
        } else {
            escaped.push(letter);
        }
    }
    escaped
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
