//! The public methods that run systems. There are two sets: the plain one, and with `observe: true`
//! one whose names end in `_with`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote_spanned};

use super::body::Body;
use super::signatures::{ALL, RENDERED, UPDATED};
use crate::ir::{Phase, Statement};
use crate::model::Variable;

/// What a method takes and gives. An observer is told of the first three, as a `phases::Method`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Update,
    Render,
    Shutdown,
    /// A `render` that only calls the method of each render phase.
    RenderAll,
    Frame,
    Tick,
}

impl Body<'_> {
    pub fn methods(&self) -> TokenStream {
        let doc = " Runs every phase before the render phases, for a frame that took `elapsed`.";
        let body = self.mutating_body(&self.code.update, Some(code!(frame.report)));
        let mut methods = self.method(Kind::Update, "update", doc, body);
        methods.extend([self.render(), self.frame(), self.tick()]);

        let doc =
            " Runs the systems of `Shutdown` that have not begun, once `Startup` has finished.";
        let body = self.mutating_body(&self.code.shutdown, None);
        methods.extend([self.method(Kind::Shutdown, "shutdown", doc, body), self.scene_methods()]);
        methods
    }

    /// `plain_name` has no `_with`.
    fn method(&self, kind: Kind, plain_name: &str, doc: &str, body: TokenStream) -> TokenStream {
        let Self { signatures, vis, .. } = self;
        let (signature, arguments) = self.signature(kind);
        let name = signatures.method_name(plain_name);
        let observed_doc = format!(" As `{plain_name}`, and shows `observer` each system.");
        let doc = if signatures.is_observed { &observed_doc } else { doc };
        if !signatures.is_observed || matches!(kind, Kind::RenderAll | Kind::Frame | Kind::Tick) {
            let inline = (kind != Kind::Shutdown).then(|| code!(#[inline]));
            return code!(#[doc = #doc] #inline #vis fn #name #signature { #body });
        }
        // The observer is told of the end even if the private method returns early.
        let (krate, state) = (signatures.krate, signatures.arguments(&[Variable::State]));
        let (inner, kind) = (format_ident!("__{name}"), format_ident!("{kind:?}"));
        code! {
            #[doc = #doc]
            #vis fn #name #signature {
                observer.begin(#krate::Method::#kind, &self.clock, #state);
                let outcome = self.#inner(#arguments observer);
                observer.end(#krate::Method::#kind, &self.clock, #state);
                outcome
            }
            fn #inner #signature { #body }
        }
    }

    /// All that follows the method's name, and the arguments that pass its parameters on.
    fn signature(&self, kind: Kind) -> (TokenStream, TokenStream) {
        let signatures = self.signatures;
        let (krate, generics) = (signatures.krate, &signatures.generics);
        let observer = signatures.observer_parameter();
        if matches!(kind, Kind::Render | Kind::RenderAll) {
            // With a span of the user's, rustc would tell them to put `mut` in the middle of a word.
            let state = signatures.state_parameter(quote_spanned!(krate.span()=> &));
            let target = signatures.parameters(&[Variable::Target]);
            let returns = signatures.returns(None);
            let signature = code!(#generics (&self, #state #target #observer) #returns);
            return (signature, signatures.arguments(RENDERED));
        }
        let variables = if kind == Kind::Frame { ALL } else { UPDATED };
        let mut parameters = signatures.parameters(variables);
        let mut arguments = signatures.arguments(variables);
        if matches!(kind, Kind::Update | Kind::Frame) {
            parameters.extend(code!(elapsed: impl #krate::Elapsed,));
            arguments.extend(code!(elapsed,));
        }
        let returns =
            signatures.returns((kind != Kind::Shutdown).then(|| code!(#krate::FrameReport)));
        (code!(#generics (&mut self, #parameters #observer) #returns), arguments)
    }

    /// A clone of a schedule shares its stopwatches until it runs.
    fn mutating_body(&self, statements: &[Statement], result: Option<TokenStream>) -> TokenStream {
        let make_own = self.signatures.options.timings.map(|_| code!(self.stopwatches.make_own();));
        let (statements, success) = (self.statements(statements), self.signatures.success(result));
        code!(#make_own #statements #success)
    }

    fn frame(&self) -> TokenStream {
        let update = self.signatures.call("update", UPDATED, code!(elapsed,));
        let render = self.signatures.call("render", RENDERED, code!());
        let success = self.signatures.success(Some(code!(report)));
        let body = code!(let report = #update; #render; #success);
        self.method(Kind::Frame, "frame", " Runs `update` and then `render`.", body)
    }

    fn tick(&self) -> TokenStream {
        let signatures = self.signatures;
        let doc = " Runs an update of exactly one step, whatever the pause, the scale and the leftover time.";
        let (krate, update) = (signatures.krate, signatures.method_name("update"));
        let (arguments, observer) = (signatures.arguments(UPDATED), signatures.observer_argument());
        let body = code!(self.#update(#arguments #krate::__private::OneStep, #observer));
        self.method(Kind::Tick, "tick", doc, body)
    }

    /// `render`, and if there are several render phases, a method for each.
    fn render(&self) -> TokenStream {
        let doc = " Runs the render phases. It changes nothing but the target, so call it as often as you like.";
        let success = self.signatures.success(None);
        let of_phase = |name: &str, doc: &str, statements: &[Statement]| {
            let statements = self.statements(statements);
            self.method(Kind::Render, name, doc, code!(#statements #success))
        };
        if let [(_, only)] = &self.code.render[..] {
            return of_phase("render", doc, only);
        }
        let (mut calls, mut methods) = (Vec::new(), Vec::new());
        for (phase, statements) in &self.code.render {
            let phase = &self.phases[*phase];
            let Some(name) = render_method_name(phase) else { continue };
            let others =
                if phase.loops.is_empty() { "" } else { ", and any phases in its brackets" };
            methods.push(of_phase(
                &name,
                &format!(" Runs only `{}`{others}.", phase.name),
                statements,
            ));
            calls.push(self.signatures.call(&name, RENDERED, code!()));
        }
        let all = self.method(Kind::RenderAll, "render", doc, code!(#(#calls;)* #success));
        code!(#all #(#methods)*)
    }
}

/// `None` for an own phase called `Main`, which has been reported.
fn render_method_name(phase: &Phase) -> Option<String> {
    match (phase.built_in, phase.name.snake_case()) {
        (Some(_), _) => Some("render_main".into()),
        (None, own) => (own != "main").then(|| format!("render_{own}")),
    }
}
