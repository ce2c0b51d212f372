//! The forms in which the generated code has a pattern.

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{FieldPat, Lit, Pat, PatIdent, Token};

use crate::effects::syntax::{is_variable, is_variant};
use crate::ir::PatternTokens;
use crate::model::Name;

/// Gives each name its variable. The names of a place are references anyway, so they lose any `ref`.
pub(super) fn prepare(pattern: &mut Pat, variables: &[(Name, Ident)], is_place: bool) {
    Renamer { variables, is_place }.visit_pat_mut(pattern);
}

struct Renamer<'a> {
    variables: &'a [(Name, Ident)],
    is_place: bool,
}

impl VisitMut for Renamer<'_> {
    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        let name = Name::new(pattern.ident.clone());
        if let Some((_, variable)) = self.variables.iter().find(|(known, _)| *known == name) {
            pattern.ident = variable.clone();
            pattern.ident.set_span(variable.span().located_at(name.span()));
        }
        if self.is_place {
            (pattern.by_ref, pattern.mutability) = (None, None);
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_field_pat_mut(&mut self, field: &mut FieldPat) {
        self.visit_pat_mut(&mut field.pat);
        if let (syn::Member::Named(member), Pat::Ident(name)) = (&field.member, &*field.pat)
            && *member != name.ident
        {
            field.colon_token.get_or_insert(Token![:](member.span()));
        }
    }
}

pub(super) fn whole(pattern: &Pat) -> Rc<PatternTokens> {
    let against_reference =
        [quote!(), quote!(mut)].map(|mutability| against_reference(pattern, &mutability));
    Rc::new(PatternTokens { plain: pattern.to_token_stream(), against_reference })
}

fn against_reference(pattern: &Pat, mutability: &TokenStream) -> TokenStream {
    let needs_reference = match pattern {
        Pat::Or(choice) => {
            let cases = choice.cases.iter().map(|case| against_reference(case, mutability));
            return quote!(#(#cases)|*);
        }
        Pat::Paren(inner) => {
            return enclosed(
                Delimiter::Parenthesis,
                against_reference(&inner.pat, mutability),
                pattern,
            );
        }
        Pat::Ident(PatIdent { ident, subpat: Some((at, inner)), .. }) => {
            let inner = against_reference(inner, mutability);
            return quote!(#ident #at #inner);
        }
        Pat::Ident(name) => !is_variable(&name.ident) && !is_variant(&name.ident),
        Pat::Path(unit) => unit.path.segments.last().is_some_and(|last| !is_variant(&last.ident)),
        Pat::Lit(literal) => matches!(literal.lit, Lit::Str(_) | Lit::ByteStr(_)),
        _ => false,
    };
    if needs_reference {
        quote_spanned!(pattern.span()=> &#mutability #pattern)
    } else {
        pattern.to_token_stream()
    }
}

/// A pattern that binds only `names`, and matches whenever those parts exist.
pub(super) fn route(pattern: &Pat, names: &[&Ident]) -> Rc<PatternTokens> {
    let plain = route_within(pattern, names).unwrap_or_else(|| quote!(_));
    Rc::new(PatternTokens { against_reference: [plain.clone(), plain.clone()], plain })
}

/// `None` if `pattern` binds none of `names`.
fn route_within(pattern: &Pat, names: &[&Ident]) -> Option<TokenStream> {
    match pattern {
        Pat::Ident(PatIdent { by_ref, mutability, ident, .. }) if names.contains(&ident) => {
            let rest = is_rest(pattern).then(|| quote!(@ ..));
            Some(quote!(#by_ref #mutability #ident #rest))
        }
        Pat::Paren(inner) => route_within(&inner.pat, names),
        Pat::Or(choice) => {
            let cases = choice.cases.iter().map(|case| route_within(case, names));
            let cases = cases.collect::<Option<Vec<TokenStream>>>()?;
            Some(quote!((#(#cases)|*)))
        }
        Pat::Reference(reference) => {
            let mutability = &reference.mutability;
            route_within(&reference.pat, names).map(|inner| quote!(&#mutability #inner))
        }
        Pat::Tuple(tuple) => {
            let parts = part_routes(&tuple.elems, names)?;
            Some(enclosed(Delimiter::Parenthesis, quote!(#(#parts,)*), pattern))
        }
        Pat::Slice(slice) => {
            let parts = part_routes(&slice.elems, names)?;
            // The first elements exist in a longer slice too.
            let rest = (!slice.elems.iter().any(is_rest)).then(|| quote!(..));
            Some(enclosed(Delimiter::Bracket, quote!(#(#parts,)* #rest), pattern))
        }
        Pat::TupleStruct(variant) => {
            let (path, parts) = (&variant.path, part_routes(&variant.elems, names)?);
            let parts = enclosed(Delimiter::Parenthesis, quote!(#(#parts),*), pattern);
            Some(quote!(#path #parts))
        }
        Pat::Struct(variant) => {
            let field_route = |field: &FieldPat| {
                let member = field.colon_token.as_ref().map(|_| &field.member).into_iter();
                route_within(&field.pat, names).map(|inner| quote!(#(#member:)* #inner))
            };
            let fields: Vec<TokenStream> = variant.fields.iter().filter_map(field_route).collect();
            let (path, braces) =
                (&variant.path, enclosed(Delimiter::Brace, quote!(#(#fields,)* ..), pattern));
            fields.first().map(|_| quote!(#path #braces))
        }
        _ => None,
    }
}

/// The parts of a tuple or a slice, with `_` for those that lead to none of `names`.
fn part_routes(parts: &Punctuated<Pat, Token![,]>, names: &[&Ident]) -> Option<Vec<TokenStream>> {
    let found: Vec<Option<TokenStream>> =
        parts.iter().map(|part| route_within(part, names)).collect();
    found.iter().flatten().next()?;
    let filler = |part: &Pat| if is_rest(part) { quote!(..) } else { quote!(_) };
    Some(
        parts
            .iter()
            .zip(found)
            .map(|(part, route)| route.unwrap_or_else(|| filler(part)))
            .collect(),
    )
}

fn enclosed(delimiter: Delimiter, inside: TokenStream, original: &Pat) -> TokenStream {
    let mut group = Group::new(delimiter, inside);
    group.set_span(original.span());
    group.into_token_stream()
}

/// `..` or `name @ ..`
pub(super) fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        other => matches!(other, Pat::Rest(_)),
    }
}
