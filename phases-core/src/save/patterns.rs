//! Compares the pattern of a saved scene with one of this schedule. Both are text, as the plan prints it.

/// How deep two patterns are compared. A save could nest one without end.
const DEEPEST: usize = 16;

/// Whether no value can match both patterns. In doubt, it could.
pub(super) fn are_disjoint(first: &str, second: &str) -> bool {
    differ(first, second, DEEPEST)
}

fn differ(first: &str, second: &str, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    split(first, '|').all(|ours| split(second, '|').all(|theirs| cases_differ(ours, theirs, depth)))
}

fn cases_differ(first: &str, second: &str, depth: usize) -> bool {
    let (ours, theirs) = (Case::of(first), Case::of(second));
    if let Some(inner) = ours.in_parentheses() {
        return differ(inner, second, depth);
    } else if let Some(inner) = theirs.in_parentheses() {
        return differ(first, inner, depth);
    } else if ours.head != theirs.head {
        return ours.kind().is_some_and(|kind| theirs.kind() == Some(kind));
    }
    let parts = |case: Case<'_>| {
        split(case.parts.unwrap_or("_"), ',').take_while(|part| !part.ends_with("..")).count()
    };
    let pairs = split(ours.parts.unwrap_or("_"), ',').zip(split(theirs.parts.unwrap_or("_"), ','));
    pairs.take(parts(ours).min(parts(theirs))).any(|(ours, theirs)| differ(ours, theirs, depth))
}

/// A pattern with no `|` at its top.
#[derive(Clone, Copy)]
struct Case<'a> {
    /// The last name of its path, or a literal. It is empty for a tuple.
    head: &'a str,
    /// What stands in its parentheses.
    parts: Option<&'a str>,
    has_data: bool,
}

/// The heads that mean different values whenever they are written differently.
#[derive(PartialEq)]
enum Kind {
    Variant,
    Number,
}

impl<'a> Case<'a> {
    fn of(text: &'a str) -> Self {
        let text = split(text, '@').last().unwrap_or(text).trim_start_matches('&');
        let (path, data) = text.split_at(text.find(['(', '{']).unwrap_or(text.len()));
        let is_path = path.chars().all(|one| one.is_alphanumeric() || "_: ".contains(one));
        let head = if is_path { path.rsplit("::").next().unwrap_or(path).trim() } else { "_" };
        let parts = data.strip_prefix('(').and_then(|data| data.strip_suffix(')'));
        Self { head, parts: parts.filter(|_| is_path), has_data: !data.is_empty() }
    }

    fn in_parentheses(self) -> Option<&'a str> {
        self.parts.filter(|inner| self.head.is_empty() && split(inner, ',').count() == 1)
    }

    /// A name in capitals may be a constant, with any value.
    fn kind(self) -> Option<Kind> {
        let Self { head, has_data, .. } = self;
        let is_variant =
            head.starts_with(char::is_uppercase) && (has_data || head.contains(char::is_lowercase));
        if is_variant || matches!(head, "true" | "false") {
            return Some(Kind::Variant);
        }
        let is_plain_number = head == "0" || !head.starts_with('0') && head.parse::<u128>().is_ok();
        is_plain_number.then_some(Kind::Number)
    }
}

/// Splits `text` at each `separator` that is in no brackets and no quotes.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    let is_cut = move |letter: char| {
        match (letter, quote) {
            _ if core::mem::take(&mut is_escaped) => {}
            ('\\', _) => is_escaped = true,
            (_, Some(open)) => quote = (letter != open).then_some(open),
            ('"' | '\'', None) => quote = Some(letter),
            ('(' | '[' | '{', None) => depth += 1,
            (')' | ']' | '}', None) => depth = depth.saturating_sub(1),
            (_, None) => return depth == 0 && letter == separator,
        }
        false
    };
    text.split(is_cut).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::are_disjoint;

    #[test]
    fn only_patterns_that_certainly_share_no_value_are_disjoint() {
        for (first, second, expected) in [
            ("Scene::Won", "crate::Scene::Won", false),
            ("Scene::Won", "Lost", true),
            ("Scene::Won", "_", false),
            ("Scene::Won", "other", false),
            ("Scene::Won", "Scene::LAST", false),
            ("Scene::Won | Scene::Lost", "Self::Lost", false),
            ("all @ (Won | Lost)", "Title | Level(..)", true),
            ("Some(Scene::Level(n))", "Some(Level(number))", false),
            ("Some(Scene::Level(n))", "Some(Title | Won)", true),
            ("Some", "Some(Title)", false),
            ("Level { number: 1, .. }", "Level { lives, .. }", false),
            ("(Day, 1)", "(_, 2)", true),
            ("(Day, .., Rain)", "(Day, Dry, Rain)", false),
            ("1", "0x1", false),
            ("1", "01", false),
            ("1", "0..=5", false),
            ("true", "false", true),
            ("'|'", "'\\''", false),
            ("\"Won\"", "\"a::Lost\"", false),
        ] {
            let both_ways = [are_disjoint(first, second), are_disjoint(second, first)];
            assert_eq!(both_ways, [expected; 2], "{first} and {second}");
        }
    }
}
