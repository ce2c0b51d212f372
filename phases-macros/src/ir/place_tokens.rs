//! A place as a Rust expression.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::Place;
use crate::model::{SegmentKind, Variable};

impl Place {
    /// `root` is the variable that the place begins with. If `marks_first_field`, that and the first field
    /// go in parentheses.
    pub fn tokens(
        &self,
        root: TokenStream,
        is_mutable: bool,
        marks_first_field: bool,
    ) -> TokenStream {
        let (mut code, span) = (root, self.span);
        if self.segments.is_empty() && !self.starts_at(Variable::Clock) {
            return quote_spanned!(span=> *#code);
        }
        if self.is_in_two_methods && self.starts_at(Variable::State)
            || self.segments.first().is_some_and(|first| first.kind == SegmentKind::Deref)
        {
            code = quote_spanned!(span=> (*#code));
        }
        let mut indices = self.indices.iter();
        for (position, segment) in self.segments.iter().enumerate() {
            let token = &segment.token;
            let index = matches!(segment.kind, SegmentKind::Computed(_)).then(|| indices.next());
            code = match (&segment.kind, index.flatten()) {
                (_, Some(index)) => {
                    let mut value = index.tokens.clone();
                    // As in an expression, a name may be the key of a map.
                    if index.is_a_name && !is_mutable && position == self.leading_members().len() {
                        let key = quote_spanned!(span=> __phases::Key::of);
                        let item = quote_spanned!(span=> __phases::Item);
                        value =
                            quote_spanned!(token.span()=> #key(#item(&#code).get(), &#value).key());
                    }
                    quote_spanned!(token.span()=> #code[#value])
                }
                (SegmentKind::Element(_), _) => quote!(#code #token),
                (SegmentKind::Deref, _) => {
                    quote_spanned!(Span::call_site().located_at(span)=> (#token #code))
                }
                _ => quote_spanned!(token.span()=> #code.#token),
            };
            if position == 0 && marks_first_field {
                code = quote_spanned!(token.span()=> (#code));
            }
        }
        code
    }
}
