//! An `impl` under `#[system]`. Its items are cut apart without being parsed, so that half-typed
//! code passes through.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Generics, Meta, Token, Type};

use super::system::{Parts, function, is_ours, parts};
use super::{types, with_tokens};
use crate::errors::{Errors, refuse};
use crate::model::{Impl, ImplItem, Name, NamePath};
use crate::tokens::{first_span, is_punct};

/// An `impl`, cut into its items.
pub(super) struct Outline {
    /// All that comes before the braces.
    pub header: TokenStream,
    pub braces: Span,
    pub items: Vec<RawItem>,
}

pub(super) enum RawItem {
    Function(Box<Parts>),
    Other(TokenStream),
}

/// `None` if the item is no `impl`.
pub(super) fn outline(item: &TokenStream) -> Option<Outline> {
    let mut header: Vec<TokenTree> = item.clone().into_iter().collect();
    let is_word = |token: &&TokenTree| matches!(token, TokenTree::Ident(word) if word != "unsafe");
    if header.iter().find(is_word)?.to_string() != "impl" {
        return None;
    }
    let TokenTree::Group(braces) = header.pop()? else { return None };
    let items = raw_items.parse2(braces.stream()).ok()?;
    Some(Outline { header: header.into_iter().collect(), braces: braces.span(), items })
}

fn raw_items(input: ParseStream<'_>) -> syn::Result<Vec<RawItem>> {
    let (_, inner_attributes) = with_tokens(input, Attribute::parse_inner)?;
    let mut items = vec![RawItem::Other(inner_attributes)];
    while !input.is_empty() {
        let attempt = input.fork();
        if let Ok(function) = parts(&attempt) {
            input.advance_to(&attempt);
            items.push(RawItem::Function(function.into()));
        } else {
            let ((), tokens) = with_tokens(input, skip_item)?;
            items.push(RawItem::Other(tokens));
        }
    }
    Ok(items)
}

/// Passes over tokens up to the first `;` or pair of braces.
fn skip_item(input: ParseStream<'_>) -> syn::Result<()> {
    while !input.is_empty() {
        match input.parse()? {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => break,
            token if is_punct(&token, ';') => break,
            _ => {}
        }
    }
    Ok(())
}

impl ToTokens for Outline {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mut items = TokenStream::new();
        for item in &self.items {
            match item {
                RawItem::Function(function) => function.to_tokens(&mut items),
                RawItem::Other(other) => other.to_tokens(&mut items),
            }
        }
        let mut braces = Group::new(Delimiter::Brace, items);
        braces.set_span(self.braces);
        self.header.to_tokens(tokens);
        braces.to_tokens(tokens);
    }
}

/// `None` if the item is no `impl`.
pub fn methods(options: &TokenStream, item: &TokenStream, errors: &mut Errors) -> Option<Impl> {
    let Outline { header, braces, items } = outline(item)?;
    if !options.is_empty() {
        let help = "put them in the `#[system]` of each method";
        errors.at(first_span(options), "`#[system]` on an `impl` takes no options", help);
    }
    let name = errors.check(type_name.parse2(header.clone()));
    let owner = name.clone().unwrap_or_else(|| Name::of("Unknown", braces));
    let mut items: Vec<ImplItem> =
        items.into_iter().map(|item| read_item(item, &owner, errors)).collect();
    qualify_siblings(&mut items, &owner);
    Some(Impl { header, braces, name, items })
}

fn type_name(input: ParseStream<'_>) -> syn::Result<Name> {
    input.call(Attribute::parse_outer)?;
    input.parse::<Option<Token![unsafe]>>()?;
    input.parse::<Token![impl]>()?;
    input.parse::<Generics>()?;
    let ty: Type = input.parse()?;
    let is_trait = input.peek(Token![for]);
    input.parse::<TokenStream>()?;
    match types::last_name(&ty) {
        Some(name) if !is_trait => Ok(Name::new(name.clone())),
        _ => {
            let help = "write `impl Type { … }`, and call any trait's methods from there";
            refuse(ty.span(), "systems must be in a plain `impl` of a named type", help)
        }
    }
}

fn read_item(item: RawItem, owner: &Name, errors: &mut Errors) -> ImplItem {
    let mut parts = match item {
        RawItem::Function(parts) => *parts,
        RawItem::Other(tokens) => return ImplItem::Other(tokens),
    };
    let Some(position) = parts.attrs.iter().position(is_ours) else {
        return ImplItem::Other(parts.into_token_stream());
    };
    let options = match parts.attrs.remove(position).meta {
        Meta::List(list) => with_self_named(list.tokens, owner),
        Meta::Path(_) | Meta::NameValue(_) => TokenStream::new(),
    };
    ImplItem::System(function(options, parts, Some(owner), errors).into())
}

/// Writes `Self::step` as `Physics::step`.
fn with_self_named(options: TokenStream, owner: &Name) -> TokenStream {
    let replace = |token: TokenTree| match token {
        TokenTree::Ident(word) if word == "Self" => {
            let mut name = owner.ident.clone();
            name.set_span(word.span());
            name.into()
        }
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), with_self_named(group.stream(), owner)).into()
        }
        other => other,
    };
    options.into_iter().map(replace).collect()
}

/// In a constraint, the bare name of another system of this `impl` means that one.
fn qualify_siblings(items: &mut [ImplItem], owner: &Name) {
    let mut systems = Vec::new();
    for item in items {
        if let ImplItem::System(function) = item {
            systems.push(&mut function.system);
        }
    }
    let siblings: Vec<Name> = systems.iter().map(|system| system.name.clone()).collect();
    for system in systems {
        for constraint in &mut system.constraints {
            if let [name] = &constraint.other.0[..]
                && siblings.contains(name)
                && *name != system.name
            {
                constraint.other = NamePath(vec![owner.clone(), name.clone()]);
            }
        }
    }
}
