//! Each macro's way through the stages.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Visibility, parse_quote};

use crate::effects::Effects;
use crate::errors::Errors;
use crate::gather::{self, Gathered, Kind, Progress, Site};
use crate::generate::{Generator, Member};
use crate::ids::Id;
use crate::ir::{Program, Resolved};
use crate::model::{Found, Impl, Name, Nodes, Schedule, System};
use crate::parse::Variant;
use crate::report::Report;
use crate::{check, generate, lower, parse, passes, report, resolve, tokens};

pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    match parse::variants(item.clone()) {
        Ok(variants) => variants.iter().map(|variant| system_variant(&options, variant)).collect(),
        Err(mistake) => {
            let variant = Variant { cfg: TokenStream::new(), item, absent: Vec::new() };
            // Any further errors would come from the attributes that were not resolved.
            let mut errors = Errors::default();
            let report = quote!(#mistake);
            errors.add(mistake);
            let stub = system_code(&options, &variant, &mut errors);
            quote!(#report #stub)
        }
    }
}

fn system_variant(options: &TokenStream, variant: &Variant) -> TokenStream {
    let mut errors = Errors::default();
    let code = system_code(options, variant, &mut errors);
    let cfg = &variant.cfg;
    let mistakes = errors.mistakes();
    quote!(#(#cfg #mistakes)* #code)
}

/// The user's function or `impl`, and its companion.
fn system_code(options: &TokenStream, variant: &Variant, errors: &mut Errors) -> TokenStream {
    let Variant { cfg, item, .. } = variant;
    if let Some(methods) = parse::methods(options, item, errors) {
        return methods_code(&methods, variant, errors);
    }
    let Some(function) = parse::free_function(options.clone(), item.clone(), errors) else {
        return item.clone();
    };
    let code = generate::function(&function);
    if parse::is_associated(&function.signature) {
        return quote!(#cfg #code);
    }
    let system = &function.system;
    if errors.is_empty() {
        check::check_declared(system, errors);
    }
    let id = gather::unique_name(&system.name);
    let facts =
        if errors.is_empty() { gather::system_facts(&id, system) } else { Kind::Broken.facts() };
    let companion = gather::companion(cfg, &id, &system.name, &function.vis, &facts);
    quote!(#cfg #code #companion)
}

fn methods_code(methods: &Impl, variant: &Variant, errors: &mut Errors) -> TokenStream {
    let cfg = &variant.cfg;
    let code = generate::methods(methods);
    let Some(name) = &methods.name else { return quote!(#cfg #code) };
    let systems: Vec<&System> = methods.systems().map(|function| &function.system).collect();
    if errors.is_empty() {
        systems.iter().for_each(|system| check::check_declared(system, errors));
    }
    let id = gather::unique_name(name);
    let facts = if errors.is_empty() {
        gather::methods_facts(&id, name, &systems, &variant.absent)
    } else {
        Kind::Unknown.facts()
    };
    // An `impl` has no visibility, and only a public method is of use to another crate.
    let is_public = methods.systems().any(|one| matches!(one.vis, Visibility::Public(_)));
    let vis = if is_public { parse_quote!(pub) } else { parse_quote!(pub(crate)) };
    let companion = gather::companion(cfg, &id, name, &vis, &facts);
    quote!(#cfg #code #companion)
}

/// Takes `$crate` and the user's input.
pub fn group(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut tokens = input.into_iter();
    let Some(krate) = tokens.next() else { return TokenStream::new() };
    let Some(group) = parse::group(tokens.collect(), &mut errors) else { return quote!(#errors) };
    let id = gather::unique_name(&group.name);
    let facts =
        if errors.is_empty() { gather::group_facts(&id, &group) } else { Kind::Unknown.facts() };
    let companion = gather::companion(&TokenStream::new(), &id, &group.name, &group.vis, &facts);
    let items = generate::group(&krate, &id, &group, companion);
    quote!(#errors #items)
}

/// Takes `(names) facts…`, and reports the members that are no systems.
pub fn check_group(input: TokenStream) -> TokenStream {
    let mut lists = gather::flatten(input).into_iter();
    let names = lists.next().unwrap_or_default();
    let mut reports = TokenStream::new();
    for (number, (name, facts)) in names.into_iter().zip(lists).enumerate() {
        if let TokenTree::Ident(name) = name
            && Kind::of(&facts) == Some(Kind::Missing)
        {
            let name = Name::new(name);
            reports.extend(gather::report_unmarked(generate::MEMBER_PREFIX, number, &name));
        }
    }
    reports
}

/// Takes `{ $crate name: entries } facts…`.
pub fn outline_group(input: TokenStream) -> Option<TokenStream> {
    let mut tokens = input.into_iter();
    let mut source = tokens::inside(tokens.next()?)?.into_iter();
    let (krate, group) = (source.next()?, parse::group(source.collect(), &mut Errors::default())?);
    let member = |facts: TokenStream| match Kind::of(&facts) {
        Some(Kind::Missing) => Member::Missing,
        _ => gather::system_of(facts).map_or(Member::Other, Member::Function),
    };
    let members = Vec::from_iter(gather::flatten(tokens).into_iter().map(member));
    (members.len() == group.members.len()).then(|| generate::outline(&krate, &group, &members))
}

/// Takes `$crate` and the user's input, and lets `cfg` choose the [`Site`].
pub fn schedule(input: TokenStream) -> TokenStream {
    let krate = input.clone().into_iter().next();
    let chooser = gather::unique_name(&Name::of("schedule", Span::call_site()));
    // rust-analyzer sets `miri`. Its own `cfg` is unknown to rustc, and a crate may forbid those.
    quote! {
        mod #chooser {
            #[cfg(any(doc, miri))]
            pub(super) use #krate::__private::in_place as begin;
            #[cfg(not(any(doc, miri)))]
            pub(super) use #krate::__private::in_block as begin;
        }
        #chooser::begin! { #input }
    }
}

/// Takes `$crate` and the user's input.
pub fn begin(site: Site, input: TokenStream) -> TokenStream {
    // `cargo expand` sets no `cfg`, so only its argument to rustc tells it from a build.
    let is_read = std::env::args_os().any(|argument| argument == "-Zunpretty=expanded");
    Progress::begin(if is_read { Site::ForReading } else { site }, input)
        .map(advance)
        .unwrap_or_default()
}

/// Takes the outcome of a round.
pub fn resume(input: TokenStream) -> TokenStream {
    Progress::resume(input).map(advance).unwrap_or_default()
}

/// Starts another round, or writes the schedule if all its systems are known.
fn advance(mut progress: Progress) -> TokenStream {
    let mut errors = Errors::default();
    let Some((schedule, listings)) = parse::schedule(progress.source.clone(), &mut errors) else {
        return quote!(#errors);
    };
    let mut must_declare = progress.is_before_first_round() && progress.site == Site::InBlock;
    let facts = gather::flatten(progress.facts.clone());
    let code = match gather::tree(listings, facts, &mut errors) {
        Gathered::Waiting(listings) => {
            must_declare |= progress.prepare_for(&listings);
            let round = progress.next_round(&schedule, &listings);
            // The errors are here in case the round fails. rustc prints a repeated error once.
            quote!(#errors #round)
        }
        Gathered::Done(nodes) => finish(&progress, &schedule, &nodes, &mut errors),
    };
    let krate = &progress.krate;
    let declaration = must_declare.then(|| generate::declaration(krate, &schedule, &[]));
    let code = quote!(#declaration #code);
    if !progress.is_before_first_round() {
        return code;
    }
    let items = generate::if_supported(krate, &schedule, code);
    generate::under_cfgs(krate, &schedule.attrs, items)
}

/// The stages between gathering and printing. A part with a mistake is left out, so there is always
/// a program, and rustc can check the rest.
fn compile<'a>(
    schedule: &'a Schedule,
    nodes: &'a Nodes,
    errors: &mut Errors,
) -> (Resolved<'a>, Program, Report) {
    let mut probes = Vec::new();
    let mut resolved = resolve::resolve(schedule, nodes, errors);
    check::check(&Effects::new(&resolved), &mut probes, errors).remove_from(&mut resolved);

    let effects = Effects::new(&resolved);
    let mut program = lower::lower(&effects);
    passes::run(&mut program, &effects, &mut probes, errors);
    let report = report::report(&effects, &program, probes, errors);
    (resolved, program, report)
}

fn finish(
    progress: &Progress,
    schedule: &Schedule,
    nodes: &Nodes,
    errors: &mut Errors,
) -> TokenStream {
    let (Resolved { phases, phase_loops, calls, .. }, program, report) =
        &compile(schedule, nodes, errors);
    let generator =
        Generator { krate: &progress.krate, schedule, phases, phase_loops, calls, program, report };
    let mut code = generate::schedule(&generator, progress.site, errors);
    // A group reports its own members.
    for (id, node) in nodes.with_ids().take_while(|(_, node)| node.parent.is_none()) {
        if matches!(node.found, Found::Unmarked) {
            let prefix = progress.first_prefix(&schedule.name);
            code.extend(gather::report_unmarked(&prefix, id.index(), node.listing.path.last()));
        }
    }
    code
}

#[cfg(test)]
mod tests;
