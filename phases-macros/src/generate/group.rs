//! A group's module, through which a schedule in any crate reaches the members.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::Visibility;

use crate::gather::{self, Mode, Round, respan};
use crate::model::Group;

pub fn group(krate: &TokenTree, id: &Ident, group: &Group, companion: TokenStream) -> TokenStream {
    let Group { attrs, name, .. } = group;
    let ours = |tokens: TokenStream| respan(tokens, &|_| Span::call_site());
    let (vis, inner_vis) = (ours(group.vis.to_token_stream()), ours(one_level_down(&group.vis)));
    let module = &name.ident;

    // A member's path means something only beside the module, so it is imported there first.
    let (mut beside, mut inside, mut checked) =
        (TokenStream::new(), TokenStream::new(), Vec::new());
    for (member, visible) in group.members.iter().zip(gather::member_names(&group.members)) {
        let cfgs = &member.cfgs;
        let cfg = (!cfgs.is_empty()).then(|| quote!(#[cfg(all(#(#cfgs),*))]));
        let alias = gather::alias(member.path.last(), &visible);
        let apart = (alias != visible).then_some((&member.companion, &alias));
        for (path, name) in [(&member.callee, &visible)].into_iter().chain(apart) {
            let step = format_ident!("{id}_{}", name);
            beside.extend(quote!(#cfg #[doc(hidden)] #vis use #path as #step;));
            inside.extend(quote!(#cfg #[doc(hidden)] #inner_vis use super::#step as #name;));
        }
        if cfg.is_some() {
            inside.extend(quote!(#[cfg(not(all(#(#cfgs),*)))] #[doc(hidden)] #inner_vis use #krate::__private::absent as #alias;));
        }
        let mut listing = member.clone();
        listing.cfgs.clear();
        listing.companion = quote!(self::#module::#alias);
        checked.push(listing);
    }
    let round = Round {
        krate,
        mode: Mode::InBlock,
        prefix: "__member".into(),
        levels: 0,
        end: "check_group",
    };
    let names = checked.iter().map(|member| &member.path.last().ident);
    let check = gather::chain(&round, &checked, |_| quote!((#(#names)*)));
    let labels: Vec<&str> = group.members.iter().map(|member| &*member.label).collect();
    let members =
        format!(" A group of systems for `schedule!`: {}.", crate::suggest::listed(&labels));
    let items = quote! {
        #(#attrs)*
        ///
        #[doc = #members]
        #[allow(unused_imports)]
        #vis mod #module { #inside }
        #beside
        #companion
        #check
    };
    super::under_cfgs(krate, attrs, items)
}

/// The visibility that means the same inside a child module.
fn one_level_down(vis: &Visibility) -> TokenStream {
    match vis {
        Visibility::Inherited => quote!(pub(super)),
        Visibility::Restricted(restricted) => {
            let segments = || restricted.path.segments.iter();
            match segments().next() {
                Some(first) if first.ident == "super" || first.ident == "self" => {
                    let rest = segments().filter(|segment| segment.ident != "self");
                    quote!(pub(in super #(::#rest)*))
                }
                _ => vis.to_token_stream(),
            }
        }
        Visibility::Public(_) => vis.to_token_stream(),
    }
}
