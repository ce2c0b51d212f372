//! The public methods that run systems. There are two sets: the plain one, and with `observe: true`
//! one whose names end in `_with`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::body::Body;
use super::hidden;
use super::scenes::SceneMethods;
use super::signatures::{ALL, RENDERED, UPDATED};
use crate::ids::PhaseId;
use crate::ir::Statement;
use crate::model::Variable;

/// Prints one set of methods.
pub(super) struct Methods<'a> {
    pub body: Body<'a>,
    pub vis: &'a syn::Visibility,
}

/// A public method, apart from any observer.
struct Method {
    /// Without `_with`.
    name: String,
    doc: String,
    /// The variant of `phases::Method` that an observer is told, unless the method only calls others.
    kind: Option<TokenStream>,
    is_inline: bool,
    receiver: TokenStream,
    parameters: TokenStream,
    arguments: TokenStream,
    returns: TokenStream,
    body: TokenStream,
}

impl Methods<'_> {
    pub fn all(&self) -> TokenStream {
        let mut methods = vec![self.update()];
        methods.extend(self.render());
        methods.extend([self.frame(), self.tick(), self.shutdown()]);
        let public = methods.into_iter().map(|method| self.print(method));
        public.chain([SceneMethods { body: self.body }.all()]).collect()
    }

    fn print(&self, method: Method) -> TokenStream {
        let Method {
            name: plain_name,
            doc,
            kind,
            is_inline,
            receiver,
            parameters,
            arguments,
            returns,
            body,
        } = method;
        let (signatures, vis) = (self.body.signatures, self.vis);
        let (name, generics, observer_parameter) = (
            signatures.method_name(&plain_name),
            &signatures.generics,
            signatures.observer_parameter(),
        );
        let signature = quote!(#generics (#receiver, #parameters #observer_parameter) #returns);
        let doc = if signatures.is_observed {
            format!(" As `{plain_name}`, and shows `observer` each system.")
        } else {
            doc
        };
        let Some(kind) = kind.filter(|_| signatures.is_observed) else {
            let inline = is_inline.then(|| quote!(#[inline]));
            return quote!(#[doc = #doc] #inline #vis fn #name #signature { #body });
        };
        // The observer is told of the end even if the private method returns early.
        let (krate, this, observer, outcome) =
            (signatures.krate, hidden("self"), hidden("observer"), hidden("outcome"));
        let (inner, state) = (format_ident!("__{name}"), signatures.arguments(&[Variable::State]));
        quote! {
            #[doc = #doc]
            #vis fn #name #signature {
                #observer.begin(#krate::Method::#kind, &#this.clock, #state);
                let #outcome = #this.#inner(#arguments #observer);
                #observer.end(#krate::Method::#kind, &#this.clock, #state);
                #outcome
            }
            fn #inner #signature { #body }
        }
    }

    /// A method that takes `variables` by `&mut`, and gives a `FrameReport`.
    fn updating(&self, name: &str, doc: &str, variables: &[Variable], body: TokenStream) -> Method {
        let (signatures, this) = (self.body.signatures, hidden("self"));
        Method {
            name: name.into(),
            doc: doc.into(),
            kind: None,
            is_inline: true,
            receiver: quote!(&mut #this),
            parameters: signatures.parameters(variables),
            arguments: signatures.arguments(variables),
            returns: signatures.returns_report(),
            body,
        }
    }

    fn with_elapsed(&self, mut method: Method) -> Method {
        let (krate, elapsed) = (self.body.signatures.krate, hidden("elapsed"));
        method.parameters.extend(quote!(#elapsed: impl #krate::Elapsed,));
        method.arguments.extend(quote!(#elapsed,));
        method
    }

    /// A clone of a schedule shares its stopwatches until it runs.
    fn mutating_body(&self, statements: &[Statement], result: Option<TokenStream>) -> TokenStream {
        let (signatures, this) = (self.body.signatures, hidden("self"));
        let own_stopwatches =
            signatures.options.timings.map(|_| quote!(#this.stopwatches.make_own();));
        let (statements, success) = (self.body.statements(statements), signatures.success(result));
        quote!(#own_stopwatches #statements #success)
    }

    fn update(&self) -> Method {
        let doc = " Runs every phase before the render phases, for a frame that took `elapsed`.";
        let frame = hidden("frame");
        let body = self.mutating_body(&self.body.code.update, Some(quote!(#frame.report)));
        self.with_elapsed(Method {
            kind: Some(quote!(Update)),
            ..self.updating("update", doc, UPDATED, body)
        })
    }

    fn frame(&self) -> Method {
        let signatures = self.body.signatures;
        let (this, elapsed, report) = (hidden("self"), hidden("elapsed"), hidden("report"));
        let (update, render) =
            (signatures.method_name("update"), self.call_render(&signatures.method_name("render")));
        let (arguments, observer) = (signatures.arguments(UPDATED), signatures.observer_argument());
        let (question_mark, success) =
            (signatures.question_mark(), signatures.success(Some(quote!(#report))));
        let body = quote! {
            let #report = #this.#update(#arguments #elapsed, #observer) #question_mark;
            #render
            #success
        };
        self.with_elapsed(self.updating("frame", " Runs `update` and then `render`.", ALL, body))
    }

    fn tick(&self) -> Method {
        let signatures = self.body.signatures;
        let doc = " Runs an update of exactly one step, whatever the pause, the scale and the leftover time.";
        let (krate, this, update) =
            (signatures.krate, hidden("self"), signatures.method_name("update"));
        let (arguments, observer) = (signatures.arguments(UPDATED), signatures.observer_argument());
        self.updating(
            "tick",
            doc,
            UPDATED,
            quote!(#this.#update(#arguments #krate::__private::OneStep, #observer)),
        )
    }

    fn shutdown(&self) -> Method {
        let body = self.mutating_body(&self.body.code.shutdown, None);
        Method {
            kind: Some(quote!(Shutdown)),
            is_inline: false,
            returns: self.body.signatures.returns(None),
            ..self.updating(
                "shutdown",
                " Runs `Shutdown`, the first time that it is called.",
                UPDATED,
                body,
            )
        }
    }

    /// `render`, and if there are several render phases, a method for each.
    fn render(&self) -> Vec<Method> {
        let doc = " Runs the render phases. It changes nothing but the target, so call it as often as you like.";
        let of_phase = |name: String, doc: String, statements: &[Statement]| Method {
            kind: Some(quote!(Render)),
            ..self.rendering(name, doc, self.body.statements(statements))
        };
        if let [(_, only)] = &self.body.code.render[..] {
            return vec![of_phase("render".into(), doc.into(), only)];
        }
        let mut methods = Vec::new();
        for (phase, statements) in &self.body.code.render {
            let doc = format!(" Runs only `{}`.", self.body.phases[*phase].name);
            methods.extend(
                self.render_method_name(*phase).map(|name| of_phase(name, doc, statements)),
            );
        }
        let calls = methods
            .iter()
            .map(|method| self.call_render(&self.body.signatures.method_name(&method.name)));
        let all = self.rendering("render".into(), doc.into(), calls.collect());
        [all].into_iter().chain(methods).collect()
    }

    /// `None` for an own phase called `Main`, which has been reported.
    fn render_method_name(&self, phase: PhaseId) -> Option<String> {
        let phase = &self.body.phases[phase];
        match (phase.built_in, phase.name.snake_case()) {
            (Some(_), _) => Some("render_main".into()),
            (None, own) => (own != "main").then(|| format!("render_{own}")),
        }
    }

    fn call_render(&self, name: &Ident) -> TokenStream {
        let (signatures, this) = (self.body.signatures, hidden("self"));
        let (arguments, observer, question_mark) = (
            signatures.arguments(RENDERED),
            signatures.observer_argument(),
            signatures.question_mark(),
        );
        quote!(#this.#name(#arguments #observer) #question_mark;)
    }

    fn rendering(&self, name: String, doc: String, statements: TokenStream) -> Method {
        let (signatures, this) = (self.body.signatures, hidden("self"));
        // With a span of the user's, rustc would tell them to put `mut` in the middle of a word.
        let state = signatures.state_parameter(quote_spanned!(signatures.krate.span()=> &));
        let (target, success) =
            (signatures.parameters(&[Variable::Target]), signatures.success(None));
        Method {
            name,
            doc,
            kind: None,
            is_inline: true,
            receiver: quote!(&#this),
            parameters: quote!(#state #target),
            arguments: signatures.arguments(RENDERED),
            returns: signatures.returns(None),
            body: quote!(#statements #success),
        }
    }
}
