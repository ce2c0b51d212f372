//! Each macro's way through the stages.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::errors::Errors;
use crate::gather::{self, Gathered, Mode, Round};
use crate::model::{Found, Listing, Name};
use crate::{generate, parse, plan};

pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(function) = parse::function(options, item.clone(), &mut errors) else {
        return quote!(#errors #item);
    };
    if errors.is_empty() {
        plan::check_declared(&function.system, &mut errors);
    }
    let companion = (!function.is_associated).then(|| {
        let id = gather::unique_name(&function.system.name);
        let facts = if errors.is_empty() {
            gather::system_facts(&id, &function.system)
        } else {
            gather::broken()
        };
        gather::companion(&id, &function.system.name, &function.vis, &facts)
    });
    let function = generate::function(&function);
    quote!(#errors #function #companion)
}

/// Takes `$crate` and the user's input.
pub fn group(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut tokens = input.into_iter();
    let (Some(krate), Some(group)) = (tokens.next(), parse::group(tokens.collect(), &mut errors))
    else {
        return quote!(#errors);
    };
    let id = gather::unique_name(&group.name);
    let facts =
        if errors.is_empty() { gather::group_facts(&id, &group) } else { gather::unknown() };
    let companion = gather::companion(&id, &group.name, &group.vis, &facts);
    let items = generate::group(&krate, &id, &group, companion);
    quote!(#errors #items)
}

/// Takes `(names) facts…`, and reports the members that are no systems.
pub fn check_group(input: TokenStream) -> TokenStream {
    let mut facts = gather::flatten(input).into_iter();
    let members = facts.next().unwrap_or_default().into_iter().zip(facts).enumerate();
    let report = |(number, (name, facts)): (usize, (TokenTree, TokenStream))| match name {
        TokenTree::Ident(name) if gather::is_missing(&facts) => {
            Some(gather::report_unmarked(generate::MEMBER_PREFIX, number, &Name::new(name)))
        }
        _ => None,
    };
    members.filter_map(report).collect()
}

/// Takes `$crate` and the user's input, and lets `cfg` choose the [`Mode`].
pub fn schedule(input: TokenStream) -> TokenStream {
    let mut tokens = input.clone().into_iter();
    let krate = tokens.next();
    let chooser = gather::unique_name(&Name::new(format_ident!("schedule")));
    // Only an enclosing item can allow a `cfg` that rustc does not know.
    quote! {
        #[allow(unexpected_cfgs)]
        mod #chooser {
            #[cfg(any(doc, rust_analyzer))]
            pub(super) use #krate::__private::in_place as begin;
            #[cfg(not(any(doc, rust_analyzer)))]
            pub(super) use #krate::__private::in_block as begin;
        }
        #chooser::begin! { #input }
    }
}

/// What one round hands to the next.
struct Progress {
    krate: TokenTree,
    mode: Mode,
    levels: usize,
    source: TokenStream,
    facts: Vec<TokenTree>,
}

/// Takes `$crate` and the user's input.
pub fn begin(mode: Mode, input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let Some(krate) = tokens.next() else { return TokenStream::new() };
    Progress { krate, mode, levels: 0, source: tokens.collect(), facts: Vec::new() }.advance()
}

/// Takes `{$crate mode levels {input} earlier facts…} facts…`.
pub fn resume(input: TokenStream) -> TokenStream {
    Progress::read(input).map(Progress::advance).unwrap_or_default()
}

impl Progress {
    fn read(input: TokenStream) -> Option<Self> {
        let mut tokens = input.into_iter();
        let TokenTree::Group(payload) = tokens.next()? else { return None };
        let mut payload = payload.stream().into_iter();
        let krate = payload.next()?;
        let mode =
            if payload.next()?.to_string() == "InPlace" { Mode::InPlace } else { Mode::InBlock };
        let levels = payload.next()?.to_string().parse().ok()?;
        let TokenTree::Group(source) = payload.next()? else { return None };
        Some(Self {
            krate,
            mode,
            levels,
            source: source.stream(),
            facts: payload.chain(tokens).collect(),
        })
    }

    fn advance(self) -> TokenStream {
        let mut errors = Errors::default();
        let Some((schedule, listings)) = parse::schedule(self.source.clone(), &mut errors) else {
            return quote!(#errors);
        };
        let is_first = self.levels == 0;
        let early_struct = (is_first && self.mode == Mode::InBlock)
            .then(|| generate::declaration(&self.krate, &schedule, &[]));
        let rest = match gather::tree(listings, gather::flatten(self.facts.clone()), &mut errors) {
            Gathered::Waiting(listings) => {
                let round = self.next_round(&schedule.name, &listings);
                // In case the round fails. rustc prints a repeated error once.
                quote!(#errors #round)
            }
            Gathered::Done(nodes) => {
                let plan = plan::plan(&schedule, &nodes, &mut errors);
                let mut code =
                    generate::schedule(&self.krate, self.mode, &schedule, &plan, &errors);
                // A group reports its own members.
                for (number, node) in
                    nodes.iter().take_while(|node| node.parent.is_none()).enumerate()
                {
                    if matches!(node.found, Found::Unmarked) {
                        code.extend(gather::report_unmarked(
                            &block_prefix(0),
                            number,
                            node.listing.path.last(),
                        ));
                    }
                }
                code
            }
        };
        if !is_first {
            return rest;
        }
        let items = generate::if_supported(&self.krate, &schedule, quote!(#early_struct #rest));
        generate::under_cfgs(&self.krate, &schedule.attrs, items)
    }

    fn next_round(&self, name: &Name, listings: &[Listing]) -> TokenStream {
        let Self { krate, mode, levels, source, facts } = self;
        let prefix = match mode {
            Mode::InBlock => block_prefix(*levels),
            Mode::InPlace => format!("{}_{levels}", gather::unique_name(name)),
        };
        let round = Round {
            krate,
            mode: *mode,
            prefix,
            levels: *levels,
            end: "expand_schedule",
            span: name.span(),
        };
        gather::chain(&round, listings, |levels| {
            let (mode, levels) = (
                format_ident!("{}", format!("{mode:?}")),
                proc_macro2::Literal::usize_unsuffixed(levels),
            );
            quote!({ #krate #mode #levels {#source} #(#facts)* })
        })
    }
}

fn block_prefix(levels: usize) -> String {
    format!("__{levels}")
}

#[cfg(test)]
mod tests;
