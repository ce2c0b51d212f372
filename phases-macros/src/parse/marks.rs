//! Our attributes on a system's parameter.

use proc_macro2::Span;
use syn::{Attribute, Meta};

use super::lints::Level;
use super::place;
use crate::errors::refuse;
use crate::model::{Role, Segment};
use crate::suggest;
use crate::words::words;

words! {
    enum Mark {
        From = "from",
        State = "state",
        Target = "target",
        Host = "host",
        Clock = "clock",
        Each = "each",
        Trusted = "trusted",
    }
}

#[derive(Default)]
pub(super) struct Marks {
    pub role: Option<Role>,
    /// The argument of `#[from]` or `#[each]`.
    pub path: Option<MarkedPath>,
    pub trusted: Option<Span>,
}

pub(super) struct MarkedPath {
    pub segments: Vec<Segment>,
    /// The span of the attribute's name.
    pub span: Span,
}

impl Marks {
    /// Reads our attributes, and takes them out of `attrs` whether or not they are right.
    pub fn take_from(attrs: &mut Vec<Attribute>) -> syn::Result<Self> {
        let ours: Vec<Attribute> = attrs.extract_if(.., |attr| !is_for_rustc(attr)).collect();
        let mut marks = Self::default();
        ours.iter().try_for_each(|attr| marks.read(attr))?;
        Ok(marks)
    }

    fn read(&mut self, attr: &Attribute) -> syn::Result<()> {
        let name = attr.path().require_ident()?;
        let span = name.span();
        let mark = mark(&name.to_string(), span)?;

        let mut is_repeated = false;
        if matches!(mark, Mark::From | Mark::Each) {
            let segments = path_argument(attr, mark, span)?;
            is_repeated |= self.path.replace(MarkedPath { segments, span }).is_some();
        } else if !matches!(attr.meta, Meta::Path(_)) {
            let help = "name a part with `#[from(field)]`";
            return refuse(span, format!("`#[{mark}]` takes no arguments"), help);
        }
        if mark == Mark::Trusted {
            is_repeated |= self.trusted.replace(span).is_some();
        } else if let Some(role) = Role::from_word(mark.word()) {
            is_repeated |= self.role.replace(role).is_some();
        }
        if is_repeated {
            let problem =
                format!("`#[{mark}]` conflicts with an earlier attribute of this parameter");
            return refuse(span, problem, "remove one");
        }
        Ok(())
    }
}

/// Lint levels, and the attributes of tools, such as `#[rustfmt::skip]`.
fn is_for_rustc(attr: &Attribute) -> bool {
    attr.path().get_ident().is_none() || Level::of(&attr.meta).is_some()
}

fn mark(word: &str, span: Span) -> syn::Result<Mark> {
    if let Some(mark) = Mark::from_word(word) {
        return Ok(mark);
    }
    match word {
        "cfg_attr" => {
            let problem = "a `cfg_attr` on a system's parameter cannot hold another";
            refuse(span, problem, "join their predicates with `all(…)`")
        }
        "cfg" => {
            let problem = format!("a system's parameter cannot have `#[{word}]`");
            let help =
                "put it on the whole function; a schedule in another crate could not judge it";
            refuse(span, problem, help)
        }
        "doc" => {
            let help = "use `//`, or move it to the function";
            refuse(span, "a parameter cannot have a doc comment", help)
        }
        _ => {
            let help = suggest::choose(word, "parameter attributes", Mark::WORDS);
            refuse(span, format!("unknown parameter attribute `{word}`"), help)
        }
    }
}

fn path_argument(attr: &Attribute, mark: Mark, span: Span) -> syn::Result<Vec<Segment>> {
    let Some(list) = attr.meta.require_list().ok().filter(|list| !list.tokens.is_empty()) else {
        let problem = format!("`#[{mark}]` needs a field");
        return refuse(span, problem, format!("write `#[{mark}(field)]`"));
    };
    let segments = list.parse_args_with(place::segments)?;
    place::require_fixed(&segments)?;
    Ok(segments)
}
