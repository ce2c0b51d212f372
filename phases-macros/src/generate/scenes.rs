//! The private methods that change scenes.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::body::Body;
use super::signatures::UPDATED;
use super::{hidden_at, number, support};
use crate::ids::Id;
use crate::ir::{SceneChange, Statement};
use crate::limits;
use crate::model::{Moment, Role, Variable};

impl Body<'_> {
    pub(super) fn scene_methods(&self) -> TokenStream {
        let Self { code, signatures, .. } = self;
        if code.scene_changes.is_empty() {
            return TokenStream::new();
        }
        let mut methods = if signatures.is_observed { TokenStream::new() } else { self.queries() };
        methods.extend(self.change_method());
        methods.extend(self.transition("__enter_scenes", Moment::Enter, &code.enter_scenes));
        for change in &code.scene_changes {
            methods.extend(self.transition(&exit_name(change), Moment::Exit, &change.exit));
        }
        methods
    }

    fn queries(&self) -> TokenStream {
        let state = self.signatures.parameters(&[Variable::State]);
        let changes = &self.code.scene_changes;
        let are_asked = changes.iter().map(|change| {
            let next = self.next_slot(change);
            self.in_outer_scene(change, code!(#next.is_some()), &code!(false))
        });
        let are_entered = changes.iter().map(|change| {
            self.in_outer_scene(change, self.is_entered(&change.is_entered), &code!(true))
        });
        code! {
            #[inline(always)]
            fn __is_change_asked(&self, #state) -> ::core::primitive::bool { #(#are_asked)||* }
            #[inline(always)]
            fn __are_scenes_entered(&self, #state) -> ::core::primitive::bool { #(#are_entered)&&* }
        }
    }

    fn change_method(&self) -> TokenStream {
        let state = self.signatures.arguments(&[Variable::State]);
        let enter = self.signatures.call("__enter_scenes", UPDATED, code!(time,));
        let changes = self.code.scene_changes.iter().map(|change| self.change(change, &enter));
        let most = number(limits::CHANGES_IN_A_ROW);
        let body = code! {
            #enter;
            for _ in 0..#most {
                if !self.__is_change_asked(#state) { break; }
                #(#changes)*
            }
        };
        let method = self.private_method("__change_scenes", &body);
        code!(#[cold] #method)
    }

    /// The change of one match, if it is asked for. The assignment is made even if `exit` fails or
    /// panics.
    fn change(&self, change: &SceneChange, enter: &TokenStream) -> TokenStream {
        let Self { signatures, places, .. } = self;
        let next = hidden_at("next", change.next.span);
        let slot = self.next_slot(change);
        let none = code!(::core::option::Option::None);
        let request = self.in_outer_scene(change, code!(#slot.take()), &none);

        let method = signatures.method_name(&exit_name(change));
        let (arguments, observer) = (signatures.arguments(UPDATED), signatures.observer_argument());
        let exit = code!(schedule.#method(#arguments time, #observer));
        let scene = places.place(&change.scene, true);
        let route = change.outer.as_ref().map_or(&[][..], |(_, route)| route);
        let assignment = places.along(route, quote_spanned!(change.next.span=> #scene = #next;));
        let (start, end) = (number(change.flags.start), number(change.flags.end));
        let leave = code!(schedule.memory.leave_scenes(#start..#end); #assignment);

        let state = signatures.arguments(&[Variable::State]);
        let question_mark = signatures.question_mark();
        code! {
            if let ::core::option::Option::Some(#next) = #request {
                __phases::finally(self, #state |schedule, #state| #exit, |schedule, #state| { #leave }) #question_mark;
                #enter;
            }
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
    fn next_slot(&self, SceneChange { next, .. }: &SceneChange) -> TokenStream {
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
        let value = self.places.value_along(route, value, fallback);
        code!((if self.memory.is_in_scene(#flag) { #value } else { #fallback }))
    }
}

fn exit_name(change: &SceneChange) -> String {
    format!("__exit_scene_{}", change.is_entered.block.index())
}
