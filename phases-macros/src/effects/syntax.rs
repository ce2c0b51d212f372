//! Every judgement about what a user's expression does. A macro sees no types, so it knows only the
//! methods of one list, by their names. All other code is *unknown*.

use syn::{Expr, ExprCall, ExprClosure, ExprMethodCall, Ident, Path, UnOp};

use crate::ir::Ownership;

/// What a known method gives. None of them changes anything, or depends on anything but its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gives {
    /// References into its receiver.
    References,
    /// New values.
    Values,
    /// Items of its receiver, whatever they hold.
    SameItems,
    /// The items of its receiver that a closure accepts.
    FilteredItems,
    /// Pairs of its receiver's items and its argument's.
    Pairs,
    /// Pairs of a number and its receiver's items.
    NumberedItems,
    /// The receiver's items, and then the argument's.
    BothItems,
}

fn known_method(name: &Ident) -> Option<Gives> {
    let name = name.to_string();
    Some(match name.strip_prefix("par_").unwrap_or(&name).trim_end_matches("_mut") {
        "iter" | "keys" | "values" | "chunks" | "chunks_exact" | "windows" | "query" | "first"
        | "last" | "get" | "as" | "as_ref" | "as_deref" | "as_slice" | "as_mut_slice"
        | "as_str" => Gives::References,
        "len" | "is_empty" | "is_some" | "is_none" | "contains" | "contains_key" | "copied"
        | "cloned" | "chars" | "bytes" => Gives::Values,
        "into_iter" | "into_par_iter" | "rev" | "skip" | "take" | "step_by" | "with"
        | "without" | "with_min_len" | "with_max_len" => Gives::SameItems,
        "filter" | "take_while" | "skip_while" => Gives::FilteredItems,
        "zip" => Gives::Pairs,
        "enumerate" => Gives::NumberedItems,
        "chain" => Gives::BothItems,
        _ => return None,
    })
}

pub fn is_known_method(call: &ExprMethodCall) -> bool {
    known_method(&call.method).is_some() && !consumes(call)
}

/// Whether the method is known to take something out of the place that it is called on.
pub fn consumes(call: &ExprMethodCall) -> bool {
    let takes = match call.method.to_string().as_str() {
        "drain" | "pop" | "pop_front" | "pop_back" | "try_iter" | "try_recv" | "next" => true,
        // An `Option`'s `take` has no argument, and an iterator's has one.
        "take" => call.args.is_empty(),
        _ => false,
    };
    takes && is_place(&call.receiver)
}

/// Whether the method is known to need a `&mut` of its receiver.
pub fn borrows_mutably(call: &ExprMethodCall) -> bool {
    let name = call.method.to_string();
    name.split('_').any(|word| word == "mut") || consumes(call) && !name.starts_with("try_")
}

/// Whether the call only builds a value, as `Some(x)` and `WorldView::new(&world)` do.
pub fn is_known_function(call: &ExprCall) -> bool {
    let is_constructor =
        |path: &Path| path.segments.last().is_some_and(|last| is_variant(&last.ident));
    makes_a_view(call)
        || matches!(&*call.func, Expr::Path(function) if is_constructor(&function.path))
}

/// Whether the call is `WorldView::new(&place)`.
pub fn makes_a_view(call: &ExprCall) -> bool {
    let (Expr::Path(function), Some(Expr::Reference(world))) = (&*call.func, call.args.first())
    else {
        return false;
    };
    let last_two = function.path.segments.iter().rev().take(2).map(|name| name.ident.to_string());
    last_two.eq(["new", "WorldView"]) && is_place(&world.expr)
}

/// Whether a name in a pattern is a new variable. Only its case tells it from a constant or a variant.
pub fn is_variable(name: &Ident) -> bool {
    !name.to_string().starts_with(char::is_uppercase)
}

/// Whether a name is certainly that of a variant, and not of a constant such as `ZERO` or `X`.
pub fn is_variant(name: &Ident) -> bool {
    !is_variable(name) && name.to_string().contains(char::is_lowercase)
}

/// Whether a path without data names a variant. `with_data` has the variants that the same `match`
/// takes apart. Beside one of its own enum, `Scene::A` or `Scene::HUD` is no constant either.
pub fn is_unit_variant(path: &Path, with_data: &[&Path]) -> bool {
    const LONGEST_ACRONYM: usize = 3;
    fn names(path: &Path) -> Vec<&Ident> {
        path.segments.iter().map(|segment| &segment.ident).collect()
    }
    let own_names = names(path);
    let Some((name, enum_path)) = own_names.split_last() else { return false };
    let is_sibling = |other: &&Path| match names(other).split_last() {
        Some((sibling, others)) if others == enum_path && !others.is_empty() => {
            name.to_string().len() <= LONGEST_ACRONYM || !is_variant(sibling)
        }
        _ => false,
    };
    is_variant(name) || with_data.iter().any(is_sibling)
}

/// The expression without the parentheses around it.
pub fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expression,
    }
}

/// Whether the expression is a variable, with any fields, indices and `*`s.
fn is_place(expression: &Expr) -> bool {
    match projected(expression) {
        Some(base) => is_place(base),
        None => matches!(bare(expression), Expr::Path(_)),
    }
}

/// Whether the expression is `iter` or one of its kind on some fields, perhaps with `enumerate`.
pub fn gives_each_element(expression: &Expr) -> bool {
    fn is_fields(expression: &Expr) -> bool {
        match bare(expression) {
            Expr::Field(field) => is_fields(&field.base),
            other => matches!(other, Expr::Path(_)),
        }
    }
    let Expr::MethodCall(call) = bare(expression) else { return false };
    match call.method.to_string().trim_start_matches("par_") {
        "enumerate" => gives_each_element(&call.receiver),
        "iter" | "iter_mut" => is_fields(&call.receiver),
        _ => false,
    }
}

/// The value that the expression is a field or an element of, or dereferences.
pub fn projected(expression: &Expr) -> Option<&Expr> {
    match bare(expression) {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => Some(&unary.expr),
        _ => None,
    }
}

/// What the names of a pattern get, when it is matched against an expression or its elements.
#[derive(Clone, PartialEq, Eq)]
pub enum Items {
    All(Ownership),
    /// A tuple whose parts differ.
    Tuple(Vec<Items>),
}

impl Items {
    pub const BORROWED: Self = Self::All(Ownership::Borrowed);
    pub const OWNED: Self = Self::All(Ownership::Owned);
    pub const UNKNOWN: Self = Self::All(Ownership::Unknown);

    pub fn of(expression: &Expr) -> Self {
        match bare(expression) {
            Expr::Range(_) | Expr::Lit(_) | Expr::Binary(_) | Expr::Cast(_) => Self::OWNED,
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => Self::OWNED,
            Expr::Reference(reference) => Self::borrowed_from(&reference.expr),
            Expr::Tuple(tuple) => Self::Tuple(tuple.elems.iter().map(Self::of).collect()),
            Expr::Array(array) => {
                array.elems.iter().map(Self::of).reduce(Self::or).unwrap_or(Self::OWNED)
            }
            Expr::Repeat(array) => Self::of(&array.expr),
            Expr::Call(call) if makes_a_view(call) => Self::BORROWED,
            Expr::MethodCall(call) if is_known_method(call) => Self::of_method(call),
            _ => Self::UNKNOWN,
        }
    }

    fn of_method(call: &ExprMethodCall) -> Self {
        let receiver = || Self::of(&call.receiver);
        let argument = || call.args.first().map_or(Self::UNKNOWN, Self::of);
        match known_method(&call.method) {
            Some(Gives::References) => Self::borrowed_from(&call.receiver),
            Some(Gives::Values) => Self::OWNED,
            Some(Gives::SameItems | Gives::FilteredItems) => receiver(),
            Some(Gives::Pairs) => Self::Tuple(vec![receiver(), argument()]),
            Some(Gives::NumberedItems) => Self::Tuple(vec![Self::OWNED, receiver()]),
            Some(Gives::BothItems) => receiver().or(argument()),
            None => Self::UNKNOWN,
        }
    }

    /// A reference into a temporary value lasts no longer than that value.
    fn borrowed_from(source: &Expr) -> Self {
        if is_place(source) { Self::BORROWED } else { Self::All(Self::of(source).ownership()) }
    }

    fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::UNKNOWN }
    }

    /// The part of a tuple at `position`.
    pub fn part(&self, position: usize) -> Self {
        match self {
            Self::Tuple(parts) => parts.get(position).cloned().unwrap_or(Self::UNKNOWN),
            all => all.clone(),
        }
    }

    pub fn ownership(&self) -> Ownership {
        let either =
            |one: Ownership, other: Ownership| if one == other { one } else { Ownership::Unknown };
        match self {
            Self::All(ownership) => *ownership,
            Self::Tuple(parts) => {
                parts.iter().map(Self::ownership).reduce(either).unwrap_or(Ownership::Owned)
            }
        }
    }
}

/// A part of an iterator that looks at an item to decide whether to give it.
pub enum Filter<'a> {
    /// The closure takes the same item as the loop's pattern.
    OfItem(&'a ExprClosure),
    /// The filter may look at any part of the item.
    Opaque,
}

pub fn filters(iterator: &Expr) -> Vec<Filter<'_>> {
    let Expr::MethodCall(call) = bare(iterator) else { return Vec::new() };
    let mut found = filters(&call.receiver);
    let gives = known_method(&call.method);
    if !matches!(gives, Some(Gives::SameItems | Gives::FilteredItems)) {
        found.extend(call.args.iter().flat_map(filters));
        found.fill_with(|| Filter::Opaque);
    }
    let is_other_filter = ["filter_map", "map_while"].iter().any(|name| call.method == name);
    match (gives, call.args.first()) {
        (Some(Gives::FilteredItems), Some(Expr::Closure(closure))) => {
            found.push(Filter::OfItem(closure))
        }
        (Some(Gives::FilteredItems), _) => found.push(Filter::Opaque),
        _ if is_other_filter => found.push(Filter::Opaque),
        _ => {}
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use Ownership::{Borrowed, Owned, Unknown};

    #[test]
    fn items_follow_a_chain_of_known_methods() {
        for (source, parts) in [
            ("0..state.n", [Owned, Owned]),
            ("state.a.iter_mut().zip(&state.b).rev()", [Borrowed, Borrowed]),
            ("state.a.par_iter_mut().enumerate()", [Owned, Borrowed]),
            ("state.a.iter().copied().zip(state.b)", [Owned, Unknown]),
            ("[1, 2].iter_mut()", [Owned, Owned]),
            ("[&mut state.a, &mut state.b]", [Borrowed, Borrowed]),
            ("state.spawn().iter_mut()", [Unknown, Unknown]),
            ("state.a.iter_mut().chain(0..3)", [Unknown, Unknown]),
            ("state.a.take()", [Unknown, Unknown]),
        ] {
            let items = Items::of(&syn::parse_str(source).unwrap());
            assert_eq!([0, 1].map(|position| items.part(position).ownership()), parts, "{source}");
        }
    }
}
