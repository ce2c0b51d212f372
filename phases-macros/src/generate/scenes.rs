//! The private methods that change scenes.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::body::Body;
use super::signatures::UPDATED;
use super::{hidden, hidden_at, number, support};
use crate::ids::Id;
use crate::ir::{SceneChange, Statement};
use crate::limits;
use crate::model::{Moment, Role, Variable};

pub(super) struct SceneMethods<'a> {
    pub body: Body<'a>,
}

impl SceneMethods<'_> {
    pub fn all(&self) -> TokenStream {
        let Body { code, signatures, .. } = self.body;
        if code.scene_changes.is_empty() {
            return TokenStream::new();
        }
        let mut methods = if signatures.is_observed { TokenStream::new() } else { self.queries() };
        methods.extend(self.change_method());
        methods.extend(self.transition_method(
            &signatures.method_name("__enter_scenes"),
            Moment::Enter,
            &code.enter_scenes,
        ));
        for change in &code.scene_changes {
            methods.extend(self.transition_method(
                &self.exit_method(change),
                Moment::Exit,
                &change.exit,
            ));
        }
        methods
    }

    fn queries(&self) -> TokenStream {
        let this = hidden("self");
        let state = self.body.signatures.parameters(&[Variable::State]);
        let changes = &self.body.code.scene_changes;
        let are_asked = changes.iter().map(|change| {
            let next = self.next_slot(change);
            self.in_outer_scene(change, quote!(#next.is_some()), &quote!(false))
        });
        let are_entered = changes.iter().map(|change| {
            self.in_outer_scene(change, self.body.is_entered(&change.is_entered), &quote!(true))
        });
        quote! {
            #[inline(always)]
            fn __is_change_asked(&#this, #state) -> ::core::primitive::bool { #(#are_asked)||* }
            #[inline(always)]
            fn __are_scenes_entered(&#this, #state) -> ::core::primitive::bool { #(#are_entered)&&* }
        }
    }

    fn change_method(&self) -> TokenStream {
        let signatures = self.body.signatures;
        let (this, time) = (hidden("self"), hidden("time"));
        let (state, arguments) =
            (signatures.arguments(&[Variable::State]), signatures.arguments(UPDATED));
        let (observer, question_mark) =
            (signatures.observer_argument(), signatures.question_mark());
        let enter = signatures.method_name("__enter_scenes");
        let enter = quote!(#this.#enter(#arguments #time, #observer) #question_mark;);
        let changes = self.body.code.scene_changes.iter().map(|change| self.change(change, &enter));
        let most = number(limits::CHANGES_IN_A_ROW);
        let body = quote! {
            #enter
            for _ in 0..#most {
                if !#this.__is_change_asked(#state) { break; }
                #(#changes)*
            }
        };
        let method = self.private_method(&signatures.method_name("__change_scenes"), &body);
        quote!(#[cold] #method)
    }

    /// The change of one match, if it is asked for. The assignment is made even if `exit` fails or
    /// panics.
    fn change(&self, change: &SceneChange, enter: &TokenStream) -> TokenStream {
        let Body { signatures, places, .. } = self.body;
        let (this, time, schedule) = (hidden("self"), hidden("time"), hidden("schedule"));
        let next = hidden_at("next", change.next.span);
        let slot = self.next_slot(change);
        let request = self.in_outer_scene(
            change,
            quote!(#slot.take()),
            &quote!(::core::option::Option::None),
        );

        let (method, arguments, observer) = (
            self.exit_method(change),
            signatures.arguments(UPDATED),
            signatures.observer_argument(),
        );
        let exit = quote!(#schedule.#method(#arguments #time, #observer));
        let scene = places.place(&change.scene, true);
        let route = change.outer.as_ref().map_or(&[][..], |(_, route)| route);
        let assignment = places.along(route, quote_spanned!(change.next.span=> #scene = #next;));
        let (start, end) = (number(change.flags.start), number(change.flags.end));
        let leave = quote!(#schedule.memory.leave_scenes(#start..#end); #assignment);

        let (state, question_mark) =
            (signatures.arguments(&[Variable::State]), signatures.question_mark());
        quote! {
            if let ::core::option::Option::Some(#next) = #request {
                __phases::finally(#this, #state |#schedule, #state| #exit, |#schedule, #state| { #leave }) #question_mark;
                #enter
            }
        }
    }

    fn transition_method(
        &self,
        name: &Ident,
        moment: Moment,
        statements: &[Statement],
    ) -> TokenStream {
        let phase = self
            .body
            .phases
            .of_moment(moment)
            .filter(|phase| self.body.listed_phases.contains(phase));
        let profile = phase.map(|phase| self.body.phase_profile(phase));
        let (this, real) = (hidden("self"), hidden("real"));
        let real_time = self
            .body
            .takes(statements, Role::RealTime)
            .then(|| quote!(let #real = #this.clock.real_instant();));
        let statements = self.body.statements(statements);
        self.private_method(name, &quote!(#profile #real_time #statements))
    }

    fn private_method(&self, name: &Ident, body: &TokenStream) -> TokenStream {
        let signatures = self.body.signatures;
        let (krate, generics, this, time) =
            (signatures.krate, &signatures.generics, hidden("self"), hidden("time"));
        let (parameters, observer) =
            (signatures.parameters(UPDATED), signatures.observer_parameter());
        let (returns, success) = (signatures.returns(None), signatures.success(None));
        quote!(fn #name #generics (&mut #this, #parameters #time: #krate::Time, #observer) #returns { #body #success })
    }

    /// A `&mut Option` of the `next` place.
    fn next_slot(&self, SceneChange { next, .. }: &SceneChange) -> TokenStream {
        let slot = support(next.span, &["NextScene", "slot"]);
        let borrow = self.body.places.borrow(next, true);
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
        let (this, value) = (hidden("self"), self.body.places.value_along(route, value, fallback));
        quote!((if #this.memory.is_in_scene(#flag) { #value } else { #fallback }))
    }

    fn exit_method(&self, change: &SceneChange) -> Ident {
        self.body
            .signatures
            .method_name(&format!("__exit_scene_{}", change.is_entered.block.index()))
    }
}
