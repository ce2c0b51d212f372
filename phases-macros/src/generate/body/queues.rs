//! The calls of `Queue`'s methods.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::call::event_local;
use super::{Body, range};
use crate::generate::{hidden, support, under_lints};
use crate::ids::{Id, QueueId};
use crate::ir::{Invocation, Output, Place, QueueAction, QueueOperation, Reader};
use crate::model::{Passing, Role};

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
            self.names.window(reader).into_token_stream()
        };
        let span = reader.place.span;
        let queue = self.places.borrow(&reader.place, false);
        quote_spanned!(span=> __Queue::through(#queue, #window))
    }

    pub(super) fn queue_operation(
        &self,
        QueueOperation { action, reader, count, route }: &QueueOperation,
    ) -> TokenStream {
        let along = |code: TokenStream| {
            under_lints(&self.calls[reader.call].lints, self.places.along(route, code))
        };
        match action {
            QueueAction::Skip => along(self.skip(reader, "skip", *count)),
            QueueAction::SkipPause => along(self.skip(reader, "skip_pause", *count)),
            QueueAction::SkipSinceStep => along(self.skip(reader, "skip_since_step", *count)),
            QueueAction::NoteRunning | QueueAction::NoteStep => {
                let method =
                    if *action == QueueAction::NoteStep { "note_step" } else { "note_running" };
                let note = self.on_queue(&reader.place, method, None, quote!());
                along(quote!(#note;))
            }
            QueueAction::OpenWindow => {
                let (window, open) =
                    (self.names.window(reader), self.on_slot(reader, "open_window"));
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

    /// For `count` readers, from `first` on.
    fn skip(&self, first: &Reader, method: &str, count: usize) -> TokenStream {
        let slots = range(&(first.slot.index()..first.slot.index() + count));
        let skip = self.on_queue(&first.place, method, Some(first.queue), quote!(, #slots));
        quote!(#skip;)
    }

    /// A callback that was not called skips its other queues. If it was, it has read them.
    pub(super) fn skip_other_queues(&self, invocation: &Invocation) -> TokenStream {
        let own = invocation.readers.iter().filter(|reader| reader.window_loop.is_none());
        own.filter(|reader| self.role_of(reader) == Role::Reader)
            .map(|one| self.skip(one, "skip", 1))
            .collect()
    }

    fn release(&self, reader: &Reader) -> TokenStream {
        let release = self.on_queue(&reader.place, "release", None, quote!());
        quote!(#release;)
    }

    /// Frees what was read through the parameters of one role. A loop frees its windows, and the
    /// caller's `drain` frees an output.
    pub(super) fn releases(
        &self,
        invocation: &Invocation,
        role: Role,
        except: &[QueueId],
    ) -> TokenStream {
        let own = invocation
            .readers
            .iter()
            .filter(|reader| reader.window_loop.is_none() && !reader.is_output);
        own.filter(|reader| self.role_of(reader) == role && !except.contains(&reader.queue))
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
                let (unread, window) = (unread_local(other), self.names.window(other));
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

    /// `Queue::method(&mut place, Self::__KEYS more_arguments)`. Without `queue`, the call does not have
    /// the constant.
    fn on_queue(
        &self,
        place: &Place,
        method: &str,
        queue: Option<QueueId>,
        more_arguments: TokenStream,
    ) -> TokenStream {
        let span = place.span;
        let method = Ident::new(method, span);
        let readers = queue.map(|queue| self.names.queues[queue].at(span)).into_iter();
        let borrow = self.places.borrow(place, true);
        quote_spanned!(span=> __Queue::#method(#borrow #(, #readers)* #more_arguments))
    }
}

/// The part of a window that a callback has not had yet, for the current element.
fn unread_local(reader: &Reader) -> Ident {
    hidden(&format!("unread_{}", reader.position))
}
