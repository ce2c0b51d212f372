//! One call of a system: its arguments, its events and its error.

use phases_core::PhaseKind;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::Body;
use crate::generate::names::Names;
use crate::generate::places::{Places, is_whole_item};
use crate::generate::system::own_closure;
use crate::generate::{advice, hidden_at, support, under_lints};
use crate::ids::Id;
use crate::ir::{Argument, Call, Invocation, Local, Place, Statement};
use crate::model::{Param, Passing, Role, Variable};
use crate::tokens::respan;

impl Body<'_> {
    pub(super) fn call(&self, invocation: &Invocation) -> TokenStream {
        let call = &self.calls[invocation.call];
        let mut code = self.calling_hook(invocation.call).unwrap_or_default();
        for &position in &invocation.copied_first {
            let Argument { param, place } = &call.arguments[position];
            let value = place.as_ref().map(|place| self.plain_argument(place, Passing::Value));
            let copy = copy_local(position, param);
            code.extend(quote!(let #copy = #value;));
        }
        // A callback's other queues are freed after each of its calls.
        let freed_later = &invocation.freed_by_skips[..];
        let freed_after_call = if call.takes(Role::Each) { &[] } else { freed_later };
        let callee = callee(call, invocation.is_callee_hidden);
        let turbofish = &call.listing.turbofish;
        let arguments =
            (0..call.arguments.len()).map(|position| self.argument(invocation, position));
        let expression = quote_spanned!(call.listing.span()=> #callee #turbofish (#(#arguments),*));
        if call.system.is_fallible {
            code.extend(self.return_on_failure(invocation, &expression));
        } else {
            code.extend(quote!(#expression;));
        }
        code.extend(invocation.replaced_outputs.iter().map(|output| self.mark_output(output)));
        code.extend(self.releases(invocation, Role::Reader, freed_after_call));

        if let Some(reader) =
            invocation.readers.iter().find(|reader| self.role_of(reader) == Role::Each)
        {
            code = self.for_each_event(invocation, reader, &code);
            code.extend([
                self.releases(invocation, Role::Each, freed_later),
                self.skip_other_queues(invocation),
            ]);
        }
        let profile = self.profile(call.label(), invocation.call.index());
        if !profile.is_empty() && !invocation.is_in_loop {
            code = quote!({ #profile #code });
        }
        under_lints(&call.lints, code)
    }

    fn argument(&self, invocation: &Invocation, position: usize) -> TokenStream {
        let Argument { param, place } = &self.calls[invocation.call].arguments[position];
        let span = param.span();
        let reference = (param.passing == Passing::Shared).then(|| quote_spanned!(span=> &));
        let Some(place) = place else {
            let time = time_argument(invocation, param, self.names);
            return quote!(#reference #time);
        };
        let reader = invocation.readers.iter().find(|reader| reader.position == position);
        match (param.role, reader) {
            (Role::Each, _) => event_local(param).into_token_stream(),
            (_, Some(reader)) => self.reader_argument(reader),
            (Role::Writer, _) => self.writer_argument(place),
            (Role::View, _) => {
                let view = support(span, &["View", "view"]);
                let world = self.places.borrow(place, false);
                quote_spanned!(span=> #reference #view(#world))
            }
            _ if invocation.copied_first.contains(&position) => {
                copy_local(position, param).into_token_stream()
            }
            _ => self.plain_argument(place, param.passing),
        }
    }

    fn plain_argument(&self, place: &Place, passing: Passing) -> TokenStream {
        let places = Places { marks_advice: true, ..self.places };
        let is_reference =
            place.segments.is_empty() && !place.starts_at(Variable::Clock) && !is_whole_item(place);
        let argument = match passing {
            Passing::Value => places.value(place),
            // Rust reborrows a reference that is passed as it is.
            Passing::Shared if is_reference && place.binding().is_some() => {
                places.variable(&place.root, place.span)
            }
            Passing::Mut if is_reference => places.variable(&place.root, place.span),
            Passing::Shared => places.borrow(place, false),
            Passing::Mut => places.borrow(place, true),
        };
        advice::wrap(argument, place)
    }

    fn return_on_failure(&self, invocation: &Invocation, expression: &TokenStream) -> TokenStream {
        let call = &self.calls[invocation.call];
        let span = call.listing.span();
        let phase = &self.phases[call.phase];
        let mut clean_up: TokenStream =
            invocation.replaced_outputs.iter().map(|output| self.mark_output(output)).collect();
        clean_up.extend(self.releases(invocation, Role::Reader, &[]));
        clean_up.extend(self.releases(invocation, Role::Each, &[]));
        // `Startup` comes before the clock has the frame's time, which must not be lost.
        if phase.kind == PhaseKind::Startup {
            let begin_frame = self
                .code
                .update
                .iter()
                .find(|statement| matches!(statement, Statement::BeginFrame(_)));
            clean_up.extend(begin_frame.map(|statement| self.statement(statement, None)));
        }

        let into_result = support(span, &["Outcome", "result"]);
        let result = quote_spanned!(span=> #into_result(#expression));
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
}

fn time_argument(invocation: &Invocation, param: &Param, names: &Names) -> TokenStream {
    let local = |name: &str| hidden_at(name, param.span()).into_token_stream();
    match param.role {
        Role::RealTime => local("real"),
        Role::Alpha => local("alpha"),
        _ => invocation.scales.iter().fold(local("time"), |time, &block| {
            let scale = names.local(&Local::Scale(block));
            quote!(#scale.of(#time))
        }),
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
fn callee(call: &Call<'_>, is_hidden: bool) -> TokenStream {
    if let Some((name, _)) = own_closure(call) {
        return quote_spanned!(name.span()=> Self::#name);
    }
    let module = &call.listing.module;
    let name = &call.listing.name_in_module;
    let owner_arguments = &call.listing.owner_arguments;
    let path = quote!(#module #owner_arguments #name);
    if !is_hidden {
        return path;
    }
    respan(path, &|token| match token {
        TokenTree::Ident(name) if name != "$crate" => Span::mixed_site().located_at(name.span()),
        _ => token.span(),
    })
}

fn copy_local(position: usize, param: &Param) -> Ident {
    hidden_at(&format!("copy_{position}"), param.span())
}

/// In the user's hygiene, so that a wrong event type is an error on the parameter alone.
pub(super) fn event_local(param: &Param) -> Ident {
    Ident::new("__event", param.name.span())
}
