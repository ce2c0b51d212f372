//! A group's headers as Rust code, for rust-analyzer only.
//!
//! The real code is written where a schedule lists the group, and an editor does not follow the tokens
//! that far. So the group also has this function, in which names can be completed and looked up. A
//! group does not know the state, so a name gets its type from a member that takes it.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::effects::syntax::is_variable;
use crate::ids::Id;
use crate::model::{Entry, Group, Header, Name, Passing, Role, System};
use crate::tokens::{is_punct, respan};

/// What a member of the group turned out to be.
pub enum Member {
    Function(System),
    /// Perhaps a name that is being typed.
    Missing,
    Other,
}

struct Outline<'a> {
    group: &'a Group,
    members: &'a [Member],
    /// The variables in the headers so far.
    variables: BTreeSet<Name>,
}

pub fn outline(krate: &TokenTree, group: &Group, members: &[Member]) -> TokenStream {
    let mut outline = Outline { group, members, variables: BTreeSet::new() };
    let body = outline.entries(&group.body.entries);
    let time = outline.local(&Name::of("time", Span::call_site()));
    let locals = outline.variables.iter().map(|name| outline.local(name));
    let types = outline.give_types(&outline.variables, &group.body.entries);
    quote! {
        #[allow(warnings, unused)]
        fn __outline() {
            fn __any<T>() -> T { loop {} }
            #(let #locals: &mut _ = __any();)*
            #types
            let #time: #krate::Time = __any();
            #body
        }
    }
}

impl Outline<'_> {
    /// A variable that the user's tokens can name, and that stands at none of them.
    fn local(&self, name: &Name) -> Ident {
        let mut ident = name.ident.clone();
        ident.set_span(self.group.name.span());
        ident
    }

    fn entries(&mut self, entries: &[Entry]) -> TokenStream {
        entries.iter().map(|entry| self.entry(entry)).collect()
    }

    fn entry(&mut self, entry: &Entry) -> TokenStream {
        let block = match entry {
            Entry::Listing(member) if matches!(self.members[member.index()], Member::Missing) => {
                let listing = &self.group.members[member.index()];
                let (module, name) = (&listing.module, &listing.name_in_module);
                return quote!(let _ = #module #name;);
            }
            Entry::Listing(_) => return TokenStream::new(),
            Entry::Parallel(_, body) | Entry::Transition(_, _, body) => return self.entries(body),
            Entry::Block(block) => block,
        };
        let mut code = TokenStream::new();
        match &block.header {
            Header::Condition { expression, .. } => {
                code.extend(self.expression(expression));
                code.extend(block.arms.iter().map(|body| self.entries(body)));
            }
            Header::Loop { pattern, subject, .. } => {
                code.extend(self.expression(subject));
                code.extend(block.arms.iter().map(|body| self.arm(pattern, None, body)));
            }
            Header::Match { subject, next, arms } => {
                code.extend(next.iter().chain([subject]).map(|one| self.expression(one)));
                for (arm, body) in arms.iter().zip(&block.arms) {
                    let cfgs =
                        arm.marker.iter().flat_map(|one| &self.group.members[one.index()].cfgs);
                    code.extend(quote!(#[cfg(all(#(#cfgs),*))]));
                    code.extend(self.arm(&arm.pattern, arm.guard.as_ref(), body));
                }
            }
        }
        let cfgs = &block.cfgs;
        quote!(#[cfg(all(#(#cfgs),*))] { #code })
    }

    fn expression(&mut self, tokens: &TokenStream) -> TokenStream {
        self.variables.extend(variables(tokens));
        quote!(let _ = #tokens;)
    }

    fn arm(
        &mut self,
        pattern: &TokenStream,
        guard: Option<&TokenStream>,
        body: &[Entry],
    ) -> TokenStream {
        // Under a `&` in the pattern, the names would be no references.
        let (subject, types) = if pattern.to_string().contains('&') {
            (quote!(__any()), TokenStream::new())
        } else {
            (quote!(__any::<&mut _>()), self.give_types(&variables(pattern), body))
        };
        let guard = guard.map(|guard| self.expression(guard));
        let body = self.entries(body);
        quote!({ if let #pattern = #subject { #types #guard #body } })
    }

    /// For each name, a call of a system among `entries` that takes it. One that takes it by `&mut`
    /// comes first, as the others often take a slice of it.
    fn give_types(&self, names: &BTreeSet<Name>, entries: &[Entry]) -> TokenStream {
        let call = |name: &Name| {
            [Passing::Mut, Passing::Value, Passing::Shared]
                .into_iter()
                .find_map(|passing| self.call_with(name, passing, entries))
        };
        names.iter().filter_map(call).collect()
    }

    fn call_with(&self, name: &Name, passing: Passing, entries: &[Entry]) -> Option<TokenStream> {
        entries.iter().find_map(|entry| match entry {
            Entry::Listing(member) => {
                let listing = &self.group.members[member.index()];
                let Member::Function(system) = &self.members[member.index()] else { return None };
                let position = system.params.iter().position(|param| {
                    let is_named =
                        matches!(&param.segments[..], [only] if only.as_field() == Some(name));
                    is_named && param.role == Role::Field && param.passing == passing
                });
                let position = position.filter(|_| listing.rebindings.is_empty())?;
                let mut arguments = vec![quote!(__any()); system.params.len()];
                let (star, local) =
                    ((passing == Passing::Value).then(|| quote!(*)), self.local(name));
                arguments[position] = quote!(#star #local);
                let path = [listing.module.clone(), listing.name_in_module.to_token_stream()];
                let path = respan(path.into_iter().collect(), &|_| self.group.name.span());
                Some(quote!(let _ = #path(#(#arguments),*);))
            }
            Entry::Parallel(_, body) | Entry::Transition(_, _, body) => {
                self.call_with(name, passing, body)
            }
            Entry::Block(block) => block.arms.iter().enumerate().find_map(|(position, body)| {
                let pattern = match &block.header {
                    Header::Condition { .. } => None,
                    Header::Loop { pattern, .. } => Some(pattern),
                    Header::Match { arms, .. } => arms.get(position).map(|arm| &arm.pattern),
                };
                let is_hidden = pattern.is_some_and(|pattern| variables(pattern).contains(name));
                self.call_with(name, passing, body).filter(|_| !is_hidden)
            }),
        })
    }
}

/// The lower-case names that are no field and are not called. A few too many do no harm.
fn variables(tokens: &TokenStream) -> BTreeSet<Name> {
    let tokens = Vec::from_iter(tokens.clone());
    let mut names = BTreeSet::new();
    for (position, token) in tokens.iter().enumerate() {
        let is_field = matches!(&tokens[..position], [.., before, dot] if is_punct(dot, '.') && !is_punct(before, '.'));
        let is_called = matches!(tokens.get(position + 1), Some(TokenTree::Group(next)) if next.delimiter() == Delimiter::Parenthesis);
        match token {
            TokenTree::Group(group) => names.extend(variables(&group.stream())),
            // Keywords do not parse.
            TokenTree::Ident(ident) if is_variable(ident) && !is_field && !is_called => {
                names.extend(syn::parse2(token.to_token_stream()).map(Name::new));
            }
            _ => {}
        }
    }
    names
}
