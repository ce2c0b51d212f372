//! Paths such as `enemies[3].x`: printing them, and reading those that users give.

use std::fmt::Write;

use super::Node;

/// From a list or a map to something in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step<'a> {
    Index(usize),
    Key(Node<'a>),
}

fn is_name(text: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.chars().all(is_letter) && text.starts_with(|first: char| !first.is_numeric())
}

impl<'a> Step<'a> {
    /// `Some` if it is written after a dot, and not in brackets.
    pub fn name(self) -> Option<&'a str> {
        let Self::Key(key) = self else { return None };
        key.text().filter(|text| is_name(text))
    }

    /// Whether that is how it is written, without its dot or its brackets.
    pub fn is(self, text: &str) -> bool {
        match (self, self.name()) {
            (_, Some(name)) => name == text,
            (Self::Index(index), _) => text.parse() == Ok(index),
            (Self::Key(key), _) => key.to_string() == text,
        }
    }
}

pub(super) fn text_of(steps: &[Step<'_>]) -> String {
    let mut text = String::new();
    for &step in steps {
        // Writing to a `String` cannot fail.
        let _ = match (step, step.name()) {
            (_, Some(name)) if text.is_empty() => text.write_str(name),
            (_, Some(name)) => write!(text, ".{name}"),
            (Step::Index(index), _) => write!(text, "[{index}]"),
            (Step::Key(key), _) => write!(text, "[{key}]"),
        };
    }
    text
}

/// A path that may have `*`s. Any text is one, though it may lead to nothing.
#[derive(Clone, Default)]
pub(crate) struct Pattern(Vec<String>);

const ANY: &str = "*";

impl Pattern {
    pub fn new(path: &str) -> Self {
        let mut steps = vec![String::new()];
        let mut brackets = 0_usize;
        let mut is_quoted = false;
        let mut is_escaped = false;
        for letter in path.chars() {
            let ends_step = match letter {
                _ if is_escaped => !std::mem::take(&mut is_escaped),
                '\\' if is_quoted => {
                    is_escaped = true;
                    false
                }
                '"' => {
                    is_quoted = !is_quoted;
                    false
                }
                '[' if !is_quoted => {
                    brackets += 1;
                    brackets == 1
                }
                ']' if !is_quoted => {
                    brackets = brackets.saturating_sub(1);
                    brackets == 0
                }
                _ => letter == '.' && brackets == 0 && !is_quoted,
            };
            match steps.last_mut() {
                Some(step) if !ends_step => step.push(letter),
                _ => steps.push(String::new()),
            }
        }
        // `["hp"]` is the same as `.hp`.
        let unquoted = |step: &str| {
            let inner = step.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            inner.filter(|inner| is_name(inner)).unwrap_or(step).to_owned()
        };
        Self(
            steps
                .iter()
                .map(|step| step.trim())
                .filter(|step| !step.is_empty())
                .map(unquoted)
                .collect(),
        )
    }

    /// The pattern for a place of the plan, in which a computed index is `*`. `None` if the place is
    /// not in the state.
    pub fn of_place(place: &str) -> Option<Self> {
        let place = place.strip_prefix("#[state]").unwrap_or(place);
        if ["#[", "host.", "host[", "target.", "target["]
            .iter()
            .any(|start| place.starts_with(start))
        {
            return None;
        }
        let mut pattern = Self::new(place);
        for step in &mut pattern.0 {
            if step.parse::<usize>().is_err() && place.contains(&format!("[{step}]")) {
                *step = ANY.into();
            }
        }
        Some(pattern)
    }

    /// Whether one of the two is at or below the other, if a `*` is any step.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(ours, theirs)| ours == theirs || ours == ANY || theirs == ANY)
    }

    /// If the pattern leads into an element of the list at `list`: the element's index.
    pub fn index_in(&self, list: &Self) -> Option<usize> {
        self.0.strip_prefix(&list.0[..])?.first()?.parse().ok()
    }

    pub(super) fn has_name_at(&self, depth: usize) -> bool {
        is_name(&self.0[depth])
    }

    pub(super) fn allows_any(&self, depth: usize) -> bool {
        self.0.get(depth).is_none_or(|wanted| wanted == ANY)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_literal(&self) -> bool {
        self.literal_steps().count() == self.len()
    }

    pub(super) fn literal_steps(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str).take_while(|&step| step != ANY)
    }

    /// Whether a path with `step` at that depth can be at or below the pattern.
    pub(super) fn allows(&self, depth: usize, step: Step<'_>) -> bool {
        self.0.get(depth).is_none_or(|wanted| wanted == ANY || step.is(wanted))
    }

    pub(super) fn matches(&self, steps: &[Step<'_>]) -> bool {
        steps.len() == self.len()
            && steps.iter().enumerate().all(|(depth, &step)| self.allows(depth, step))
    }
}
