//! The way from a matched value to a name of its pattern, as `phases-debug` writes paths.
//!
//! serde gives a variant a step of its own, and none to `Some` or to a struct of one unnamed field.

use syn::punctuated::Punctuated;
use syn::{Member, Pat, Path, Token};

use super::pattern_tokens::is_rest;
use crate::effects::syntax::is_variable;
use crate::model::Name;

/// A path's steps, such as `.Run` and `[0]`.
type Way = Vec<String>;

/// For `x` in `Scene::Run(Level { x, .. })`, it is `.Run.x`.
pub(super) fn path_to(name: &Name, pattern: &Pat, is_of_loop: bool) -> String {
    let ways = match pattern {
        // The pairs of a map or of `enumerate` are not in the collection.
        Pat::Tuple(_) if is_of_loop => Vec::new(),
        _ => within(name, pattern),
    };
    let way = ways.into_iter().reduce(either).unwrap_or_default();
    format!("{}{}", if is_of_loop { "[*]" } else { "" }, way.concat())
}

/// A way that covers two cases of a `|`.
fn either(first: Way, second: Way) -> Way {
    let is_as_long = first.len() == second.len();
    let steps =
        first.into_iter().zip(second).take_while(|(ours, theirs)| is_as_long || ours == theirs);
    steps.map(|(ours, theirs)| if ours == theirs { ours } else { ".*".into() }).collect()
}

fn within(name: &Name, pattern: &Pat) -> Vec<Way> {
    match pattern {
        Pat::Ident(own) if Name::new(own.ident.clone()) == *name => vec![Way::new()],
        Pat::Ident(other) => other.subpat.iter().flat_map(|(_, part)| within(name, part)).collect(),
        Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Reference(syn::PatReference { pat, .. })
        | Pat::Type(syn::PatType { pat, .. }) => within(name, pat),
        Pat::Or(choice) => choice.cases.iter().flat_map(|case| within(name, case)).collect(),
        Pat::Slice(syn::PatSlice { elems, .. }) | Pat::Tuple(syn::PatTuple { elems, .. }) => {
            in_list(name, elems)
        }
        Pat::TupleStruct(syn::PatTupleStruct { path, elems, .. }) => {
            let ways =
                if elems.len() == 1 { within(name, &elems[0]) } else { in_list(name, elems) };
            after(&variant_step(path), ways)
        }
        Pat::Struct(syn::PatStruct { path, fields, .. }) => {
            let in_field = |field: &syn::FieldPat| {
                let step = match &field.member {
                    Member::Named(member) => format!(".{}", Name::new(member.clone())),
                    Member::Unnamed(position) => format!("[{}]", position.index),
                };
                after(&step, within(name, &field.pat))
            };
            after(&variant_step(path), fields.iter().flat_map(in_field).collect())
        }
        _ => Vec::new(),
    }
}

fn in_list(name: &Name, parts: &Punctuated<Pat, Token![,]>) -> Vec<Way> {
    let rest = parts.iter().position(is_rest).unwrap_or(parts.len());
    let in_part = |(index, part): (usize, &Pat)| {
        let step = if index < rest { format!("[{index}]") } else { "[*]".into() };
        after(&step, within(name, part))
    };
    parts.iter().enumerate().flat_map(in_part).collect()
}

/// Only the name of its enum tells a variant from a struct.
fn variant_step(path: &Path) -> String {
    match Vec::from_iter(path.segments.iter().map(|segment| &segment.ident))[..] {
        [.., owner, variant] if !is_variable(owner) && owner != "Option" => format!(".{variant}"),
        [variant] if variant == "Ok" || variant == "Err" => format!(".{variant}"),
        _ => String::new(),
    }
}

fn after(step: &str, mut ways: Vec<Way>) -> Vec<Way> {
    ways.iter_mut().filter(|_| !step.is_empty()).for_each(|way| way.insert(0, step.into()));
    ways
}
