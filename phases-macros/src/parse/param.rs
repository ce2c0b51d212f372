//! A system's parameters.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Pat, PatType, Receiver, ReceiverKind, Type};

use super::marks::Marks;
use super::{place, types};
use crate::errors::refuse;
use crate::model::{Name, Param, Passing, Role, Segment};

/// Reads a parameter, and takes our attributes off it whether or not they are right.
pub(super) fn param(input: &mut PatType) -> syn::Result<Param> {
    let marks = Marks::take_from(&mut input.attrs)?;
    let declared_name = match &*input.pat {
        Pat::Ident(pattern) => Some(Name::new(pattern.ident.clone())),
        _ => None,
    };
    let span = declared_name.as_ref().map_or_else(|| input.pat.span(), Name::span);
    let role = role(&marks, &input.ty);
    let passing = types::passing(&input.ty);
    if marks.role.is_none() {
        refuse_borrowed_queue_end(&input.ty)?;
    }
    check_form(role, passing, &marks, span)?;

    let segments = match marks.path {
        Some(path) => path.segments,
        None if role.binds_by_name() => vec![named_field(declared_name.as_ref(), span)?],
        None => Vec::new(),
    };
    let name = declared_name.unwrap_or_else(|| Name::of(Param::UNNAMED, span));
    Ok(Param {
        segments,
        name,
        role,
        passing,
        hazard: types::hazard(&mut input.ty),
        is_trusted: marks.trusted.is_some(),
    })
}

/// Reads `self`, which binds to the field that has the name of the type `owner` in snake case.
pub(super) fn receiver(input: &mut Receiver, owner: Option<&Name>) -> syn::Result<Param> {
    let marks = Marks::take_from(&mut input.attrs)?;
    let span = input.self_token.span;
    let Some(owner) = owner else {
        let help = "put `#[system]` above the `impl` as well";
        return refuse(span, "this method's `impl` has no `#[system]`", help);
    };
    let passing = match &input.kind {
        ReceiverKind::Reference(_, _, Some(_)) => Passing::Mut,
        ReceiverKind::Reference(..) => Passing::Shared,
        ReceiverKind::Typed(_, ty) => types::passing(ty),
        _ => Passing::Value,
    };
    let role = marks.role.unwrap_or(Role::Field);
    check_form(role, passing, &marks, span)?;

    let segments = match marks.path {
        Some(path) => path.segments,
        None if role.binds_by_name() => {
            // Not even a raw identifier can be `crate` or `super`, so such a field ends in `_`.
            let names = [owner.snake_case(), owner.snake_case() + "_"];
            let field = names.iter().find_map(|name| place::field_called(name, span));
            vec![field.map_or_else(|| no_field_name(span), Ok)?]
        }
        None => Vec::new(),
    };
    let name = Name::of("self", span);
    Ok(Param { name, role, passing, segments, hazard: None, is_trusted: marks.trusted.is_some() })
}

fn role(marks: &Marks, ty: &Type) -> Role {
    if let Some(role) = marks.role {
        return role;
    }
    // Our values can be taken by `&` too, as most parameters are.
    let ty = match types::bare(ty) {
        Type::Reference(reference) if reference.mutability.is_none() => &reference.elem,
        other => other,
    };
    match types::role(ty) {
        // `#[from(start)] start: Time` takes a field whose own type is called `Time`.
        Some(role) if role.variable().is_none() && marks.path.is_some() => Role::Field,
        Some(role) => role,
        None => Role::Field,
    }
}

fn named_field(name: Option<&Name>, span: Span) -> syn::Result<Segment> {
    name.and_then(place::field_named_by).map_or_else(|| no_field_name(span), Ok)
}

fn no_field_name<T>(span: Span) -> syn::Result<T> {
    let help = "name it after a field of the state, or put `#[from(field)]` before it";
    refuse(span, "this parameter has no name to find its field by", help)
}

fn refuse_borrowed_queue_end(ty: &Type) -> syn::Result<()> {
    if let Type::Reference(reference) = types::bare(ty)
        && let Some(end @ (Role::Writer | Role::Reader)) = types::role(&reference.elem)
    {
        let problem = format!("an `{end}` is taken by value");
        return refuse(reference.and_token.span, problem, "remove the reference");
    }
    Ok(())
}

/// Checks that the attributes suit each other and the type. `span` is the parameter's.
fn check_form(role: Role, passing: Passing, marks: &Marks, span: Span) -> syn::Result<()> {
    let is_always_whole = matches!(role, Role::State | Role::Clock);
    let is_lent = matches!(role, Role::Host | Role::Target);
    let is_whole = is_always_whole || is_lent && marks.path.is_none();
    if is_whole && passing == Passing::Value {
        let problem = format!("a `#[{role}]` parameter must be a reference");
        return refuse(span, problem, "take it by `&mut` or `&`");
    }
    if is_always_whole && let Some(path) = &marks.path {
        let problem = format!("`#[{role}]` is the whole {role}, so it cannot have `#[from]`");
        return refuse(path.span, problem, "remove one");
    }
    if role == Role::Each && passing == Passing::Mut {
        let problem = "an event cannot be changed, because other systems read it too";
        return refuse(span, problem, "take it by `&` or by value");
    }
    let may_be_trusted =
        (is_lent || matches!(role, Role::Field | Role::State)) && passing != Passing::Mut;
    if !may_be_trusted && let Some(trusted) = marks.trusted {
        let problem = "`#[trusted]` is only for what is taken by `&` or copied";
        let help = "remove it; it allows cells and locks in rendering, never `&mut`";
        return refuse(trusted, problem, help);
    }
    Ok(())
}
