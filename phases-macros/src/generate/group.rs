//! A group's module, through which a schedule in any crate reaches the members.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Visibility;

use super::{exports, system};
use crate::effects::syntax::is_variable;
use crate::gather::{self, Round, Site};
use crate::model::{Group, Listing, ListingKind, Name};
use crate::suggest;
use crate::tokens::{is_punct, respan};

pub const MEMBER_PREFIX: &str = "__member";

// If rustc refuses a re-export, it prints the name of the macro that wrote it. See `advice`.
const IMPORT_ADVICE: &str = "a_group_re_exports_this_so_make_it_as_visible_as_the_group_and_write_the_path_that_declares_it";
const ALIAS_ADVICE: &str = "in_a_group_a_generic_type_or_a_variant_needs_the_path_that_declares_it";

/// The imports that bring members into the group's module.
#[derive(Default)]
struct Imports {
    inside: TokenStream,
    beside: TokenStream,
}

pub fn group(krate: &TokenTree, id: &Ident, group: &Group, companion: TokenStream) -> TokenStream {
    let names = gather::member_names(&group.members);
    let mut imports = Imports::default();
    for (number, (member, name)) in group.members.iter().zip(&names).enumerate() {
        let step = format_ident!("{id}_{number}", span = group.name.span());
        imports.add(krate, group, member, name, &step);
    }
    imports.add_paths(krate, id, group);
    let Imports { inside, beside } = imports;

    let attrs = &group.attrs;
    let vis = as_ours(group.vis.to_token_stream());
    let module = &group.name.ident;
    let members = group.members.iter().filter(|member| !matches!(member.kind, ListingKind::Marker));
    let labels: Vec<&str> = members.map(|member| &*member.label).collect();
    let doc = format!(" A group of systems for `schedule!`: {}.", suggest::listed(&labels));
    let check = check_members(krate, group, names);
    let outline = for_editors(krate, group);
    let items = quote! {
        #outline
        #(#attrs)*
        ///
        #[doc = #doc]
        #[allow(unused_imports)]
        #vis mod #module { #inside }
        #beside
        #companion
        #check
    };
    super::under_cfgs(krate, attrs, items)
}

/// Lints pass over tokens that a macro wrote.
fn as_ours(tokens: TokenStream) -> TokenStream {
    respan(tokens, &|_| Span::call_site())
}

impl Imports {
    /// Imports `member` and its companion as `name`. `step` is a name to spare.
    fn add(
        &mut self,
        krate: &TokenTree,
        group: &Group,
        member: &Listing,
        name: &Ident,
        step: &Ident,
    ) {
        let vis = as_ours(levels_down(&group.vis, 1));
        let cfgs = &member.cfgs;
        let cfg = (!cfgs.is_empty()).then(|| quote!(#[cfg(all(#(#cfgs),*))]));
        let absent = quote!(#krate::__private::absent);
        let declared = member.path.last();
        let companion = gather::alias(declared, name);

        let is_absolute =
            member.module.clone().into_iter().next().is_some_and(|first| is_punct(&first, ':'));
        let mut items = Vec::new();
        let mut stand_in = quote!(use #absent as #companion;);
        match (&member.kind, member.path.qualifiers()) {
            (ListingKind::Closure(function), _) => {
                let lints = group.lints.and(&member.lints);
                let code = system::closure(function, &as_ours(group.vis.to_token_stream()), step);
                self.beside.extend(quote!(#cfg #lints #[doc(hidden)] #code));
                items.push(quote!(use super::#step as #name;));
                items.push(quote!(use #krate::__private::present as #companion;));
            }
            (ListingKind::Marker, _) => {
                items.push(quote!(use #krate::__private::present as #companion;))
            }
            // The name before the method may be a type or a private module. Only a glob can pass
            // on both.
            (ListingKind::Method, [modules @ .., owner]) => {
                let base = self.base(is_absolute, modules, &cfg, step, 2);
                let owner = &owner.ident;
                items.push(quote!(mod #name { pub use #base *; }));
                stand_in = quote!(mod #name { pub use #absent as #owner; });
            }
            (_, modules) => {
                let base = self.base(is_absolute, modules, &cfg, step, 1);
                let function = &declared.ident;
                items.push(quote!(use #base { #function as #name };));
                if companion != *name {
                    let original = gather::alias(declared, function);
                    items.push(quote!(use #base { #original as #companion };));
                }
            }
        }
        self.inside.extend(quote!(#(#cfg #[doc(hidden)] #[allow(deprecated)] #vis #items)*));
        if cfg.is_some() {
            self.inside.extend(quote!(#[cfg(not(all(#(#cfgs),*)))] #[doc(hidden)] #vis #stand_in));
        }
    }

    /// Re-exports what the paths in the group's headers begin with. `gather::paths` explains why.
    fn add_paths(&mut self, krate: &TokenTree, id: &Ident, group: &Group) {
        let vis = as_ours(levels_down(&group.vis, 2));
        let mut modules: BTreeMap<Ident, TokenStream> = BTreeMap::new();
        for (number, (export, cfg)) in exports::of_group(group).into_iter().enumerate() {
            let step = format_ident!("{id}_path_{number}", span = export.names[0].span());
            let qualifiers = &export.names[..export.names.len() - 1];
            let base = self.base(export.has_leading_colons, qualifiers, &cfg, &step, 2);
            let name = &export.name().ident;
            let (advice, item) = if export.is_alias {
                (ALIAS_ADVICE, quote!(#vis type #name = #base #name;))
            } else {
                (IMPORT_ADVICE, quote!(#vis use #base #name;))
            };
            let advice = Ident::new(advice, name.span());
            let mut krate = krate.clone();
            krate.set_span(krate.span().located_at(name.span()));
            let call = quote_spanned!(name.span()=> #krate::__private::#advice! { #item });
            modules.entry(export.module()).or_default().extend(quote!(#cfg #call));
        }
        let vis = as_ours(levels_down(&group.vis, 1));
        for (module, items) in modules {
            self.inside.extend(quote! {
                #[doc(hidden)]
                #[allow(deprecated, non_snake_case, private_interfaces)]
                #vis mod #module { #items }
            });
        }
    }

    /// The path by which a module that is `depth` levels below the group reaches `modules`.
    fn base(
        &mut self,
        is_absolute: bool,
        modules: &[Name],
        cfg: &Option<TokenStream>,
        step: &Ident,
        depth: usize,
    ) -> TokenStream {
        let span = step.span();
        let up: TokenStream = std::iter::repeat_n(quote_spanned!(span=> super::), depth).collect();
        let names: Vec<&Ident> = modules.iter().map(|name| &name.ident).collect();
        if is_absolute {
            return quote_spanned!(span=> ::#(#names::)*);
        }
        let Some((first, rest)) = names.split_first() else { return up };
        match first.to_string().as_str() {
            "crate" | "$crate" => quote_spanned!(span=> #(#names::)*),
            "self" => quote_spanned!(span=> #up #(#rest::)*),
            "super" => quote_spanned!(span=> #up #(#names::)*),
            _ if !is_variable(first) => quote_spanned!(span=> #up #(#names::)*),
            _ => {
                // A first name that could be a module or a crate means something only beside the
                // group, so it is imported there.
                let import = quote_spanned!(first.span()=> use #first::{self as #step};);
                self.beside.extend(quote!(#cfg #[allow(unused_imports)] #import));
                quote_spanned!(span=> #up #step::#(#rest::)*)
            }
        }
    }
}

/// Gathers the members once, so that one without `#[system]` is an error here and not in a game.
fn check_members(krate: &TokenTree, group: &Group, names: Vec<Ident>) -> TokenStream {
    let module = &group.name.ident;
    let mut listings = group.members.clone();
    for (listing, name) in listings.iter_mut().zip(names) {
        gather::reach_through_group(listing, quote!(self::#module::), name);
    }
    // A method may need a second round, so it is left for the schedule to check.
    listings.retain(|listing| !matches!(listing.kind, ListingKind::Method));
    let round = Round {
        krate,
        site: Site::InBlock,
        lints: &group.lints,
        prefix: MEMBER_PREFIX.into(),
        levels: 0,
        receiver: Ident::new("check_group", module.span()),
    };
    let declared = listings.iter().map(|member| &member.path.last().ident);
    round.write(&listings, |_| quote!((#(#declared)*)))
}

/// Gathers the members for `outline`. rust-analyzer sets `miri`. Its own `cfg` is unknown to rustc,
/// which does not look inside an item that is off.
fn for_editors(krate: &TokenTree, group: &Group) -> TokenStream {
    let Group { name, source, lints, .. } = group;
    let (name, receiver) = (&name.ident, Ident::new("outline_group", name.span()));
    let round = Round {
        krate,
        site: Site::InBlock,
        lints,
        prefix: MEMBER_PREFIX.into(),
        levels: 0,
        receiver,
    };
    let mut listings = group.members.clone();
    // An editor is to find the user's tokens in the outline, and not in these imports.
    for listing in &mut listings {
        listing.module = respan(listing.module.clone(), &|_| name.span());
        listing.name_in_module.set_span(name.span());
    }
    let round = round.write(&listings, |_| quote!({ #krate #name: #source }));
    quote! {
        #[cfg(miri)]
        #[allow(unexpected_cfgs)]
        const _: () = { #[cfg(rust_analyzer)] #round };
    }
}

/// The visibility that means the same in a module that is `depth` levels further in.
fn levels_down(vis: &Visibility, depth: usize) -> TokenStream {
    let up = std::iter::repeat_n(quote!(super), depth);
    let restricted = match vis {
        Visibility::Inherited if depth == 1 => return quote!(pub(super)),
        Visibility::Inherited => return quote!(pub(in #(#up)::*)),
        Visibility::Public(_) => return vis.to_token_stream(),
        Visibility::Restricted(restricted) => restricted,
    };
    let segments = &restricted.path.segments;
    let is_relative =
        segments.first().is_some_and(|first| first.ident == "super" || first.ident == "self");
    if !is_relative {
        return vis.to_token_stream();
    }
    let rest = segments.iter().filter(|segment| segment.ident != "self");
    quote!(pub(in #(#up)::* #(::#rest)*))
}
