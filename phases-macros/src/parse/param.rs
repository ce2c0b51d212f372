//! A system's parameters.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Meta, Pat, PatType, Type};

use super::place;
use crate::errors::refuse;
use crate::model::{Hazard, Mode, Name, Param, Place, Role, Root, Segment};
use crate::suggest;

const MARKS: [&str; 7] = ["from", "state", "target", "host", "clock", "each", "trusted"];
/// Attributes that rustc itself takes on a parameter.
const LINT_LEVELS: [&str; 5] = ["allow", "expect", "warn", "deny", "forbid"];

/// Our attributes on one parameter.
#[derive(Default)]
struct Marks {
    role: Option<(Role, Span)>,
    from: Option<(Vec<Segment>, Span)>,
    trusted: Option<Span>,
}

/// Reads a parameter, and takes our attributes off it whether or not they are right.
pub(super) fn param(input: &mut PatType) -> syn::Result<Param> {
    let is_rustcs = |attr: &Attribute| {
        attr.path().get_ident().is_none_or(|name| LINT_LEVELS.iter().any(|l| name == l))
    };
    let (kept, ours): (Vec<Attribute>, Vec<Attribute>) = input.attrs.drain(..).partition(is_rustcs);
    input.attrs = kept;
    let marks = marks(&ours)?;

    let ty = bare(&input.ty);
    let mode = match ty {
        Type::Reference(reference) if reference.mutability.is_some() => Mode::Mut,
        Type::Reference(_) => Mode::Shared,
        _ => Mode::Value,
    };
    let declared = match &*input.pat {
        Pat::Ident(pattern) => Some(Name::new(pattern.ident.clone())),
        _ => None,
    };
    let span = declared.as_ref().map_or_else(|| input.pat.span(), Name::span);
    let role = match (marks.role, role_of_type(ty)) {
        (Some((role, _)), _) => role,
        // The way to take a field whose own type is called `Time`.
        (None, Some(role)) if role.root().is_none() && marks.from.is_some() => Role::Field,
        (None, by_type) => by_type.unwrap_or(Role::Field),
    };
    check_form(role, mode, ty, span, &marks)?;

    let segments = match (marks.from, &declared) {
        (Some((segments, _)), _) => segments,
        (None, _) if !matches!(role, Role::Field | Role::View | Role::Writer | Role::Reader) => {
            Vec::new()
        }
        (None, declared) => match declared.as_ref().and_then(place::field) {
            Some(field) => vec![field],
            None => {
                let help = "name it after a field of the state, or put `#[from(field)]` before it";
                return refuse(span, "this parameter has no name to find its field by", help);
            }
        },
    };
    let name = declared.unwrap_or_else(|| Name::new(Ident::new("__pattern", span)));
    let place_span = segments.first().map_or(span, |first| first.token.span());
    let place = Place { root: role.root().unwrap_or(Root::State), segments, span: place_span };
    let hazard = if mode == Mode::Mut { Hazard::None } else { hazard(ty.to_token_stream(), mode) };
    Ok(Param { name, role, mode, place, hazard, trusted: marks.trusted.is_some() })
}

fn marks(attrs: &[Attribute]) -> syn::Result<Marks> {
    let mut marks = Marks::default();
    for attr in attrs {
        let Some(ident) = attr.path().get_ident() else { continue };
        let (word, span) = (ident.to_string(), ident.span());
        if word == "cfg" || word == "cfg_attr" {
            let problem = format!("a system's parameter cannot have `#[{word}]`");
            return refuse(
                span,
                problem,
                "put it on the whole function; a schedule in another crate could not judge it",
            );
        }
        if word == "doc" {
            return refuse(
                span,
                "a parameter cannot have a doc comment",
                "use `//`, or move it to the function",
            );
        }
        if !MARKS.contains(&&*word) {
            let help = suggest::choose(&word, "parameter attributes", &MARKS);
            return refuse(span, format!("unknown parameter attribute `{word}`"), help);
        }
        let mut repeated = false;
        match (&attr.meta, word == "from" || word == "each") {
            (Meta::List(list), true) if !list.tokens.is_empty() => {
                let segments = list.parse_args_with(place::segments)?;
                place::require_fixed(&segments)?;
                repeated = marks.from.replace((segments, span)).is_some();
            }
            (_, true) => {
                return refuse(
                    span,
                    format!("`#[{word}]` needs a field"),
                    format!("write `#[{word}(field)]`"),
                );
            }
            (Meta::Path(_), false) => {}
            (_, false) => {
                return refuse(
                    span,
                    format!("`#[{word}]` takes no arguments"),
                    "name a part with `#[from(field)]`",
                );
            }
        }
        if word == "trusted" {
            repeated = marks.trusted.replace(span).is_some();
        } else if let Some(role) = Role::named(&word) {
            repeated |= marks.role.replace((role, span)).is_some();
        }
        if repeated {
            return refuse(
                span,
                format!("`#[{word}]` conflicts with an earlier attribute of this parameter"),
                "remove one",
            );
        }
    }
    Ok(marks)
}

fn check_form(role: Role, mode: Mode, ty: &Type, span: Span, marks: &Marks) -> syn::Result<()> {
    let word = role.word();
    if let Type::Reference(reference) = ty
        && let Some(given @ (Role::Writer | Role::Reader)) = role_of_type(bare(&reference.elem))
        && role == Role::Field
    {
        let problem = format!("an `{}` is taken by value", given.word());
        return refuse(reference.and_token.span, problem, "remove the reference");
    }
    match (role, mode, &marks.from, marks.trusted) {
        (Role::State | Role::Clock, Mode::Value, ..) => refuse(
            span,
            format!("a `#[{word}]` parameter must be a reference"),
            "take it by `&mut` or `&`",
        ),
        (Role::Host | Role::Target, Mode::Value, None, _) => refuse(
            span,
            format!("a `#[{word}]` parameter must be a reference"),
            "take it by `&mut` or `&`",
        ),
        (Role::State | Role::Clock, _, Some((_, from)), _) => refuse(
            *from,
            format!("`#[{word}]` is the whole {word}, so it cannot have `#[from]`"),
            "remove one",
        ),
        (Role::Each, Mode::Mut, ..) => refuse(
            span,
            "an event cannot be changed, because other systems read it too",
            "take it by `&` or by value",
        ),
        (Role::Field | Role::State, Mode::Shared | Mode::Value, ..) | (.., None) => Ok(()),
        (.., Some(trusted)) => refuse(
            trusted,
            "`#[trusted]` is only for state that is taken by `&` or copied",
            "remove it; it allows cells and locks in rendering, never `&mut`",
        ),
    }
}

/// The type inside any parentheses, and inside the invisible ones of a macro's `$ty`.
pub(super) fn bare(mut ty: &Type) -> &Type {
    loop {
        ty = match ty {
            Type::Group(group) => &group.elem,
            Type::Paren(paren) => &paren.elem,
            _ => return ty,
        };
    }
}

/// A macro cannot resolve types, so ours are known by the ends of their paths.
fn role_of_type(ty: &Type) -> Option<Role> {
    let Type::Path(path) = ty else { return None };
    let word = path.path.segments.last()?.ident.to_string();
    Role::named(&word).filter(|_| word.starts_with(char::is_uppercase))
}

fn hazard(ty: TokenStream, mode: Mode) -> Hazard {
    const ATOMICS: [&str; 12] =
        ["Bool", "Ptr", "U8", "U16", "U32", "U64", "Usize", "I8", "I16", "I32", "I64", "Isize"];
    let mut found = Hazard::None;
    for token in ty {
        let hazard = match token {
            TokenTree::Group(group) => hazard(group.stream(), mode),
            TokenTree::Ident(ident) => match &*ident.to_string() {
                // What follows are the types of arguments, not of what is held.
                "fn" => break,
                "mut" | "DerefMut" | "AsMut" | "BorrowMut" if mode == Mode::Value => {
                    Hazard::InnerMut
                }
                "Mutex" | "RwLock" => Hazard::Lock,
                word if word.strip_prefix("Atomic").is_some_and(|rest| ATOMICS.contains(&rest)) => {
                    Hazard::Lock
                }
                _ => continue,
            },
            _ => continue,
        };
        if found == Hazard::None {
            found = hazard;
        }
    }
    found
}
