//! One round of calls through companions.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::companion::link;
use crate::model::Listing;

/// The most links of one chunk. Each link is a level of rustc's recursion limit of 128.
const CHUNK: usize = 32;
/// Rounds are gathered without chunks until this many levels are used. The rest is for one
/// chunk, two levels for each later round, and the macros of a user's that wrap ours.
const PLAIN_LEVELS: usize = 48;

/// Where a schedule gathers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Inside `const _`, where an outer block can supply the companion that a function without
    /// `#[system]` lacks. Nothing can be named from outside, so the struct is declared beforehand.
    InBlock,
    /// In the user's scope, so that the struct can come last and have the plan as its
    /// documentation. For rustdoc and rust-analyzer.
    InPlace,
}

pub struct Round<'a> {
    pub krate: &'a TokenTree,
    pub mode: Mode,
    /// What this round's names begin with.
    pub prefix: String,
    /// The recursion levels that earlier rounds used.
    pub levels: usize,
    /// The macro of `__private` that receives the facts.
    pub end: &'a str,
}

/// Calls `end! { [] payload facts… }` with the facts of each listing. `payload` is given the
/// number of levels used by then.
pub fn chain(
    round: &Round<'_>,
    listings: &[Listing],
    payload: impl FnOnce(usize) -> TokenStream,
) -> TokenStream {
    let Round { krate, prefix, .. } = round;
    let mut names: Vec<Ident> = Vec::new();
    let (mut plain, mut conditional) = (Vec::new(), TokenStream::new());
    for (number, listing) in listings.iter().enumerate() {
        let (span, path, cfgs) = (listing.span(), &listing.companion, &listing.cfgs);
        let name = format_ident!("{prefix}_{number}");
        let import = quote_spanned!(span=> #path as #name);
        if cfgs.is_empty() {
            plain.push(import);
        } else {
            conditional.extend(quote! {
                #[cfg(all(#(#cfgs),*))] use #import;
                #[cfg(not(all(#(#cfgs),*)))] use #krate::__private::absent as #name;
            });
        }
        names.push(name);
    }
    let fallbacks = quote!(use #krate::__private::{#(missing as #names),*};);

    let (end, end_alias) = (format_ident!("{}", round.end), format_ident!("{prefix}_end"));
    let chunk_alias = format_ident!("{prefix}_chunk");
    let mut chunks = TokenStream::new();
    let mut count = 0_usize;
    while names.len() > 1 && round.levels + names.len() > PLAIN_LEVELS {
        if count == 0 {
            chunks.extend(quote!(use #krate::__private::chunk as #chunk_alias;));
        }
        let define = |links: &[Ident]| {
            let (name, first, rest) =
                (format_ident!("{prefix}_chunk_{count}"), &links[0], &links[1..]);
            count += 1;
            chunks.extend(quote!(#first! { [#(#rest)* #chunk_alias] #name }));
            name
        };
        names = names.chunks(CHUNK).map(define).collect();
    }
    let payload = payload(round.levels + names.len() + 1);
    names.push(end_alias.clone());
    let (first, rest) = (&names[0], &names[1..]);
    let calls = quote! {
        use {#(#plain,)* #krate::__private::#end as #end_alias};
        #conditional
        #chunks
        #first! { [#(#rest)*] #payload }
    };
    match round.mode {
        Mode::InBlock => quote!(#[allow(unused_imports)] const _: () = { #fallbacks { #calls } };),
        Mode::InPlace => calls,
    }
}

/// Turns `[] name facts…` into a companion that adds all those facts as one token.
pub fn define_chunk(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter().skip(1);
    match tokens.next() {
        Some(TokenTree::Ident(name)) => link(&name, &quote!([#(#tokens)*])),
        _ => TokenStream::new(),
    }
}
