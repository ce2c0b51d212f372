//! `#[cfg_attr(feature = "x", target)]` on a system's parameter, and `cfg` and `cfg_attr` on the
//! systems of an `impl`.
//!
//! rustc evaluates those attributes on an item before it calls `#[system]`, but not those inside
//! it. A macro cannot evaluate them either. So the item is expanded once for each way that the
//! predicates can turn out, and rustc keeps the one that is true.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Attribute, FnArg};

use super::methods::{RawItem, outline};
use super::system::{Parts, is_ours, parts};
use crate::errors::Mistake;
use crate::limits;
use crate::model::Name;
use crate::text;
use crate::tokens::first_span;
use crate::tokens::{is_punct, mentions};

/// The item as it is in some builds.
pub struct Variant {
    /// The `#[cfg]` of those builds. Empty if it is all of them.
    pub cfg: TokenStream,
    pub item: TokenStream,
    /// The systems of an `impl` whose `#[cfg]` is off in those builds.
    pub absent: Vec<Name>,
}

pub fn variants(item: TokenStream) -> Result<Vec<Variant>, Mistake> {
    let predicates = predicates(&item)?;
    if predicates.is_empty() {
        return Ok(vec![Variant { cfg: TokenStream::new(), item, absent: Vec::new() }]);
    }
    let mut variants = Vec::new();
    for bits in 0..1_usize << predicates.len() {
        let mut resolver = Resolver::default();
        let mut terms = Vec::new();
        for (position, predicate) in predicates.iter().enumerate() {
            if bits & (1 << position) == 0 {
                terms.push(quote!(not(#predicate)));
            } else {
                terms.push(predicate.clone());
                resolver.true_ones.push(text::of(predicate));
            }
        }
        let item = resolver.item(&item)?;
        variants.push(Variant {
            cfg: quote!(#[cfg(all(#(#terms),*))]),
            item,
            absent: resolver.absent,
        });
    }
    Ok(variants)
}

/// The different predicates that the systems of `item` depend on.
fn predicates(item: &TokenStream) -> Result<Vec<TokenStream>, Mistake> {
    if !may_have_cfg(item) {
        return Ok(Vec::new());
    }
    let mut resolver = Resolver::default();
    resolver.item(item)?;
    let most = limits::PREDICATES;
    if let Some(extra) = resolver.seen.get(most) {
        let problem = format!("one `#[system]` can depend on at most {most} different predicates");
        return Err(Mistake::new(first_span(extra), problem, "put `#[cfg]` on whole functions"));
    }
    Ok(resolver.seen)
}

/// A quick look, which spares most systems from being parsed twice.
fn may_have_cfg(item: &TokenStream) -> bool {
    item.clone().into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == "impl",
        TokenTree::Group(params) if params.delimiter() == Delimiter::Parenthesis => {
            params.to_string().contains("cfg_attr")
        }
        _ => false,
    })
}

/// Writes an item as it is in one build.
#[derive(Default)]
struct Resolver {
    /// The predicates that hold, as text.
    true_ones: Vec<String>,
    seen: Vec<TokenStream>,
    absent: Vec<Name>,
}

impl Resolver {
    fn holds(&mut self, predicate: &TokenStream) -> bool {
        let written = text::of(predicate);
        if self.seen.iter().all(|known| text::of(known) != written) {
            self.seen.push(predicate.clone());
        }
        self.true_ones.contains(&written)
    }

    fn item(&mut self, item: &TokenStream) -> syn::Result<TokenStream> {
        if let Some(mut outline) = outline(item) {
            for item in &mut outline.items {
                if let RawItem::Function(function) = item {
                    self.method(function)?;
                }
            }
            return Ok(outline.into_token_stream());
        }
        let Ok(mut function) = parts.parse2(item.clone()) else { return Ok(item.clone()) };
        self.params(&mut function)?;
        Ok(function.into_token_stream())
    }

    fn method(&mut self, method: &mut Parts) -> syn::Result<()> {
        let could_mark_it = |attr: &Attribute| {
            attr.path().is_ident("cfg_attr") && mentions(&attr.to_token_stream(), "system")
        };
        if !method.attrs.iter().any(|attr| is_ours(attr) || could_mark_it(attr)) {
            return Ok(());
        }
        self.attributes(&mut method.attrs, could_mark_it)?;
        self.params(method)?;
        let mut is_present = true;
        for attr in method.attrs.iter().filter(|attr| attr.path().is_ident("cfg")) {
            is_present &= self.holds(&attr.meta.require_list()?.tokens);
        }
        if !is_present {
            // rustc removes the method, as it still has its `#[cfg]`.
            method.attrs.retain(|attr| !is_ours(attr));
            self.absent.push(Name::new(method.signature.ident.clone()));
        }
        Ok(())
    }

    fn params(&mut self, function: &mut Parts) -> syn::Result<()> {
        for input in &mut function.signature.inputs {
            let attrs = match input {
                FnArg::Typed(typed) => &mut typed.attrs,
                FnArg::Receiver(receiver) => &mut receiver.attrs,
            };
            self.attributes(attrs, |_| true)?;
        }
        Ok(())
    }

    /// Resolves each `cfg_attr` that `is_wanted`.
    fn attributes(
        &mut self,
        attrs: &mut Vec<Attribute>,
        is_wanted: fn(&Attribute) -> bool,
    ) -> syn::Result<()> {
        let mut kept = TokenStream::new();
        for attr in attrs.iter() {
            match conditional(attr).filter(|_| is_wanted(attr)) {
                None => attr.to_tokens(&mut kept),
                Some(Conditional { predicate, attributes }) => {
                    if self.holds(&predicate) {
                        kept.extend(quote!(#(#[#attributes])*));
                    }
                }
            }
        }
        *attrs = Attribute::parse_outer.parse2(kept)?;
        Ok(())
    }
}

/// The two halves of a `cfg_attr`.
struct Conditional {
    predicate: TokenStream,
    attributes: Vec<TokenStream>,
}

fn conditional(attr: &Attribute) -> Option<Conditional> {
    let list = attr.meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
    let tokens: Vec<TokenTree> = list.tokens.clone().into_iter().collect();
    let pieces = tokens.split(|token| is_punct(token, ',')).filter(|piece| !piece.is_empty());
    let mut pieces = pieces.map(|piece| piece.iter().cloned().collect());
    Some(Conditional { predicate: pieces.next()?, attributes: pieces.collect() })
}
