//! Names and paths of names.

use std::cmp::Ordering;
use std::fmt;

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

/// An identifier. Two are equal wherever they were written, and with or without `r#`.
#[derive(Clone, Debug)]
pub struct Name {
    /// Without any `r#`.
    pub text: String,
    pub ident: Ident,
}

impl Name {
    pub fn new(ident: Ident) -> Self {
        Self { text: ident.unraw().to_string(), ident }
    }

    /// A name that the macro makes up. `text` must be an identifier.
    pub fn of(text: &str, span: Span) -> Self {
        Self::new(Ident::new(text, span))
    }

    pub fn span(&self) -> Span {
        self.ident.span()
    }

    /// `BeforeRender` as `before_render`, and `AIThink` as `ai_think`.
    pub fn snake_case(&self) -> String {
        let letters: Vec<char> = self.text.chars().collect();
        let mut snake = String::new();
        for (position, letter) in letters.iter().enumerate() {
            if position > 0 && letter.is_uppercase() {
                let previous = letters[position - 1];
                let next_is_lower =
                    letters.get(position + 1).is_some_and(|next| next.is_lowercase());
                if previous != '_' && (!previous.is_uppercase() || next_is_lower) {
                    snake.push('_');
                }
            }
            snake.extend(letter.to_lowercase());
        }
        snake
    }

    /// Whether this is `crate`, `self` or `super`, which say where a path starts and name nothing.
    pub fn is_path_keyword(&self) -> bool {
        matches!(self.text.as_str(), "crate" | "$crate" | "self" | "super")
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Name {}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text.cmp(&other.text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A path that names a system or group, such as `player::update`. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamePath(pub Vec<Name>);

impl NamePath {
    pub fn last(&self) -> &Name {
        &self.0[self.0.len() - 1]
    }

    /// All names but the last.
    pub fn qualifiers(&self) -> &[Name] {
        &self.0[..self.0.len() - 1]
    }
}

impl fmt::Display for NamePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for qualifier in self.qualifiers().iter().filter(|name| name.text != "$crate") {
            write!(f, "{qualifier}::")?;
        }
        self.last().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_case_keeps_acronyms_whole() {
        let names = ["BeforeRender", "AIThink", "UI", "Pass2Blur", "my_Phase"];
        let snakes = names.map(|name| Name::of(name, Span::call_site()).snake_case());
        assert_eq!(snakes, ["before_render", "ai_think", "ui", "pass2_blur", "my_phase"]);
    }
}
