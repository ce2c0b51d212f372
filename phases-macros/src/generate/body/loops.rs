//! `for`, and the turns that a fused loop takes each element through.

use phases_core::__private::MOST_APART;
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::Body;
use crate::generate::places::make_mutable;
use crate::generate::{constants, hidden};
use crate::ids::Id;
use crate::ir::{For, Hop, Iteration, Local, QueueAction, Reader, Repetition, Statement, calls_in};

impl Body<'_> {
    pub(super) fn for_loop(&self, for_loop: &For) -> TokenStream {
        let For { hop, span, before, body, after, .. } = for_loop;
        let (hook, printed_body) = (self.element_hook(for_loop), self.statements(body));
        let printed_body = code!(#hook #printed_body);
        let is_parallel = hop.iteration == Some(Iteration::Parallel);
        if for_loop.is_search && is_parallel {
            let (pattern, elements) = (&hop.pattern.plain, self.places.elements(hop));
            let mutable = make_mutable(hop.arm, &hop.loan);
            let is_found =
                code!(|#pattern| { 'is_on: { #mutable #printed_body return false; } true });
            return code!(if (#elements).any(#is_found) { break 'is_on; });
        }
        let (hop, printed_body) = self.apart(for_loop, printed_body);
        // Each thread must choose its instructions for itself.
        let own = if is_parallel {
            self.places.hop(&hop, *span, &self.widened(for_loop, printed_body))
        } else {
            self.widened(for_loop, self.places.hop(&hop, *span, &printed_body))
        };
        let code = [self.statements(before), own, self.statements(after)];
        // Reading the time for each element would cost more than most systems do.
        let first = if for_loop.is_outermost { calls_in(body).first().copied() } else { None };
        let profile = first
            .map(|call| self.profile(self.calls[call].label(), call.index()))
            .unwrap_or_default();
        if profile.is_empty() { code!(#(#code)*) } else { code!({ #profile #(#code)* }) }
    }

    /// Makes the items of a fused loop the parameters of its body, for the reason that `Apart` gives.
    /// Returns the header that goes with that body.
    fn apart(
        &self,
        For { hop, body, is_fused, .. }: &For,
        code: TokenStream,
    ) -> (Hop, TokenStream) {
        let items = hop.names.iter().filter(|name| !name.is_reference);
        let names = Vec::from_iter(items.take(MOST_APART).map(|name| &name.ident));
        if !is_fused || names.len() < 2 || calls_in(body).len() < 2 || self.can_fail(body) {
            return (hop.clone(), code);
        }
        let mut header = hop.clone();
        header.loan.mutable_names.retain(|name| !names.contains(&&name.ident));
        let is_changed =
            |ident: &&Ident| hop.loan.mutable_names.iter().any(|name| name.ident == **ident);
        let mutable = names.iter().map(|ident| is_changed(ident).then(|| code!(mut)));
        let closure = code!(#[inline(always)] |#(#mutable #names),*| { #code });
        (header, code!(__phases::Apart((#(#names),*)).run(#closure);))
    }

    /// Runs `code` through the `simd` function. Only what is inlined there gets its instructions.
    fn widened(&self, for_loop: &For, code: TokenStream) -> TokenStream {
        let simd = self.signatures.options.simd.as_ref();
        let Some(simd) = simd.filter(|_| {
            for_loop.is_fused && for_loop.is_outermost && !calls_in(&for_loop.body).is_empty()
        }) else {
            return code;
        };
        let (function, span) = (&simd.value, simd.key.span());
        if !self.can_fail(&for_loop.body) {
            let closure = code!(#[inline(always)] || { #code });
            return quote_spanned!(span=> #function(#closure););
        }
        let (returns, success) = (self.signatures.returns(None), self.signatures.success(None));
        let closure = code!(#[inline(always)] || #returns { #code #success });
        quote_spanned!(span=> #function(#closure)?;)
    }

    pub(super) fn declare_turns(&self, repetition: Repetition) -> TokenStream {
        let value = match repetition {
            Repetition::Steps => Some(code!(self.clock.steps_of(&frame))),
            Repetition::Repeat(id) => self.phase_loops[id].count().map(|count| self.count(count)),
        };
        let name = self.names.local(&Local::Turns(repetition));
        code!(let #name = #value;)
    }

    pub(super) fn turns(&self, repetition: Repetition, body: &[Statement]) -> TokenStream {
        let local = self.names.local(&Local::Turns(repetition));
        let header = match repetition {
            Repetition::Steps => code!(for time in #local),
            Repetition::Repeat(id) => {
                let constant = constants::of_loop(id, self.phase_loops);
                self.repeat_header(&constant.or_else(|| Some(code!(#local))), body)
            }
        };
        let windows = Vec::from_iter(
            readers_with_outer_windows(body).map(|reader| self.names.window(reader)),
        );
        let unread =
            Vec::from_iter(windows.iter().map(|window| hidden(&format!("unread_{window}"))));
        let body = self.statements(body);
        code! {
            #(let mut #unread = #windows;)*
            #header { #(let #windows = #unread.take();)* #body }
        }
    }
}

/// The readers in `body` whose windows are opened around it.
fn readers_with_outer_windows(body: &[Statement]) -> impl Iterator<Item = &Reader> {
    let (mut readers, mut opened) = (Vec::new(), Vec::new());
    for statement in body {
        statement.walk(&mut |inner| match inner {
            Statement::Call(invocation) => readers.extend(&invocation.readers),
            Statement::Queue(operation) if operation.action == QueueAction::OpenWindow => {
                opened.push((operation.reader.call, operation.reader.position));
            }
            _ => {}
        });
    }
    let readers = readers.into_iter().map(|reader| &**reader);
    readers.filter(move |reader| {
        reader.window_loop.is_some() && !opened.contains(&(reader.call, reader.position))
    })
}
