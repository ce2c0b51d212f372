//! One call of a system: its arguments, its events and its error.

use phases_core::PhaseKind;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::places::is_whole_item;
use super::{Generator, hidden, hidden_at, support, system, under_lints};
use crate::ids::{CallId, Id};
use crate::model::{Function, ListingKind, Param, Passing, Place, Role, Root};
use crate::plan::Call;
use crate::tokens::respan;

impl Generator<'_> {
    pub(super) fn call(&self, id: CallId) -> TokenStream {
        let call = &self.program.calls[id];
        let mut code = self.copies(call);
        let invocation = self.invocation(id);
        if call.system.is_fallible {
            code.extend(self.return_on_failure(call, &invocation));
        } else {
            code.extend(quote!(#invocation;));
        }
        code.extend(self.mark_outputs(self.program.queues.marked_after(call)));
        code.extend(self.releases(call, Role::Reader));

        if let Some(position) = call.params.iter().position(|param| param.role == Role::Each) {
            code = self.for_each_event(id, position, &code);
            code.extend(self.releases(call, Role::Each));
        }
        let profile = self.profile(call.label(), id.index());
        let is_in_loop = call.arms.iter().any(|&arm| self.schedule.blocks.is_loop(arm));
        if !profile.is_empty() && !is_in_loop {
            code = quote!({ #profile #code });
        }
        under_lints(&call.lints, code)
    }

    /// The locals for the values that must be read before another argument borrows them.
    fn copies(&self, call: &Call<'_>) -> TokenStream {
        let mut copies = TokenStream::new();
        for (position, param) in call.params.iter().enumerate() {
            if let Some(place) = &param.place
                && call.must_copy_first(position)
            {
                let copy = copy_local(position, param);
                let value = self.value(place);
                copies.extend(quote!(let #copy = #value;));
            }
        }
        copies
    }

    fn invocation(&self, id: CallId) -> TokenStream {
        let call = &self.program.calls[id];
        let callee = self.callee(call);
        let turbofish = &call.listing.turbofish;
        let arguments = (0..call.params.len()).map(|position| self.argument(id, position));
        quote_spanned!(call.listing.span()=> #callee #turbofish (#(#arguments),*))
    }

    fn argument(&self, id: CallId, position: usize) -> TokenStream {
        let call = &self.program.calls[id];
        let param = &call.params[position];
        let span = param.span();
        let reference = (param.passing == Passing::Shared).then(|| quote_spanned!(span=> &));
        let Some(place) = &param.place else {
            let time = self.time_argument(call, param);
            return quote!(#reference #time);
        };
        match param.role {
            Role::Each => event_local(param).into_token_stream(),
            Role::Writer => self.writer(place),
            Role::Reader => self.reader(id, position),
            Role::View => {
                let view = support(span, &["View", "view"]);
                let world = self.borrow(place, false);
                quote_spanned!(span=> #reference #view(#world))
            }
            _ if call.must_copy_first(position) => copy_local(position, param).into_token_stream(),
            _ => self.plain_argument(place, param.passing),
        }
    }

    fn time_argument(&self, call: &Call<'_>, param: &Param) -> TokenStream {
        match param.role {
            Role::RealTime => hidden_at("real", param.span()).into_token_stream(),
            Role::Alpha => hidden_at("alpha", param.span()).into_token_stream(),
            _ => self.scaled_time(call, param),
        }
    }

    fn plain_argument(&self, place: &Place, passing: Passing) -> TokenStream {
        let is_reference =
            place.segments.is_empty() && place.root != Root::Clock && !is_whole_item(place);
        match passing {
            Passing::Value => self.value(place),
            // Rust reborrows a reference that is passed as it is.
            Passing::Shared if is_reference && place.binding().is_some() => {
                self.variable(&place.root, place.span)
            }
            Passing::Mut if is_reference => self.variable(&place.root, place.span),
            Passing::Shared => self.borrow(place, false),
            Passing::Mut => self.borrow(place, true),
        }
    }

    fn return_on_failure(&self, call: &Call<'_>, invocation: &TokenStream) -> TokenStream {
        let span = call.listing.span();
        let phase = &self.code.phases[call.phase].phase;
        let mut clean_up = self.mark_outputs(self.program.queues.marked_after(call));
        clean_up.extend(self.releases(call, Role::Reader));
        clean_up.extend(self.releases(call, Role::Each));
        // `Startup` comes before the clock has the frame's time, which must not be lost.
        if phase.kind == PhaseKind::Startup {
            let this = hidden("self");
            let elapsed = hidden("elapsed");
            let frame = hidden("frame");
            clean_up.extend(quote!(let #frame = #this.clock.advance(#elapsed);));
            clean_up.extend(self.count_periods(PhaseKind::Frame));
        }

        let into_result = support(span, &["Outcome", "result"]);
        let result = quote_spanned!(span=> #into_result(#invocation));
        let error = Ident::new("__error", span);
        let converted = quote_spanned!(span=> ::core::convert::From::from(#error));
        let label = call.label();
        let phase = &phase.name.text;
        quote! {
            if let ::core::result::Result::Err(#error) = #result {
                #clean_up
                return ::core::result::Result::Err(Self::__failed(#label, #phase, #converted));
            }
        }
    }

    /// The system's path. The parameter `state`, or a name of a pattern, would hide a system of the
    /// same name:
    ///
    /// ```text
    /// fn update(&mut self, state: &mut Game) { state(&mut state.score); }
    /// ```
    ///
    /// So such a path gets the macro's hygiene, in which the user's variables cannot be seen.
    fn callee(&self, call: &Call<'_>) -> TokenStream {
        if let Some((name, _)) = own_closure(call) {
            return quote_spanned!(name.span()=> Self::#name);
        }
        let module = &call.listing.module;
        let name = &call.listing.name_in_module;
        let owner_arguments = &call.listing.owner_arguments;
        let path = quote!(#module #owner_arguments #name);
        let listed = call.listing.path.last();
        let is_hidden =
            [Root::State, Root::Host, Root::Target].iter().any(|root| root.word() == listed.text)
                || self.schedule.blocks.names_in(&call.arms).any(|binding| binding.name == *listed);
        if !is_hidden {
            return path;
        }
        respan(path, &|token| match token {
            TokenTree::Ident(name) if name != "$crate" => {
                Span::mixed_site().located_at(name.span())
            }
            _ => token.span(),
        })
    }

    /// The functions that the schedule's closures become.
    pub(super) fn closures(&self) -> TokenStream {
        let mut code = TokenStream::new();
        for call in self.program.calls.iter() {
            if let Some((name, function)) = own_closure(call) {
                call.lints.to_tokens(&mut code);
                code.extend(system::closure(function, &TokenStream::new(), &name));
            }
        }
        code
    }
}

/// A closure of the schedule's own list, and the name of its function. A group has its own.
fn own_closure<'a>(call: &Call<'a>) -> Option<(Ident, &'a Function)> {
    let ListingKind::Closure(function) = &call.listing.kind else { return None };
    let name = &function.system.name;
    let unique = format_ident!("__{}_{}", name.text, call.node.index(), span = name.span());
    (call.node == call.entry).then_some((unique, &**function))
}

fn copy_local(position: usize, param: &Param) -> Ident {
    hidden_at(&format!("copy_{position}"), param.span())
}

/// In the user's hygiene, so that a wrong event type is an error on the parameter alone.
pub(super) fn event_local(param: &Param) -> Ident {
    Ident::new("__event", param.name.span())
}
