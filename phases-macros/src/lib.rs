//! The macros of `phases`. Depend on that crate, which documents them.
//!
//! `schedule!` is a small compiler. `expand` calls its stages in this order:
//!
//! | Stage | From, to |
//! |---|---|
//! | `parse`, `gather` | tokens to the templates of `model` |
//! | `resolve` | templates to calls and blocks with places, in running order |
//! | `check` | reports the mistakes in that result |
//! | `lower` | that result to a tree of statements |
//! | `passes` | tree to tree |
//! | `report` | the plan, the probes and the names in a save |
//! | `generate` | the tree to tokens |
//!
//! `ir` has the data that the stages from `resolve` on hand to each other. `effects` answers their
//! questions about what code touches.

mod bit_set;
mod check;
mod effects;
mod errors;
mod expand;
mod gather;
mod generate;
mod ids;
mod ir;
mod limits;
mod lower;
mod model;
mod parse;
mod passes;
mod report;
mod resolve;
mod suggest;
mod text;
mod tokens;
mod words;

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::system(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn group(input: TokenStream) -> TokenStream {
    expand::group(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn check_group(input: TokenStream) -> TokenStream {
    expand::check_group(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn schedule(input: TokenStream) -> TokenStream {
    expand::schedule(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn outline_group(input: TokenStream) -> TokenStream {
    expand::outline_group(input.into()).unwrap_or_default().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn in_block(input: TokenStream) -> TokenStream {
    expand::begin(gather::Site::InBlock, input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn in_place(input: TokenStream) -> TokenStream {
    expand::begin(gather::Site::InPlace, input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_schedule(input: TokenStream) -> TokenStream {
    expand::resume(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn chunk(input: TokenStream) -> TokenStream {
    gather::define_chunk(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn forward(input: TokenStream) -> TokenStream {
    gather::forward(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn stand_in_companions(_: TokenStream) -> TokenStream {
    gather::stand_ins().into()
}

// The names of the macros below are advice. `generate::advice` explains how they are used.

#[doc(hidden)]
#[proc_macro]
pub fn a_rebinding_names_a_field_and_cannot_give_a_value(input: TokenStream) -> TokenStream {
    generate::claim_field(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn to_take_a_part_of_the_matched_value_name_it_in_this_pattern(
    input: TokenStream,
) -> TokenStream {
    generate::claim_field(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn a_group_re_exports_this_so_make_it_as_visible_as_the_group_and_write_the_path_that_declares_it(
    input: TokenStream,
) -> TokenStream {
    generate::claim_all(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn in_a_group_a_generic_type_or_a_variant_needs_the_path_that_declares_it(
    input: TokenStream,
) -> TokenStream {
    generate::claim_all(input.into()).into()
}
