//! The private methods that change scenes.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::body::Body;
use super::signatures::UPDATED;
use super::{hidden_at, number, support};
use crate::ids::Id;
use crate::ir::{Place, SceneChange, Statement};
use crate::limits;
use crate::model::{Moment, Role, Variable};

impl Body<'_> {
    pub(super) fn scene_methods(&self) -> TokenStream {
        let Self { code, signatures, .. } = self;
        if code.scene_changes.is_empty() {
            return TokenStream::new();
        }
        let mut methods = if signatures.is_observed { TokenStream::new() } else { self.queries() };
        let body = Self { is_at_scene_change: true, ..*self };
        methods.extend([self.finish_method(), self.change_method()]);
        methods.extend(body.transition("__enter_scenes", Moment::Enter, &code.enter_scenes));
        for change in &code.scene_changes {
            if !change.last_reads.is_empty() {
                let statements = body.statements(&change.last_reads);
                methods.extend(self.private_method(&name("last_reads", change), &statements));
            }
            methods.extend(body.transition(
                &name("exit_scene", change),
                Moment::Exit,
                &change.exit,
            ));
            methods
                .extend(self.private_method(&name("change_scene", change), &self.change(change)));
        }
        methods
    }

    fn queries(&self) -> TokenStream {
        let state = self.signatures.parameters(&[Variable::State]);
        let changes = &self.code.scene_changes;
        let are_asked = changes.iter().map(|change| self.is_asked(change));
        let are_entered = changes.iter().map(|change| {
            let flag = self.scene_flag(&change.is_entered);
            self.in_outer_scene(change, code!(self.memory.is_set(#flag)), &code!(true))
        });
        code! {
            #[inline(always)]
            fn __is_change_asked(&self, #state) -> ::core::primitive::bool { #(#are_asked)||* }
            #[inline(always)]
            fn __are_scenes_entered(&self, #state) -> ::core::primitive::bool { #(#are_entered)&&* }
        }
    }

    fn is_asked(&self, change: &SceneChange) -> TokenStream {
        let next = self.next_slot(&change.next);
        self.in_outer_scene(change, code!(#next.is_some()), &code!(false))
    }

    fn call_private(&self, name: &str) -> TokenStream {
        let call = self.signatures.call(name, UPDATED, code!(time,));
        code!(#call;)
    }

    /// Goes on with the changes that a failure has interrupted, and enters all that is not entered.
    fn finish_method(&self) -> TokenStream {
        let exits = self.code.scene_changes.iter().map(|change| {
            let (sequence, call) = (
                &self.names.sequences[&change.sequence],
                self.call_private(&name("change_scene", change)),
            );
            code!(if self.memory.is_exiting(#sequence) { #call })
        });
        let enter = self.call_private("__enter_scenes");
        self.private_method("__finish_changes", &code!(#(#exits)* #enter))
    }

    fn change_method(&self) -> TokenStream {
        let state = self.signatures.arguments(&[Variable::State]);
        let changes = self.code.scene_changes.iter().map(|change| {
            let (is_asked, enter) = (self.is_asked(change), self.call_private("__enter_scenes"));
            let mut body = self.call_private(&name("change_scene", change));
            if !change.last_reads.is_empty() {
                let last_reads = self.call_private(&name("last_reads", change));
                body = code!(#last_reads if #is_asked { #body });
            }
            code!(if #is_asked { #body #enter })
        });
        let (finish, most) =
            (self.call_private("__finish_changes"), number(limits::CHANGES_IN_A_ROW));
        let body = code! {
            #finish
            for _ in 0..#most {
                if !self.__is_change_asked(#state) { break; }
                #(#changes)*
            }
        };
        let method = self.private_method("__change_scenes", &body);
        code!(#[cold] #method)
    }

    /// Takes the request, exits the old scene and assigns the new one. If `exit { }` fails or panics, the
    /// request goes back, unless one of its systems has made another.
    fn change(&self, change: &SceneChange) -> TokenStream {
        let Self { signatures, places, .. } = self;
        let route = change.outer.as_ref().map_or(&[][..], |(_, route)| route);
        let (slot, sequence) =
            (self.next_slot(&change.next), &self.names.sequences[&change.sequence]);
        let request =
            places.value_along(route, code!(#slot.take()), &code!(::core::option::Option::None));

        let method = signatures.method_name(&name("exit_scene", change));
        let (arguments, observer) = (signatures.arguments(UPDATED), signatures.observer_argument());
        let exit = code!(schedule.#method(#arguments time, #observer));
        let (scene, next) =
            (places.place(&change.scene, true), hidden_at("next", change.next.span));
        let assignment = quote_spanned!(change.next.span=> #scene = #next;);
        let settle = places.along(route, code! {
            if schedule.memory.is_exiting(#sequence) { #slot.get_or_insert(#next); } else { #assignment }
        });

        let state = signatures.arguments(&[Variable::State]);
        let question_mark = signatures.question_mark();
        code! {
            let request = #request;
            __phases::finally(self, #state |schedule, #state| #exit, |schedule, #state| {
                if let ::core::option::Option::Some(#next) = request { #settle }
            }) #question_mark;
        }
    }

    fn transition(&self, name: &str, moment: Moment, statements: &[Statement]) -> TokenStream {
        let phase = self.phases.of_moment(moment).filter(|one| self.listed_phases.contains(one));
        let profile = phase.map(|phase| self.phase_profile(phase));
        let takes_real_time = self.takes(statements, Role::RealTime);
        let real_time = takes_real_time.then(|| code!(let real = self.clock.real_instant();));
        let statements = self.statements(statements);
        self.private_method(name, &code!(#profile #real_time #statements))
    }

    fn private_method(&self, name: &str, body: &TokenStream) -> TokenStream {
        let signatures = self.signatures;
        let (krate, generics) = (signatures.krate, &signatures.generics);
        let (name, parameters) = (signatures.method_name(name), signatures.parameters(UPDATED));
        let observer = signatures.observer_parameter();
        let (returns, success) = (signatures.returns(None), signatures.success(None));
        code!(fn #name #generics (&mut self, #parameters time: #krate::Time, #observer) #returns { #body #success })
    }

    /// A `&mut Option` of the `next` place.
    pub(super) fn next_slot(&self, next: &Place) -> TokenStream {
        let slot = support(next.span, &["NextScene", "slot"]);
        let borrow = self.places.borrow(next, true);
        quote_spanned!(next.span=> #slot(#borrow))
    }

    /// An expression that is `value` while the scene around the match is entered, or else `fallback`.
    fn in_outer_scene(
        &self,
        change: &SceneChange,
        value: TokenStream,
        fallback: &TokenStream,
    ) -> TokenStream {
        let Some((flag, route)) = &change.outer else { return value };
        let (flag, value) =
            (&self.names.flags[*flag], self.places.value_along(route, value, fallback));
        code!((if self.memory.is_set(#flag) { #value } else { #fallback }))
    }
}

/// The name of one of a match's methods.
fn name(job: &str, change: &SceneChange) -> String {
    format!("__{job}_{}", change.sequence.index())
}
