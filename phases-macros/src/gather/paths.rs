//! The paths in a group's headers, counts and type arguments.
//!
//! They mean what they do in the group's module, but are compiled where the schedule stands. So the
//! group re-exports what each path begins with, and the schedule goes through that:
//!
//! | Written | The group has | The schedule writes |
//! |---|---|---|
//! | `Kind::Boss(_)` | `pub use super::Kind::Boss` | `all::__path_Kind::Boss(_)` |
//! | `LIMIT` | `pub use super::LIMIT` | `all::__path::LIMIT` |
//! | `Level { .. }`, `Level::new()` | `pub type Level = super::Level` | `all::__type::Level::new()` |
//!
//! A `pub use` cannot pass on a name that the module has imported privately, and an alias can. But an
//! alias must be of a type without parameters. Only the case of a name says what it is.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{AngleBracketedGenericArguments, Expr, GenericArgument, Pat, Path, QSelf, Token, Type};

use crate::effects::syntax::{is_variable, is_variant};
use crate::model::{Listing, Name};
use crate::tokens::respan;

/// The start of a path, as the group's module passes it on.
pub struct Export {
    pub has_leading_colons: bool,
    /// Never empty.
    pub names: Vec<Name>,
    pub is_alias: bool,
}

impl Export {
    /// The module inside the group that holds it, under its own name.
    pub fn module(&self) -> Ident {
        let mut module = String::from(if self.is_alias { "__type" } else { "__path" });
        for name in &self.names[..self.names.len() - 1] {
            module += &format!("_{}", name.text.trim_start_matches('$'));
        }
        format_ident!("{module}")
    }

    pub fn name(&self) -> &Name {
        &self.names[self.names.len() - 1]
    }
}

/// Syntax that can hold paths.
pub trait HasPaths {
    fn visit(&mut self, finder: &mut Finder<'_>);
}

impl HasPaths for Expr {
    fn visit(&mut self, finder: &mut Finder<'_>) {
        finder.visit_expr_mut(self);
    }
}

impl HasPaths for Pat {
    fn visit(&mut self, finder: &mut Finder<'_>) {
        finder.visit_pat_mut(self);
    }
}

impl HasPaths for Listing {
    fn visit(&mut self, finder: &mut Finder<'_>) {
        let mut visit = |turbofish: TokenStream| {
            let mut arguments =
                AngleBracketedGenericArguments::parse_turbofish.parse2(turbofish).ok()?;
            finder.visit_angle_bracketed_generic_arguments_mut(&mut arguments);
            Some(arguments.into_token_stream())
        };
        self.turbofish = visit(self.turbofish.clone()).unwrap_or_default();
        let owner_arguments = Vec::from_iter(self.owner_arguments.clone());
        if let [arguments @ .., _, _] = &owner_arguments[..] {
            let turbofish = visit(quote!(:: #(#arguments)*)).unwrap_or_default();
            self.owner_arguments = Self::as_owner_arguments(&turbofish);
        }
    }
}

/// What the group must re-export for `syntax`.
pub fn exports(syntax: &mut dyn HasPaths) -> Vec<Export> {
    let mut finder = Finder::default();
    syntax.visit(&mut finder);
    finder.exports
}

/// What [`qualify`] has found.
#[derive(Default)]
pub struct Qualified {
    pub has_paths: bool,
    /// The variables that the syntax itself declares.
    pub variables: BTreeSet<Name>,
}

/// Makes the paths in `syntax` go through the group that `group` lists.
pub fn qualify(syntax: &mut dyn HasPaths, group: &Listing) -> Qualified {
    let mut finder = Finder { group: Some(group), ..Finder::default() };
    syntax.visit(&mut finder);
    Qualified { has_paths: !finder.exports.is_empty(), variables: finder.variables }
}

/// The path of `group` and a `::`, so placed that an error in it points at `span`.
pub fn path_as_module(group: &Listing, span: Span) -> TokenStream {
    let Listing { module, name_in_module, .. } = group;
    let path = respan(quote!(#module #name_in_module), &|token| token.span().located_at(span));
    quote_spanned!(span=> #path::)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Value,
    /// A function that is called, whose name may be in lower case.
    Callee,
    /// Before the braces of a struct or a variant.
    Braces,
    Type,
    /// A trait or a macro, which no alias can name.
    Other,
}

#[derive(Default)]
pub struct Finder<'a> {
    /// `None` if the paths are only to be collected.
    group: Option<&'a Listing>,
    exports: Vec<Export>,
    variables: BTreeSet<Name>,
}

/// The names that mean the same in every module.
#[rustfmt::skip]
fn is_universal(name: &Name) -> bool {
    matches!(
        name.text.as_str(),
        "core" | "Option" | "Some" | "None" | "Result" | "Ok" | "Err" | "Default" | "From" | "Into"
        | "TryFrom" | "TryInto" | "Clone" | "Iterator" | "IntoIterator" | "Ord" | "PartialEq"
        | "Vec" | "String" | "Box" | "drop" | "size_of" | "size_of_val" | "bool" | "char" | "str"
        | "f32" | "f64" | "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "u8" | "u16" | "u32"
        | "u64" | "u128" | "usize"
    )
}

impl Finder<'_> {
    /// `None` if the path stays as it is.
    fn export(&self, path: &Path, position: Position) -> Option<Export> {
        let mut names: Vec<Name> =
            path.segments.iter().map(|one| Name::new(one.ident.clone())).collect();
        let has_leading_colons = path.leading_colon.is_some();
        let first = names.first().filter(|first| !is_universal(first))?;
        let is_a_variable = position != Position::Callee || self.variables.contains(first);
        if path.get_ident().is_some_and(is_variable) && is_a_variable {
            return None;
        }
        let Some(capital) = names.iter().position(|name| !is_variable(&name.ident)) else {
            return Some(Export { has_leading_colons, names, is_alias: false });
        };
        let has_arguments = !path.segments[capital].arguments.is_none();
        let next = names.get(capital + 1);
        let is_a_variant = !has_arguments
            && position != Position::Type
            && next.is_some_and(|next| is_variant(&next.ident));
        let is_a_type = next.is_some() || matches!(position, Position::Braces | Position::Type);
        let is_alias = capital == 0
            && is_a_type
            && is_variant(&first.ident)
            && !(is_a_variant || has_arguments || position == Position::Other);
        names.truncate(capital + 1 + usize::from(is_a_variant));
        Some(Export { has_leading_colons, names, is_alias })
    }

    fn path(&mut self, qself: &mut Option<QSelf>, path: &mut Path, position: Position) {
        qself.iter_mut().for_each(|qself| self.visit_type_mut(&mut qself.ty));
        path.segments.iter_mut().for_each(|segment| self.visit_path_segment_mut(segment));
        let position = match qself {
            Some(QSelf { position: 0, .. }) => return,
            Some(_) => Position::Other,
            None => position,
        };
        let Some(export) = self.export(path, position) else { return };
        if let Some(group) = self.group {
            let span = export.name().span();
            let (start, mut module) = (path_as_module(group, span), export.module());
            module.set_span(span);
            let rest = path.segments.iter().skip(export.names.len() - 1);
            if let Ok(new) = syn::parse2::<Path>(quote_spanned!(span=> #start #module #(::#rest)*))
            {
                if let Some(qself) = qself {
                    qself.position = qself.position + new.segments.len() - path.segments.len();
                }
                *path = new;
            }
        }
        self.exports.push(export);
    }

    /// The arguments of `matches!`, which are those of a `match` with one arm.
    fn visit_matches(&mut self, input: ParseStream<'_>) -> syn::Result<TokenStream> {
        let (mut value, comma): (Expr, Token![,]) = (input.parse()?, input.parse()?);
        let mut pattern = input.call(Pat::parse_multi_with_leading_vert)?;
        self.visit_expr_mut(&mut value);
        self.visit_pat_mut(&mut pattern);
        let keyword: Option<Token![if]> = input.parse()?;
        let guard = self.visit_arguments(input)?;
        Ok(quote!(#value #comma #pattern #keyword #guard))
    }

    /// Expressions, with any commas and semicolons between them.
    fn visit_arguments(&mut self, input: ParseStream<'_>) -> syn::Result<TokenStream> {
        let mut arguments = TokenStream::new();
        while !input.is_empty() {
            if input.peek(Token![,]) || input.peek(Token![;]) {
                input.parse::<TokenTree>()?.to_tokens(&mut arguments);
            } else {
                let mut argument = input.parse()?;
                self.visit_expr_mut(&mut argument);
                argument.to_tokens(&mut arguments);
            }
        }
        Ok(arguments)
    }
}

impl VisitMut for Finder<'_> {
    fn visit_expr_path_mut(&mut self, value: &mut syn::ExprPath) {
        self.path(&mut value.qself, &mut value.path, Position::Value);
    }

    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        match &mut *call.func {
            Expr::Path(callee) => self.path(&mut callee.qself, &mut callee.path, Position::Callee),
            other => self.visit_expr_mut(other),
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
    }

    fn visit_expr_struct_mut(&mut self, value: &mut syn::ExprStruct) {
        self.path(&mut value.qself, &mut value.path, Position::Braces);
        let fields = value.fields.iter_mut().map(|field| &mut field.expr);
        fields.chain(value.rest.as_deref_mut()).for_each(|part| self.visit_expr_mut(part));
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Ident(name) if is_variable(&name.ident) => {
                self.variables.insert(Name::new(name.ident.clone()));
                visit_mut::visit_pat_mut(self, pattern);
            }
            Pat::Ident(unit) => {
                let mut path = Path::from(unit.ident.clone());
                self.path(&mut None, &mut path, Position::Value);
                if path.get_ident().is_none() {
                    *pattern = Pat::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path });
                }
            }
            Pat::Struct(variant) => {
                self.path(&mut variant.qself, &mut variant.path, Position::Braces);
                variant.fields.iter_mut().for_each(|field| self.visit_pat_mut(&mut field.pat));
            }
            Pat::TupleStruct(variant) => {
                self.path(&mut variant.qself, &mut variant.path, Position::Value);
                variant.elems.iter_mut().for_each(|part| self.visit_pat_mut(part));
            }
            _ => visit_mut::visit_pat_mut(self, pattern),
        }
    }

    fn visit_type_path_mut(&mut self, ty: &mut syn::TypePath) {
        self.path(&mut ty.qself, &mut ty.path, Position::Type);
    }

    /// A constant needs braces once it has a path.
    fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
        if let GenericArgument::Type(Type::Path(ty)) = argument
            && ty.path.get_ident().is_some_and(|name| !is_variable(name) && !is_variant(name))
            && let Ok(block) = syn::parse2(quote!({ #ty }))
        {
            *argument = GenericArgument::Const(block);
        }
        visit_mut::visit_generic_argument_mut(self, argument);
    }

    fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
        self.path(&mut None, &mut bound.path, Position::Other);
    }

    /// A macro with a bare name is looked up where the schedule stands, as a method is.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let is_matches = call.path.segments.last().is_some_and(|last| last.ident == "matches");
        self.path(&mut None, &mut call.path, Position::Other);
        let visit = |input: ParseStream<'_>| {
            if is_matches { self.visit_matches(input) } else { self.visit_arguments(input) }
        };
        call.tokens = visit.parse2(call.tokens.clone()).unwrap_or_else(|_| call.tokens.clone());
    }

    /// The paths in a nested function are its own.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
