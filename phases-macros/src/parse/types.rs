//! What a macro can tell from how a type is written. It cannot look through an alias.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{ReturnType, Type};

use crate::errors::refuse;
use crate::model::{Hazard, Passing, Role};
use crate::tokens::first_span;

/// The type inside any parentheses, and inside the invisible ones of a macro's `$ty`.
pub(super) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The last name of a type that is written as a path.
pub(super) fn last_name(ty: &Type) -> Option<&Ident> {
    let Type::Path(path) = bare(ty) else { return None };
    Some(&path.path.segments.last()?.ident)
}

pub(super) fn passing(ty: &Type) -> Passing {
    match bare(ty) {
        Type::Reference(reference) if reference.mutability.is_some() => Passing::Mut,
        Type::Reference(_) => Passing::Shared,
        _ => Passing::Value,
    }
}

/// The role of a parameter that has one of our types, such as `Time`.
pub(super) fn role(ty: &Type) -> Option<Role> {
    let word = last_name(ty)?.to_string();
    // The other roles are named after attributes.
    if word.starts_with(char::is_uppercase) { Role::from_word(&word) } else { None }
}

pub(super) fn hazard(ty: &mut Type) -> Option<Hazard> {
    let mut finder = HazardFinder { passing: passing(ty), first: None };
    if finder.passing != Passing::Mut {
        finder.visit_type_mut(ty);
    }
    let is_queue = |name: &Ident| name == "Events" || name == "FixedEvents";
    let is_borrowed_queue = finder.passing == Passing::Shared
        && matches!(bare(ty), Type::Reference(one) if last_name(&one.elem).is_some_and(is_queue));
    finder.first.or(is_borrowed_queue.then_some(Hazard::Queue))
}

struct HazardFinder {
    passing: Passing,
    first: Option<Hazard>,
}

impl HazardFinder {
    fn add_word(&mut self, word: &str) {
        self.first = self.first.or(hazard_of_word(word, self.passing));
    }
}

impl VisitMut for HazardFinder {
    fn visit_ident_mut(&mut self, word: &mut Ident) {
        self.add_word(&word.to_string());
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        if reference.mutability.is_some() {
            self.add_word("mut");
        }
        self.visit_type_mut(&mut reference.elem);
    }

    fn visit_pointer_mutability_mut(&mut self, mutability: &mut syn::PointerMutability) {
        self.add_word(&mutability.to_token_stream().to_string());
    }

    /// A function does not hold what its signature names.
    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

    /// The input of a macro in a type.
    fn visit_token_stream_mut(&mut self, tokens: &mut TokenStream) {
        for token in tokens.clone() {
            match token {
                TokenTree::Group(group) => self.visit_token_stream_mut(&mut group.stream()),
                TokenTree::Ident(word) if word == "fn" => return,
                TokenTree::Ident(word) => self.add_word(&word.to_string()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
    }
}

fn hazard_of_word(word: &str, passing: Passing) -> Option<Hazard> {
    const ATOMICS: [&str; 12] =
        ["Bool", "Ptr", "U8", "U16", "U32", "U64", "Usize", "I8", "I16", "I32", "I64", "Isize"];
    let is_atomic = word.strip_prefix("Atomic").is_some_and(|rest| ATOMICS.contains(&rest));
    match word {
        // Behind a `&`, a `&mut` changes nothing.
        "mut" | "DerefMut" | "AsMut" | "BorrowMut" if passing == Passing::Value => {
            Some(Hazard::InnerMut)
        }
        "Mutex" | "RwLock" => Some(Hazard::Lock),
        _ if is_atomic => Some(Hazard::Lock),
        _ => None,
    }
}

/// Whether a system returns a `Result`. Any path could be an alias of one, so only the types that
/// cannot be are refused here, and rustc refuses the rest.
pub(super) fn is_fallible(output: &ReturnType) -> syn::Result<bool> {
    const VALUES: [&str; 20] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
        "u32", "u64", "u128", "usize", "Option", "String", "Vec", "Box",
    ];
    let ReturnType::Type(_, ty) = output else { return Ok(false) };
    let is_value = last_name(ty).is_some_and(|name| VALUES.iter().any(|value| name == value));
    match bare(ty) {
        Type::Tuple(unit) if unit.elems.is_empty() => Ok(false),
        Type::Path(_) | Type::Macro(_) if !is_value => Ok(true),
        _ => {
            let help = "nothing would receive this value; write it to a field of the state";
            let span = first_span(&ty.to_token_stream());
            refuse(span, "a system returns `()` or `Result<(), E>`", help)
        }
    }
}
