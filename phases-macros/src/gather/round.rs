//! One round of calls through companions.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::companion::{alias, is_taken, link};
use crate::errors::Mistake;
use crate::model::{Lints, Listing, ListingKind, Name};
use crate::words::words;

/// Each call of a companion uses one level of rustc's recursion limit of 128. So a long list is cut
/// into *chunks* of this many. Each chunk is gathered on its own, into one new companion.
const CHUNK: usize = 24;
/// Rounds are gathered without chunks until this many levels are used. The rest is for one
/// chunk, three levels for each later round, and the macros of a user's that wrap ours.
const PLAIN_LEVELS: usize = 36;

words! {
    /// Where a schedule gathers.
    pub enum Site {
        /// Inside `const _`, where an outer block can supply the companion that a function without
        /// `#[system]` lacks. Nothing can be named from outside, so the struct is declared
        /// beforehand.
        InBlock = "in_block",
        /// In the user's scope, so that the struct can come last and have the plan as its
        /// documentation. For rustdoc and rust-analyzer.
        InPlace = "in_place",
        /// The same, with the frame in an item of its own. For `cargo expand`.
        ForReading = "for_reading",
    }
}

pub struct Round<'a> {
    pub krate: &'a TokenTree,
    pub site: Site,
    /// The lint attributes that cover the round and all that follows from it.
    pub lints: &'a Lints,
    /// What this round's names begin with.
    pub prefix: String,
    /// The recursion levels that earlier rounds used.
    pub levels: usize,
    /// The macro of `__private` that receives the facts. Errors in the code that it writes point
    /// at this token's span.
    pub receiver: Ident,
}

impl Round<'_> {
    /// Calls `receiver! { payload facts… }` with the facts of each listing. `payload` is given the
    /// number of levels used by then.
    pub fn write(
        &self,
        listings: &[Listing],
        payload: impl FnOnce(usize) -> TokenStream,
    ) -> TokenStream {
        let Self { krate, lints, prefix, receiver, .. } = self;
        let numbered = listings.iter().enumerate();
        let names: Vec<Ident> = numbered
            .map(|(number, listing)| imported_name(prefix, number, listing.span()))
            .collect();
        let end = format_ident!("{prefix}_end");
        let imports = self.imports(listings, &names);
        let imports = quote!(#imports use #krate::__private::forward as #end;);

        let mut links = names.clone();
        let chunks = self.shorten(&mut links);
        // `forward!` and the receiver are two more levels.
        let payload = payload(self.levels + links.len() + 2);
        links.push(end);
        let first = links.remove(0);
        let calls = quote!(#chunks #first! { [#(#links)*] #krate #receiver #payload });

        if self.site != Site::InBlock {
            return quote!(#imports #calls);
        }
        // An import hides the fallback of the same name only if it finds a companion. rustc does
        // not decide that while a macro in the same block could still define one, so the calls
        // have a block of their own.
        let fallbacks = names
            .chunks(CHUNK)
            .map(|names| quote!(use #krate::__private::{#(missing as #names),*};));
        let placeholders = placeholders(listings);
        quote! {
            #lints
            #[allow(unused_imports, unused_qualifications)]
            const _: () = { #(#fallbacks)* #placeholders { #imports { #calls } } };
        }
    }

    fn imports(&self, listings: &[Listing], names: &[Ident]) -> TokenStream {
        let krate = self.krate;
        let mut plain = Vec::new();
        let mut conditional = TokenStream::new();
        for (listing, name) in listings.iter().zip(names) {
            let cfgs = &listing.cfgs;
            let companion = self.companion_path(listing);
            let import = quote_spanned!(listing.span()=> #companion as #name);
            if cfgs.is_empty() {
                plain.push(import);
            } else {
                conditional.extend(quote! {
                    #[cfg(all(#(#cfgs),*))] #[allow(deprecated)] use #import;
                    #[cfg(not(all(#(#cfgs),*)))] use #krate::__private::absent as #name;
                });
            }
        }
        // rustc's check for unused imports is quadratic in the length of one `use`.
        // A deprecated system is reported where it is called.
        let plain =
            plain.chunks(CHUNK).map(|imports| quote!(#[allow(deprecated)] use {#(#imports),*};));
        quote!(#(#plain)* #conditional)
    }

    fn companion_path(&self, listing: &Listing) -> TokenStream {
        let krate = self.krate;
        let module = &listing.module;
        match listing.kind {
            ListingKind::Method => {
                let mut path: Vec<TokenTree> = module.clone().into_iter().collect();
                path.truncate(path.len().saturating_sub("::".len()));
                path.into_iter().collect()
            }
            ListingKind::Closure(_) | ListingKind::Marker if module.is_empty() => {
                quote!(#krate::__private::present)
            }
            _ => {
                let companion = alias(listing.path.last(), &listing.name_in_module);
                quote!(#module #companion)
            }
        }
    }

    /// Replaces `links` with the names of chunks until there are few enough. Returns the code that
    /// defines those chunks.
    fn shorten(&self, links: &mut Vec<Ident>) -> TokenStream {
        let Self { krate, prefix, .. } = self;
        let define_chunk = format_ident!("{prefix}_chunk");
        let mut definitions = Vec::new();
        while links.len() > 1 && self.levels + links.len() > PLAIN_LEVELS {
            for chunk in std::mem::take(links).chunks(CHUNK) {
                let name = format_ident!("{prefix}_chunk_{}", definitions.len());
                let first = &chunk[0];
                let rest = &chunk[1..];
                definitions.push(quote!(#first! { [#(#rest)* #define_chunk] #name }));
                links.push(name);
            }
        }
        if definitions.is_empty() {
            return TokenStream::new();
        }
        quote!(use #krate::__private::chunk as #define_chunk; #(#definitions)*)
    }
}

/// `use rules::log;` does not bring the companion `system_named_log` along. A function of that name
/// lets the round's import succeed without a companion, so that we can say what is wrong.
fn placeholders(listings: &[Listing]) -> TokenStream {
    let bare = listings.iter().filter(|listing| listing.module.is_empty());
    let names: BTreeSet<&Name> =
        bare.map(|listing| listing.path.last()).filter(|name| is_taken(name)).collect();
    let aliases = names.into_iter().map(|name| alias(name, &name.ident));
    quote!(#(#[allow(dead_code)] fn #aliases() {})*)
}

fn imported_name(prefix: &str, number: usize, span: Span) -> Ident {
    format_ident!("{prefix}_{number}", span = span)
}

/// Turns `[] $crate receiver rest…` into a call of `receiver` at that token's span. If a companion
/// called it directly, its errors would point at the last system's attribute.
pub fn forward(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter().skip(1);
    let Some(mut krate) = tokens.next() else { return TokenStream::new() };
    let Some(receiver) = tokens.next() else { return TokenStream::new() };
    let span = receiver.span();
    krate.set_span(krate.span().located_at(span));
    let mut rest = Group::new(Delimiter::Brace, tokens.collect());
    rest.set_span(span);
    quote_spanned!(span=> #krate::__private::#receiver! #rest)
}

/// The error for listing `number` of a round, to which only the fallback answered.
///
/// The error is a type error, so that rustc leaves it out when the path is misspelt or private and the
/// import has failed already.
pub fn report_unmarked(prefix: &str, number: usize, name: &Name) -> TokenStream {
    if is_taken(name) {
        let problem = format!(
            "`{name}` is also the name of a macro, so the system cannot be found through `use`"
        );
        let help = format!(
            "list it by its own path, as in `rules::{name}`, and check that it has `#[system]`"
        );
        return Mistake::new(name.span(), problem, help).into_token_stream();
    }
    let problem = format!("`{name}` is not a system");
    let help = if name.text.starts_with(char::is_uppercase) {
        format!("add `#[system]` above `impl {name}`, and above each of its systems")
    } else {
        format!("add `#[system]` above `fn {name}`")
    };
    let item = imported_name(prefix, number, name.span());
    // rustc prints the trait too, and without a path only if no other has its name.
    let marked = format_ident!("{}_is_marked_as_a_system", name.text, span = name.span());
    quote_spanned! {name.span()=>
        const _: () = {
            #[diagnostic::on_unimplemented(message = #problem, label = #help)]
            #[allow(non_camel_case_types)]
            trait #marked {}
            #[diagnostic::do_not_recommend]
            impl #marked for bool {}
            trait Listed { fn entry(&self) {} }
            impl<T> Listed for T {}
            // If the import failed, the type of this call is an error, and rustc says no more.
            let _ = || { let _: &dyn #marked = &#item.entry(); };
        };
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
