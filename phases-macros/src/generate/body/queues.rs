//! The calls of `Queue`'s methods.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::Body;
use super::call::event_local;
use crate::generate::{hidden, number, support, under_lints};
use crate::ids::{Id, QueueId};
use crate::ir::{Invocation, Output, Place, Queue, QueueAction, QueueOperation, Reader};
use crate::model::{Passing, Role};
use crate::tokens::respan;

impl Body<'_> {
    pub(super) fn role_of(&self, reader: &Reader) -> Role {
        self.calls[reader.call].arguments[reader.position].param.role
    }

    pub(super) fn writer_argument(&self, queue: &Place) -> TokenStream {
        self.on_queue(queue, "writer", None, quote!())
    }

    pub(super) fn reader_argument(&self, reader: &Reader) -> TokenStream {
        if reader.window_loop.is_none() {
            return self.on_slot(reader, "read");
        }
        let is_of_callback =
            self.role_of(reader) == Role::Reader && self.calls[reader.call].takes(Role::Each);
        let window = if is_of_callback {
            let unread = unread_local(reader);
            quote!(#unread.take())
        } else {
            window_local(reader).into_token_stream()
        };
        let span = reader.place.span;
        let method = support(span, &["Queue", "through"]);
        let queue = self.places.borrow(&reader.place, false);
        quote_spanned!(span=> #method(#queue, #window))
    }

    pub(super) fn queue_operation(
        &self,
        QueueOperation { action, reader, route }: &QueueOperation,
    ) -> TokenStream {
        let along = |code: TokenStream| {
            under_lints(&self.calls[reader.call].lints, self.places.along(route, code))
        };
        match action {
            QueueAction::Skip => along(self.skip(reader)),
            QueueAction::SkipPause | QueueAction::SkipSinceStep => {
                let method = if *action == QueueAction::SkipPause {
                    "skip_pause"
                } else {
                    "skip_since_step"
                };
                let skip = self.on_slot(reader, method);
                let release = (!reader.is_output).then(|| self.release(reader));
                along(quote!(#skip; #release))
            }
            QueueAction::NoteRunning | QueueAction::NoteStep => {
                let method =
                    if *action == QueueAction::NoteStep { "note_step" } else { "note_running" };
                let note = self.on_queue(&reader.place, method, None, quote!());
                along(quote!(#note;))
            }
            QueueAction::OpenWindow => {
                let (window, open) = (window_local(reader), self.on_slot(reader, "open_window"));
                if route.is_empty() {
                    return quote!(let #window = #open;);
                }
                let assignment = along(quote!(#window = #open;));
                quote!(let mut #window = __phases::Window::EMPTY; #assignment)
            }
            QueueAction::Free => along(self.release(reader)),
        }
    }

    pub(super) fn has_events(&self, reader: &Reader) -> TokenStream {
        if reader.window_loop.is_some() {
            let events = self.reader_argument(reader);
            return quote!(!#events.is_empty());
        }
        let unread = self.on_slot(reader, "unread");
        quote!(#unread > 0)
    }

    fn skip(&self, reader: &Reader) -> TokenStream {
        let skip = self.on_slot(reader, if reader.is_output { "mark_read" } else { "skip" });
        quote!(#skip;)
    }

    /// A callback that was not called skips its other queues. If it was, it has read them.
    pub(super) fn skip_other_queues(&self, invocation: &Invocation) -> TokenStream {
        let own = invocation.readers.iter().filter(|reader| reader.window_loop.is_none());
        own.filter(|reader| self.role_of(reader) == Role::Reader)
            .map(|one| self.skip(one))
            .collect()
    }

    fn release(&self, reader: &Reader) -> TokenStream {
        let release = self.on_queue(&reader.place, "release", None, quote!());
        quote!(#release;)
    }

    /// Frees what was read through the parameters of one role. A loop frees its windows, and the
    /// caller's `drain` frees an output.
    pub(super) fn releases(&self, invocation: &Invocation, role: Role) -> TokenStream {
        let own = invocation
            .readers
            .iter()
            .filter(|reader| reader.window_loop.is_none() && !reader.is_output);
        own.filter(|reader| self.role_of(reader) == role)
            .map(|reader| self.release(reader))
            .collect()
    }

    /// The loop that runs `body` for each event of `reader`, which is an `#[each]` parameter.
    pub(super) fn for_each_event(
        &self,
        invocation: &Invocation,
        reader: &Reader,
        body: &TokenStream,
    ) -> TokenStream {
        // As outside a loop, only the callback's first call gets the events of its other queues.
        let others = invocation
            .readers
            .iter()
            .filter(|other| other.window_loop.is_some() && other.position != reader.position);
        let mut code: TokenStream = others
            .map(|other| {
                let (unread, window) = (unread_local(other), window_local(other));
                quote!(let mut #unread = #window;)
            })
            .collect();
        let call = &self.calls[reader.call];
        let param = call.arguments[reader.position].param;
        let event = event_local(param);
        code.extend(match (reader.window_loop, param.passing) {
            (Some(_), Passing::Shared) => {
                let events = self.reader_argument(reader);
                quote!(for #event in #events { #body })
            }
            // Each event is cloned on its own, because the callback may send to the queue.
            (Some(_), _) => {
                let (events, index, clone) = (self.reader_argument(reader), hidden("index"), support(param.span(), &["clone_event"]));
                quote! {
                    for #index in 0.. {
                        let ::core::option::Option::Some(#event) = #clone(#events, #index) else { break };
                        #body
                    }
                }
            }
            (None, Passing::Shared) if !call.system.is_fallible => {
                let events = self.on_slot(reader, "each");
                quote!(for #event in #events { #body })
            }
            // The cursor moves event by event, because the callback may fail or touch the queue.
            (None, passing) => {
                let (left, slot, unread) = (hidden("left"), reader.slot, self.on_slot(reader, "unread"));
                let method = if passing == Passing::Value { "next_cloned" } else { "next" };
                let next = self.on_queue(&reader.place, method, None, quote!(, #slot, &mut #left));
                quote! {
                    let mut #left = #unread;
                    while let ::core::option::Option::Some(#event) = #next { #body }
                }
            }
        });
        code
    }

    /// A new queue does not know that it is an output, so this is also done after a replacement.
    pub(super) fn mark_output(&self, Output { place, queue, route }: &Output) -> TokenStream {
        let method = if queue.is_some() { "output" } else { "output_without_readers" };
        let mark = self.on_queue(place, method, *queue, quote!());
        self.places.along(route, quote!(#mark;))
    }

    fn on_slot(&self, reader: &Reader, method: &str) -> TokenStream {
        let slot = reader.slot;
        self.on_queue(&reader.place, method, Some(reader.queue), quote!(, #slot))
    }

    /// `Queue::method::<Self, 2>(&mut place, &__READERS_0 more_arguments)`. Without `queue`, the call
    /// has neither the type arguments nor the static.
    fn on_queue(
        &self,
        place: &Place,
        method: &str,
        queue: Option<Queue>,
        more_arguments: TokenStream,
    ) -> TokenStream {
        let span = place.span;
        let method = support(span, &["Queue", method]);
        let count = queue.map(|queue| number(queue.reader_count));
        let generics = count.map(|count| respan(quote!(::<Self, #count>), &|_| span));
        let readers = queue.map(|queue| readers_static(queue.id, span)).into_iter();
        let borrow = self.places.borrow(place, true);
        quote_spanned!(span=> #method #generics (#borrow #(, &#readers)* #more_arguments))
    }
}

/// The static that tells a queue about its readers.
pub fn readers_static(queue: QueueId, span: Span) -> Ident {
    Ident::new(&format!("__READERS_{}", queue.index()), span)
}

pub(super) fn window_local(reader: &Reader) -> Ident {
    hidden(&format!("window_{}_{}", reader.call.index(), reader.position))
}

/// The part of a window that a callback has not had yet, for the current element.
fn unread_local(reader: &Reader) -> Ident {
    hidden(&format!("unread_{}", reader.position))
}
